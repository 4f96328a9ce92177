import type { FileRewrite } from '../../core/domain/file-change.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** An edit that `fix --apply` wrote, and that has not been undone. */
export interface AppliedFix {
  readonly id: number;
  readonly at: number;
  readonly skill: string;
  /** The skill's own file, with links followed. */
  readonly file: string;
  /** The ids of the problems that it is meant to fix. */
  readonly problems: readonly string[];
  readonly rewrites: readonly FileRewrite[];
}

export function addAppliedFix(store: Store, { problems, rewrites, ...fix }: Omit<AppliedFix, 'id'>): void {
  const row = { ...fix, problems: JSON.stringify(problems), rewrites: compressJson(rewrites) };
  store.run(query.insertInto('fixes').values(row));
}

/** The last to be applied comes first. */
export function listAppliedFixes(store: Store, file: string): AppliedFix[] {
  const rows = store.all(query.selectFrom('fixes').selectAll().where('file', '=', file).orderBy('id', 'desc'));
  return rows.map((row) => ({
    ...row,
    id: Number(row.id),
    problems: JSON.parse(row.problems),
    rewrites: decompressJson(row.rewrites),
  }));
}

export function removeAppliedFix(store: Store, id: number): void {
  store.run(query.deleteFrom('fixes').where('id', '=', id));
}
