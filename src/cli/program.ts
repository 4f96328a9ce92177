import type { Command } from 'commander';
import { UserError } from '../core/base/user-error.ts';
import { createProgram } from './main.ts';

/** Each name is a file in `commands/`. The help lists them in this order. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  'Set up:': ['install', 'demo', 'doctor', 'schedule', 'watch', 'uninstall'],
  'Check your skills:': ['assess', 'usage', 'lint', 'review', 'audit', 'dismiss'],
  'Compare and improve:': ['fix', 'test', 'battle', 'pick', 'triggers', 'optimize', 'retire', 'restore'],
  'Past runs:': ['history', 'show', 'diff', 'sync', 'forget', 'team'],
  'Write skills and suites:': ['new', 'draft', 'calibrate', 'pack', 'import', 'export'],
};
const ALL_COMMANDS = Object.values(GROUPS).flat();
/** The commands that `--help` lists. */
const COMMON_COMMANDS = ['install', 'demo', 'doctor', 'assess', 'usage', 'lint', 'audit', 'fix', 'history'];
/** What people try first. By spelling alone, `report` would be taken for `export`, and `list` for `lint`. */
const GUESSED_COMMANDS = new Map([
  ['report', 'audit'],
  ['list', 'usage'],
  ['status', 'assess'],
  ['problems', 'assess'],
  ['cost', 'usage --cost'],
]);
const HELP_FOOTER = `
To list all ${ALL_COMMANDS.length} commands:     skill-health help
To see a command's options:  skill-health <command> --help`;

/** What a file in `commands/` exports: it gives the command its description, flags and action. */
interface CommandFile {
  define(command: Command): void;
}

/** Builds the `skill-health` program with only the commands that its first argument needs, so that it starts quickly. */
export async function buildProgram(firstArgument: string = '--help'): Promise<Command> {
  const meant = GUESSED_COMMANDS.get(firstArgument);
  if (meant) throw new UserError(`There is no command "${firstArgument}".`, `Did you mean skill-health ${meant}?`);
  const program = createProgram('skill-health')
    .description("Tells you what went wrong in your Claude Code skills' real runs.")
    .configureHelp({ subcommandTerm: (command) => command.name() });
  let needed = ALL_COMMANDS.includes(firstArgument) ? [firstArgument] : ALL_COMMANDS;
  if (firstArgument === '--help' || firstArgument === '-h') {
    needed = COMMON_COMMANDS;
    program.helpCommand(false).addHelpText('after', HELP_FOOTER);
  } else program.commandsGroup('Help:').helpCommand('help [command]', "list all commands, or show one's options");
  for (const [group, names] of Object.entries(GROUPS)) {
    for (const name of names.filter((each) => needed.includes(each))) {
      const file: CommandFile = await import(`./commands/${name}.ts`);
      file.define(program.command(name).helpGroup(group));
    }
  }
  return program;
}
