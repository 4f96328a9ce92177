import { UserError } from '../../core/base/user-error.ts';
import { colorize, stripControlChars } from '../../core/text/terminal.ts';
import { stderrTerminal } from '../environment.ts';
import { describeUnnamedFiles, markFilesNamedIn } from './written-files.ts';

function write(stream: NodeJS.WriteStream, text: string): void {
  markFilesNamedIn(text);
  stream.write(`${text.trimEnd()}\n`);
}

/** Prints a result on stdout, unless it is empty. */
export function print(text: string): void {
  if (text !== '') write(process.stdout, text);
}

export function printJson(value: unknown): void {
  write(process.stdout, JSON.stringify(value, null, 2));
}

/** Prints text that is not part of the result, such as a plan before spending, on stderr. */
export function note(text: string): void {
  write(process.stderr, text);
}

/** Ends a command by naming the files that it wrote without saying so. */
export function printWrittenFiles({ json, quiet }: { readonly json?: boolean; readonly quiet?: boolean }): void {
  const lines = describeUnnamedFiles(quiet === true);
  if (lines !== '') write(json || quiet ? process.stderr : process.stdout, lines);
}

export function warn(message: string): void {
  note(`${colorize(stderrTerminal, 'yellow', 'warning:')} ${stripControlChars(message)}`);
}

export function printError(error: UserError): void {
  note(`${colorize(stderrTerminal, 'red', 'error:')} ${stripControlChars(`${error.message}\n${error.hint}`)}`);
}

/** Sets exit code 2 without throwing, for a command that could not finish but still has a result to print. */
export function printFailure(cause: string, nextStep: string): void {
  printError(new UserError(cause, nextStep));
  process.exitCode = 2;
}

/** Call it after a partial result has been printed. */
export function reportEarlyStop(cause: string, fresh: boolean = false): void {
  printFailure(cause, `Run the same command${fresh ? ', without --fresh,' : ''} to continue from here.`);
}

/** Sets exit code 1: a gate that the user asked for, such as --strict, has failed. */
export function failGate(): void {
  process.exitCode = 1;
}
