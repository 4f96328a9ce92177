import type { FileRewrite } from '../../core/domain/file-change.ts';
import type { FixTest } from '../../core/domain/problem.ts';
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
  /** Its latest test, and a digest of the text that was tested. */
  readonly tested: { readonly result: FixTest; readonly text: string } | null;
}

export function addAppliedFix(store: Store, { problems, rewrites, ...fix }: Omit<AppliedFix, 'id' | 'tested'>): void {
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
    tested: row.tested ? JSON.parse(row.tested) : null,
  }));
}

export function markFixTested(store: Store, id: number, tested: NonNullable<AppliedFix['tested']>): void {
  store.run(
    query
      .updateTable('fixes')
      .set({ tested: JSON.stringify(tested) })
      .where('id', '=', id),
  );
}

export function removeAppliedFix(store: Store, id: number): void {
  store.run(query.deleteFrom('fixes').where('id', '=', id));
}
