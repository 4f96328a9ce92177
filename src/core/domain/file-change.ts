/** How one file differs between two revisions of a skill. */
export interface FileChange {
  /** From the skill's folder. */
  readonly path: string;
  readonly change: 'added' | 'removed' | 'edited' | 'made executable' | 'no longer executable';
  /** A unified diff. Null for a file that is not text, or of which no copy is kept. */
  readonly patch: string | null;
}

/** A changed file with its first changed lines. */
export interface QuotedChange extends Omit<FileChange, 'patch'> {
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** How many more lines changed. */
  readonly more: number;
}

const [MAX_QUOTED_LINES, MAX_QUOTE_LENGTH, LEAD_IN] = [2, 100, 30];

function countCommonStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** A long line is cut around the place where it starts to differ from its counterpart. */
function quoteLines(lines: readonly string[], counterparts: readonly string[]): string[] {
  return lines.slice(0, MAX_QUOTED_LINES).map((line, index) => {
    const other = counterparts[index] ?? '';
    const isLong = Math.max(line.length, other.length) > MAX_QUOTE_LENGTH;
    const start = isLong ? Math.max(0, countCommonStart(line, other) - LEAD_IN) : 0;
    const end = start + MAX_QUOTE_LENGTH;
    return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`.replace(
      /\p{Surrogate}/gu,
      '',
    );
  });
}

export function quoteChange({ patch, ...file }: FileChange): QuotedChange {
  // The first two lines name the file.
  const lines = (patch ?? '').split('\n').slice(2);
  const marked = (mark: string): string[] => lines.flatMap((line) => (line[0] === mark && line.slice(1).trim()) || []);
  const [old, present] = [marked('-'), marked('+')];
  const [removed, added] = [quoteLines(old, present), quoteLines(present, old)];
  return { ...file, removed, added, more: old.length + present.length - removed.length - added.length };
}

/** A file's whole text before and after an edit, with `\n` line ends and no Assessment Log. Null where there is no file. */
export interface FileRewrite {
  readonly file: string;
  readonly before: string | null;
  readonly after: string | null;
}
