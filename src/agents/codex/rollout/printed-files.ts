import { type ShellCommand, splitCommands } from '../../../core/text/split-commands.ts';
import { resolveRecordedPath } from './recorded-paths.ts';

/** A SKILL.md that a command line prints. */
export interface PrintedFile {
  readonly file: string;
  /** If the output is this file from its top and nothing else: how many lines were asked for. Otherwise 0. */
  readonly lines: number;
}

const PRINTS = /^(cat|sed|head|tail|nl|bat|batcat|less|more|awk|get-content|gc|type)$/;
const SEARCHES = /^(grep|egrep|rg|ag|wc|select-string|findstr|md5|md5sum|shasum|sha\d+sum|diff|cmp|tee)$/;
const EDITS_IN_PLACE = /^(-[a-zA-Z]*i|--in-place)/;
/** What follows a command whose output goes to a file. */
const REDIRECTED = /^[ \t]*(?:2>\S+[ \t]*)?1?>/;
const UNEXPANDED = /^[~$%]/;

const unquote = (word: string): string => word.replace(/["']/g, '');

/** The values of the variables that the line itself sets, or loops over. */
function listVariables(line: string, commands: readonly ShellCommand[]): Map<string, readonly string[]> {
  const assigned = line.matchAll(/(?:^|[\s;&])\$?(\w+) ?= ?("[^"\n]*"|'[^'\n]*'|[^\s;&|]+)/g);
  return new Map<string, readonly string[]>([
    ...Array.from(assigned, ([, name = '', value = '']) => [name, [unquote(value)]] as const),
    ...commands.flatMap(({ launcher, args: [name = '', , ...values] }) =>
      launcher === 'for' ? [[name, values] as const] : [],
    ),
  ]);
}

function expand(word: string, variables: ReadonlyMap<string, readonly string[]>, depth = 0): string[] {
  const used = [...word.matchAll(/\$\{(\w+)\}|\$(\w+)/g)].find(([, braced, plain]) =>
    variables.has(braced ?? plain ?? ''),
  );
  if (!used || depth > 2) return [word];
  const values = variables.get(used[1] ?? used[2] ?? '') ?? [];
  return values.slice(0, 50).flatMap((value) =>
    expand(
      word.replace(used[0], () => value),
      variables,
      depth + 1,
    ),
  );
}

function countLinesAskedFor({ launcher, args }: ShellCommand): number {
  const words = args.filter((word) => !/^-(-|raw|path|literalpath)$/i.test(word));
  if (/^(cat|get-content|gc|type)$/.test(launcher)) return words.length === 1 ? Infinity : 0;
  const last = launcher === 'sed' && words.length === 3 ? /^-n 1,(\d+|\$)p /.exec(words.join(' '))?.[1] : undefined;
  return last === '$' ? Infinity : Number(last ?? 0);
}

/** The SKILL.md files that a command line shows to the model. Searching, counting, copying and editing one do not. */
export function listPrintedSkillFiles(line: string, workdir: string | null): PrintedFile[] {
  const commands = splitCommands(line);
  const variables = listVariables(line, commands);
  const follows = ({ text, offset }: ShellCommand): string => line.slice(line.indexOf(text, offset) + text.length);
  const isHidden = (index: number): boolean => {
    const [command, next] = [commands[index] as ShellCommand, commands[index + 1]];
    if (REDIRECTED.test(follows(command))) return true;
    return (
      next !== undefined &&
      /^\s*\|(?!\|)/.test(follows(command)) &&
      (SEARCHES.test(next.launcher) || isHidden(index + 1))
    );
  };
  let folder = workdir;
  const resolve = (word: string): string => (UNEXPANDED.test(word) ? word : resolveRecordedPath(folder, word));
  return commands.flatMap((command, index) => {
    const { launcher, args } = command;
    if (launcher === 'cd' && args[0]) folder = resolve(expand(args[0], variables)[0] ?? '');
    const edits = launcher === 'sed' && args.some((word) => EDITS_IN_PLACE.test(word));
    if (!PRINTS.test(launcher) || edits || isHidden(index)) return [];
    const lines = commands.length === 1 ? countLinesAskedFor(command) : 0;
    return args
      .flatMap((word) => expand(word, variables))
      .filter((word) => /(^|[/\\])SKILL\.md$/.test(word))
      .map((word) => ({ file: resolve(word), lines }));
  });
}
