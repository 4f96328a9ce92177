/** "1 run", "1,200 runs". */
export function pluralize(count: number, one: string, many: string = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

/** Quotes one argument for a POSIX shell if it needs it, for commands that we run or suggest. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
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
  return output.startsWith('diff --git ') || output.includes('\n@@ -');
}
