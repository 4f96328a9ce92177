import type { ShellCommand } from '../../../core/text/split-commands.ts';
import type { ReceivedSkill } from '../detector.ts';
import { type GivenCommand, listGivenCommands } from './given-commands.ts';

/** What the reader is to fill in: a variable, `{id}`, `<branch>`, `[number]`, `PR_NUMBER` or an ellipsis. */
const BLANK = /\$\{[^}]*\}|\$[\w:]*|\{+[\p{L}\d_ -]+\}+|<[^<>]+>|^\[.*\]$|(?<![\w-])[A-Z]+(?:_[A-Z]+)+\b|\.{3}|…|\*/u;

export const isBlank = (word: string): boolean => word.split(BLANK).join('') === '';
const isFlag = (word: string): boolean => /^--?[a-z]/i.test(word);
const normalize = (word: string): string => word.replaceAll('\\', '/').replace(/\s+/g, '');

/** Whether `word` is `given` with its blanks filled in. A blank inside a path stands for at most `owner/repo`. */
export function fillsIn(given: string, word: string): boolean {
  const [first = '', ...pieces] = given.split(BLANK).map(normalize);
  const actual = normalize(word);
  if (pieces.length === 0 || normalize(given) === actual) return normalize(given) === actual;
  let at = actual.startsWith(first) ? first.length : -1;
  for (const [index, piece] of pieces.entries()) {
    if (at < 0) return false;
    const found =
      index === pieces.length - 1
        ? actual.endsWith(piece)
          ? actual.length - piece.length
          : -1
        : actual.indexOf(piece, at);
    const spansTooMuch = first.includes('/') && actual.slice(at, found).split('/').length > 2;
    at = found < at || spansTooMuch ? -1 : found + piece.length;
  }
  return at >= 0;
}

export interface CommandMatch {
  readonly given: GivenCommand;
  /** It has all the fixed words of the given command, and no other flags. */
  readonly asWritten: boolean;
}

function compare(given: GivenCommand, { program, args }: ShellCommand): CommandMatch | null {
  if (given.program.replace(/^python3$/, 'python') !== program.replace(/^python3$/, 'python')) return null;
  const fixed = given.args.filter((word) => !isBlank(word));
  const hasAll = fixed.every((word) => args.some((actual) => fillsIn(word, actual)));
  const asWritten =
    hasAll && args.filter(isFlag).every((flag) => given.args.some((word) => fillsIn(word, flag) && !isBlank(word)));
  if (given.script !== null) return { given, asWritten };
  if (fixed.length === 0) {
    const isSame = given.args.join() === args.join() && (given.fenced || args.length > 0);
    return isSame ? { given, asWritten } : null;
  }
  const end = given.args.findIndex((word) => isFlag(word) || isBlank(word));
  const subcommand = given.args.slice(0, Math.min(2, end < 0 ? 2 : end));
  const isAlike = subcommand.length > 0 ? subcommand.every((word, index) => fillsIn(word, args[index] ?? '')) : hasAll;
  return isAlike ? { given, asWritten } : null;
}

/** The command in a skill's text that this one follows most closely, if any. */
export function matchGivenCommand(skill: ReceivedSkill, command: ShellCommand): CommandMatch | null {
  const matches = listGivenCommands(skill).flatMap((given) => compare(given, command) ?? []);
  return matches.find(({ asWritten }) => asWritten) ?? matches[0] ?? null;
}
