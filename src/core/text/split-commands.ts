/** One program with its arguments, out of a POSIX or PowerShell command line. */
export interface ShellCommand {
  /** The first word's file name in lower case, such as `python3`. */
  readonly launcher: string;
  /** The path of the script that it runs, if any. */
  readonly script: string | null;
  /** The script's file name, or else the launcher. */
  readonly program: string;
  /** The words after the program, without their quotes. */
  readonly args: readonly string[];
  readonly text: string;
  readonly offset: number;
  /** Its failure is planned for: it is a condition, has a fallback after `||`, or has its errors thrown away. */
  readonly mayFail: boolean;
}

/** From here on, a command line holds a message or another language's code. */
export const HERE_TEXT_START = /<<|@['"]/;
const HERE_TEXT =
  /((?<!<)<<-?\s?['"]?([A-Za-z_]\w*)\b[^\n]*)\n[\s\S]*?(?:^[ \t]*\2\b|$(?![\s\S]))|@(['"])\r?\n[\s\S]*?\n\3@/gm;
const PLACEHOLDER = String.raw`<[\p{L}][\p{L}\d _./|-]{0,40}>`;
/** In `"C:\build\"` the last backslash escapes nothing. */
const WINDOWS_FOLDER = String.raw`"(?:[A-Za-z]:|\.{1,2})(?:\\[^"\\\n]+)*\\"`;
const WORD = String.raw`(?:${WINDOWS_FOLDER}|"(?:\\[\s\S]|[^"\\])*"|'[^']*'|${PLACEHOLDER}|\$\{[^}\n]*\}|\\[;()]|[^\s;|&()<>])+`;
/** Its groups are text to skip, the end of a command, and a redirection. Any other match is a word. */
const TOKEN = new RegExp(
  String.raw`(#[^\n]*|[\\\x60]\r?\n)|(&&|\|\|?|[;\n()])|` +
    String.raw`((?!${PLACEHOLDER})[\d&*]?[<>]+&?[ \t]*(?:${WORD})?)|${WORD}`,
  'gu',
);
const CONDITION = /^(if|elif|while|until|!)$/;
const PREFIX =
  /^(\w+=[\s\S]*|\$(\w*|\?)|=|sudo|env|time|timeout|\d+s?|exec|nohup|then|else|do|if|elif|while|until|[!{}])$/;
const SHELL = /^(bash|sh|zsh|pwsh|powershell|cmd)$/;
const INTERPRETER = /^(bash|sh|zsh|pwsh|powershell|python[\d.]*|py|uv|node|npx|tsx|bun|deno|ruby|perl|php|source|\.)$/;
const SCRIPT = /^[^\n;(]*\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd)$/i;
/** Where PowerShell may not run scripts, `npm` has to be called as `npm.cmd`. */
const WINDOWS_SHIM = /^(npm|npx|pnpm|yarn)\.cmd$/i;
const RELATIVE_PATH = /^\.{1,2}[/\\]/;
const INLINE_CODE_FLAG = /^(-l?c|-command|\/c)$/i;
const HIDES_ERRORS = /^[2&*]>\s*(\/dev\/null|\$null|nul)\b/i;
const SILENTLY = /^Silently/i;
const NEEDS_CLEANING = /["']|\.cmd$/i;

export function fileName(path: string): string {
  return path.includes('/') || path.includes('\\') ? (path.split(/[/\\]/).findLast(Boolean) ?? '') : path;
}

function toPlainWord(word: string): string {
  if (!NEEDS_CLEANING.test(word)) return word;
  const unquoted = word.replace(/"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'/g, '$1$2');
  return WINDOWS_SHIM.test(unquoted) ? unquoted.slice(0, -'.cmd'.length) : unquoted;
}

/** A command while its words are being read. */
interface OpenCommand {
  /** From the program on. */
  readonly words: string[];
  offset: number;
  end: number;
  isEmpty: boolean;
  mayFail: boolean;
}

function addWord(command: OpenCommand, word: string, offset: number): void {
  command.mayFail ||= (command.isEmpty && CONDITION.test(word)) || SILENTLY.test(word);
  command.isEmpty = false;
  if (command.words.length === 0) {
    if (PREFIX.test(word)) return;
    command.offset = offset;
  }
  command.words.push(toPlainWord(word));
  command.end = offset + word.length;
}

/** Where the script that a command runs is among its words, or -1. */
function findScript(words: readonly string[], name: string, launcher: string): number {
  if (name.includes('.') && (SCRIPT.test(name) || RELATIVE_PATH.test(name))) return 0;
  return INTERPRETER.test(launcher) ? words.findIndex((word) => SCRIPT.test(word)) : -1;
}

function toCommands(line: string, { words, offset, end, mayFail }: OpenCommand): ShellCommand[] {
  const name = words[0];
  if (name === undefined) return [];
  const file = fileName(name).toLowerCase();
  const launcher = file.endsWith('.exe') ? file.slice(0, -'.exe'.length) : file;
  const flag = SHELL.test(launcher) ? words.findIndex((word) => INLINE_CODE_FLAG.test(word)) : -1;
  if (flag > 0) return splitCommands(words.slice(flag + 1).join(' ')).map((each) => ({ ...each, offset }));

  const at = findScript(words, name, launcher);
  const script = at < 0 ? null : (words[at] as string);
  const program = script === null ? launcher : fileName(script);
  const args = words.slice(Math.max(at, 0) + 1);
  return [{ launcher, script, program, args, text: line.slice(offset, end), offset, mayFail }];
}

/**
 * The commands in a command line, in the order written. Shell parsers refuse what skills hold, such as `<branch>`
 * and PowerShell, so this only splits, and accepts anything.
 */
export function splitCommands(line: string): ShellCommand[] {
  // Blanking out a here-document keeps the offsets.
  const code = HERE_TEXT_START.test(line)
    ? line.replace(HERE_TEXT, (text, opening: string = '') => opening.padEnd(text.length))
    : line;
  const all: OpenCommand[] = [];
  const start = (): OpenCommand =>
    all[all.push({ words: [], offset: 0, end: 0, isEmpty: true, mayFail: false }) - 1] as OpenCommand;
  const outer: OpenCommand[] = [];
  let current = start();
  let lineStart = 0;
  // `matchAll` would copy this large pattern for every command of an import.
  for (let token = TOKEN.exec(code); token; token = TOKEN.exec(code)) {
    const { 0: text, 1: skip, 2: end, 3: redirect, index: offset } = token;
    if (redirect) current.mayFail ||= HIDES_ERRORS.test(text);
    else if (end) {
      if (text === '||') for (const earlier of all.slice(lineStart)) earlier.mayFail = true;
      if (text === '(') outer.push(current);
      if (text === ';' || text === '\n' || text === '||') lineStart = all.length;
      current = (text === ')' && outer.pop()) || start();
    } else if (!skip) addWord(current, text, offset);
  }
  const commands: ShellCommand[] = [];
  for (const each of all) if (each.words.length > 0) commands.push(...toCommands(line, each));
  return commands;
}
