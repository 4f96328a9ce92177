import type { AssessmentRecord } from '../../core/domain/assessment.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

/** The copies of this name that have been assessed. */
export function listAssessedCopies(store: Store, skill: string): string[] {
  return store.statement<string>('select distinct copy from assessments where skill = ?').pluck().all(skill);
}

/** Of these copies of a skill, or else of all, oldest first. */
export function listAssessments(store: Store, skill: string, copies?: readonly string[]): AssessmentRecord[] {
  const ofCopies = copies ? 'and copy in (select value from json_each(@copies))' : '';
  const rows = store
    .statement<Tables['assessments']>(`select * from assessments where skill = @skill ${ofCopies} order by at`)
    .all({ skill, copies: JSON.stringify(copies) });
  return rows.map(({ suite_id, pass, partial, fail, untestable, pass_rate, ...row }) => ({
    ...row,
    suiteId: suite_id,
    counts: { pass, partial, fail, untestable },
    passRate: pass_rate,
  }));
}

/** Does nothing when it is stored already. */
export function saveAssessment(store: Store, { counts, ...record }: AssessmentRecord): void {
  const sql = `insert into assessments values (@skill, @copy, @id, @at, @revision, @suiteId, @sampled, @pass, @partial,
    @fail, @untestable, @passRate, @health, @alarm) on conflict do nothing`;
  store.statement(sql).run({ ...record, ...counts });
}
