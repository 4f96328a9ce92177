/** "1 run", "1,200 runs". */
export function pluralize(count: number, one: string, many: string = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

/** Quotes one argument for a POSIX shell, if it needs it. */
export function quoteForPosix(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** PowerShell takes curly quotes for straight ones. */
export function quoteForPowerShell(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}

/**
 * Quotes one argument of a command for the user to paste. On Windows, PowerShell, cmd and Git Bash all read double
 * quotes alike unless the word has a character that one of them expands. Then it is quoted for PowerShell.
 */
export function shellQuote(word: string): string {
  if (process.platform !== 'win32') return quoteForPosix(word);
  if (/^(?!-.*[.:])[\w+:./-][\w@+:./-]*$/.test(word)) return word;
  return /[$`"%!\u201c-\u201e]|\\(\\|$)/.test(word) ? quoteForPowerShell(word) : `"${word}"`;
}

/** A command for the user to paste that runs in another folder. Windows PowerShell has no `&&`. */
export function formatCommandInFolder(folder: string, command: string): string {
  return `cd ${shellQuote(folder)}${process.platform === 'win32' ? ';' : ' &&'} ${command}`;
}

/** A command for the user to paste that sets a variable, or with null unsets it. */
export function formatSetVariable(name: string, value: string | null): string {
  if (process.platform === 'win32') return `$env:${name} = ${value === null ? '$null' : quoteForPowerShell(value)}`;
  return value === null ? `unset ${name}` : `export ${name}=${quoteForPosix(value)}`;
}

/** A `skill-health` command for the user to run, quoted for the shell. */
export function formatCommand(...words: readonly string[]): string {
  return ['skill-health', ...words].map(shellQuote).join(' ');
}

/** Keeps the start and the end of a long text, and says how much is missing between them, of its `fullLength`. */
export function truncateMiddle(text: string, limit: number, fullLength: number = text.length): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, Math.ceil(limit * 0.6)).replace(/[\ud800-\udbff]$/, '');
  const tail = text.slice(text.length - Math.floor(limit * 0.4)).replace(/^[\udc00-\udfff]/, '');
  return head + truncationMarker(fullLength - head.length - tail.length) + tail;
}

/** ASCII only: one wider character would make V8 store the whole text at two bytes each, which slows an import. */
export function truncationMarker(characters: number): string {
  return `\n[... ${characters} characters cut ...]\n`;
}

/** Whether a command's output holds a unified diff. */
export function isDiff(output: string): boolean {
  return output.startsWith('diff --git ') || /\n@@ -/.test(output);
}
