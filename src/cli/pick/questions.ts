import { UserError } from '../../core/base/user-error.ts';
import { wrap } from '../../core/text/terminal.ts';
import { parseChoice } from '../../features/pick/pick.ts';
import { ask, canAsk, confirm } from '../ask.ts';
import { sideTerminal } from '../environment.ts';
import { note, printError } from '../output.ts';

/** A question got no answer: the person left, or there is no terminal. */
class Unanswered extends UserError {}

async function unlessStopped<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    process.stderr.write('\n');
    throw new Unanswered(error.message, '');
  });
}

export function say(text: string): void {
  note(wrap(sideTerminal, text));
}

export function question(text: string): Promise<string> {
  return unlessStopped(ask(wrap(sideTerminal, text)));
}

export function agrees(text: string, usual: boolean): Promise<boolean> {
  return unlessStopped(confirm(wrap(sideTerminal, text), usual));
}

/** Asks until `read` makes something of the answer. */
export async function insist<T>(text: string, read: (answer: string) => T | null, help: string): Promise<T> {
  for (;;) {
    const value = read(await question(text));
    if (value !== null) return value;
    say(help);
  }
}

/** Asks for one of some words, of which the first letter will do. Enter alone chooses none. */
export function oneOf<T extends string>(text: string, words: readonly T[]): Promise<T> {
  const shown = words.map((word) => `[${word[0]}]${word.slice(1)}`).join(', ');
  const read = (answer: string): T | null =>
    words.find((word) => answer && word.startsWith(answer.toLowerCase())) ?? null;
  return insist(`${text} ${shown}:`, read, `Type one of ${words.map((word) => word[0]).join(', ')}.`);
}

export function unanswered(what: string, flags: string): UserError {
  return new Unanswered(`There is no terminal to ask ${what}.`, `Answer with ${flags}.`);
}

/** Some of a numbered list that has been shown, by the flag's answer or else the person's. */
export async function chooseFrom<T extends { readonly name: string }>(
  items: readonly T[],
  what: string,
  flag: string,
  given: string | undefined,
): Promise<T[]> {
  const names = items.map(({ name }) => name);
  const help = `numbers from 1 to ${items.length}, names, "all" or "none"`;
  if (given === undefined && !canAsk()) throw unanswered(`which ${what}`, `${flag} and ${help}`);
  const chosen =
    given === undefined
      ? await insist(
          `Which ${what}? (such as "1, 3", "all" or "none")`,
          (answer) => parseChoice(answer, names),
          `Give ${help}.`,
        )
      : parseChoice(given, names);
  if (chosen === null) throw new UserError(`${flag} ${given} does not fit the list.`, `Give ${help}.`);
  return chosen.map((index) => items[index] as T);
}

/** A mistyped path or a failed download is shown, and the dialogue goes on. */
export async function forgiving(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof Unanswered || !(error instanceof UserError)) throw error;
    printError(error);
  }
}
