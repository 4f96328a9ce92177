import { tryOr } from '../../../core/base/user-error.ts';
import type { JsonLine } from '../../../core/system/json-lines.ts';
import { toComparablePath } from '../../../core/system/recorded-path.ts';
import type { RolloutEvent } from './event.ts';
import { SKIPPED_LINE } from './fast-parse.ts';
import { findRollout, visitRollout } from './files.ts';

export interface RolloutListingEntry {
  readonly name: string;
  readonly file: string;
  readonly isDescribed: boolean;
}

/** The skills in a listing. Newer versions start each path with an alias, which the same text defines. */
export function parseListingEntries(text: string): RolloutListingEntry[] {
  const roots = new Map(Array.from(text.matchAll(/^- `(\w+)` = `(.+)`\r?$/gm), ([, alias, root]) => [alias, root]));
  // A description can run over several lines.
  const entries = text.matchAll(/^- (\S[^\n]{0,200}?): ((?:(?!\n- \S+: )[\s\S]){0,4000}?)\(file: ([^\n]+)\)\r?$/gm);
  return Array.from(entries, ([, name = '', description = '', file = '']) => ({
    name,
    file: file.replace(/^\w+(?=[/\\])/, (alias) => roots.get(alias) ?? alias),
    isDescribed: description.trim() !== '',
  }));
}

/** How many forks of forks are followed. */
const MAX_BASES = 20;

/** The entries in a rollout's listings, after those of the threads that it was forked from. */
function readListings(file: string | null, depth = 0): RolloutListingEntry[] {
  if (file === null || depth > MAX_BASES) return [];
  const entries: RolloutListingEntry[] = [];
  const visit = (event: RolloutEvent): boolean => {
    if (event.kind === 'listing') entries.push(...parseListingEntries(event.text));
    if (event.kind === 'thread' && event.facts.base !== null)
      entries.push(...readListings(findRollout(file, event.facts.base), depth + 1));
    return true;
  };
  const skipOthers = (bytes: Buffer, start: number, end: number): JsonLine | null =>
    ['(file: ', '"history_base"'].some((mark) => bytes.subarray(start, end).includes(mark)) ? null : SKIPPED_LINE;
  visitRollout(file, visit, skipOthers);
  return entries;
}

/** The skills that a thread was offered. */
export class OfferedSkills {
  private readonly byFile = new Map<string, RolloutListingEntry>();

  /** `unread` is the thread's rollout, if this read may not pass its listing. It is searched only when needed. */
  constructor(public unread: string | null) {}

  add(entries: readonly RolloutListingEntry[]): void {
    for (const entry of entries) this.byFile.set(toComparablePath(entry.file), entry);
  }

  /** A path that starts with `~` or a variable is matched by the rest, since the rollout does not give their values. */
  find(file: string): RolloutListingEntry | undefined {
    // The import reports an unreadable file when it comes to that file.
    this.add(tryOr([], () => readListings(this.unread)));
    this.unread = null;
    const rest = /^(?:~|\$[\w:]+|\$\{.*\}|%\w+%)([/\\].+[/\\].+)$/.exec(file)?.[1]?.replaceAll('\\', '/').toLowerCase();
    if (rest === undefined) return this.byFile.get(toComparablePath(file));
    const matches = [...this.byFile].filter(([listed]) => listed.toLowerCase().endsWith(rest));
    return matches.sort(([a], [b]) => a.length - b.length)[0]?.[1];
  }
}
