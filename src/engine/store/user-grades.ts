import type { DecidedOutcome } from '../../core/domain/grade.ts';
import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export function listUserGrades(store: Store): Tables['user_grades'][] {
  return store.all(query.selectFrom('user_grades').selectAll());
}

/** Null takes the grade back. */
export function saveUserGrade(
  store: Store,
  execution: string,
  assertion: string,
  outcome: DecidedOutcome | null,
): void {
  if (outcome === null)
    store.run(query.deleteFrom('user_grades').where('execution', '=', execution).where('assertion', '=', assertion));
  else store.run(query.insertInto('user_grades').orReplace().values({ execution, assertion, outcome }));
}
