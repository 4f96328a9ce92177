import { Command, CommanderError, type OptionValues } from 'commander';
import { version } from '../../package.json';
import { errorCode, errorMessage, UserError } from '../core/base/user-error.ts';
import { paths } from './environment.ts';
import { printError, printWrittenFiles } from './terminal/output.ts';

/** A program with no commands yet, which throws where commander would exit. */
export function createProgram(name: string): Command {
  return new Command(name)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see what the command takes.');
}

async function toUserError(error: unknown): Promise<UserError> {
  const explained = (await import('../engine/store/store.ts')).explainStoreError(error, paths.database);
  if (explained instanceof UserError) return explained;
  if (paths.env.SKILL_HEALTH_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  return new UserError(
    errorMessage(error),
    error instanceof Error && 'syscall' in error
      ? 'Check that the path exists, that you have permission to use it, and that the disk has room.'
      : 'This looks like a bug in skill-health. Run it again with SKILL_HEALTH_DEBUG=1 and report what it prints.',
  );
}

/** Runs a command line. Exit 0: it ran. Exit 1: a gate that the user asked for failed. Exit 2: it could not run. */
export async function main(build: () => Command | Promise<Command>): Promise<void> {
  // A reader such as `head` may close the pipe early, which is not a failure.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (errorCode(error) !== 'EPIPE') process.exitCode = 2;
    });
  }
  let flags: OptionValues = {};
  try {
    const program = await build();
    program.hook('preAction', (_program, command) => {
      flags = command.opts();
    });
    if (program.commands.length > 0 && process.argv.length === 2) program.outputHelp();
    else await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) printError(await toUserError(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
  printWrittenFiles(flags);
}

/** Runs one command as a program of its own, as `skill-usage` is for `usage`. */
export function runSingleCommand(name: string, define: (command: Command) => void): Promise<void> {
  return main(() => {
    const program = createProgram(name);
    define(program);
    return program;
  });
}
