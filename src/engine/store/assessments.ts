import type { AssessmentRecord } from '../../core/domain/assessment.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** The copies of this name that have been assessed. */
export function listAssessedCopies(store: Store, skill: string): string[] {
  return store.statement<string>('select distinct copy from assessments where skill = ?').pluck().all(skill);
}

/** Of these copies of a skill, or else of all, oldest first. */
export function listAssessments(store: Store, skill: string, copies?: readonly string[]): AssessmentRecord[] {
  const named = query.selectFrom('assessments').selectAll().where('skill', '=', skill);
  const found = copies ? named.where('copy', 'in', copies) : named;
  return store.all(found.orderBy('at')).map(({ suite_id, pass, partial, fail, untestable, pass_rate, ...row }) => ({
    ...row,
    suiteId: suite_id,
    counts: { pass, partial, fail, untestable },
    passRate: pass_rate,
  }));
}

/** Does nothing when it is stored already. */
export function saveAssessment(store: Store, { suiteId, counts, passRate, ...row }: AssessmentRecord): void {
  store.run(
    query
      .insertInto('assessments')
      .values({ ...row, ...counts, suite_id: suiteId, pass_rate: passRate })
      .onConflict((conflict) => conflict.doNothing()),
  );
}
