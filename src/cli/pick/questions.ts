import { UserError } from '../../core/base/user-error.ts';
import { wrapText } from '../../core/text/terminal.ts';
import { parseListChoice } from '../../features/pick/pick.ts';
import { stderrTerminal } from '../environment.ts';
import { ask, canAsk, confirm } from '../terminal/ask.ts';
import { note, printError } from '../terminal/output.ts';

/** A question got no answer: the person left, or there is no terminal. */
class UnansweredError extends UserError {}

async function requireAnswer<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    process.stderr.write('\n');
    throw new UnansweredError(error.message, '');
  });
}

export function say(text: string): void {
  note(wrapText(stderrTerminal, text));
}

export function askText(text: string): Promise<string> {
  return requireAnswer(ask(wrapText(stderrTerminal, text)));
}

export function askYesNo(text: string, defaultAnswer: boolean): Promise<boolean> {
  return requireAnswer(confirm(wrapText(stderrTerminal, text), defaultAnswer));
}

/** Asks again until `read` accepts the answer. */
export async function askUntilValid<T>(text: string, read: (answer: string) => T | null, help: string): Promise<T> {
  for (;;) {
    const value = read(await askText(text));
    if (value !== null) return value;
    say(help);
  }
}

export function askRequiredText(text: string, help: string): Promise<string> {
  return askUntilValid(text, (answer) => answer || null, help);
}

/** Asks for one of the words, or its first letter. There is no default. */
export function askOneOf<T extends string>(text: string, words: readonly T[]): Promise<T> {
  const shown = words.map((word) => `[${word[0]}]${word.slice(1)}`).join(', ');
  const read = (answer: string): T | null =>
    words.find((word) => answer && word.startsWith(answer.toLowerCase())) ?? null;
  return askUntilValid(`${text} ${shown}:`, read, `Type one of ${words.map((word) => word[0]).join(', ')}.`);
}

export function noTerminalError(what: string, flags: string): UserError {
  return new UnansweredError(`There is no terminal to ask ${what}.`, `Answer with ${flags}.`);
}

/** Selects from a numbered list that was just shown. Uses the flag's value if there is one, and asks otherwise. */
export async function chooseFrom<T extends { readonly name: string }>(
  items: readonly T[],
  what: string,
  flag: string,
  given: string | undefined,
): Promise<T[]> {
  const names = items.map(({ name }) => name);
  const help = `numbers from 1 to ${items.length}, names, "all" or "none"`;
  const read = (answer: string): number[] | null => parseListChoice(answer, names);
  if (given === undefined && !canAsk()) throw noTerminalError(`which ${what}`, `${flag} and ${help}`);
  const question = `Which ${what}? (such as "1, 3", "all" or "none")`;
  const chosen = given === undefined ? await askUntilValid(question, read, `Give ${help}.`) : read(given);
  if (chosen === null) throw new UserError(`${flag} ${given} does not match the list.`, `Give ${help}.`);
  return chosen.map((index) => items[index] as T);
}

/** Prints an error such as a mistyped path or a failed download, and lets the dialogue continue. */
export async function continueOnError(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof UnansweredError || !(error instanceof UserError)) throw error;
    printError(error);
  }
}
