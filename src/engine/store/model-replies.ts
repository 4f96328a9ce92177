import type { Grade } from '../../core/domain/grade.ts';
import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export function findReply(store: Store, key: string): string | undefined {
  return store.first(query.selectFrom('replies').select('value').where('key', '=', key))?.value;
}

export function saveReply(store: Store, reply: Tables['replies']): void {
  store.run(query.insertInto('replies').orReplace().values(reply));
}

export function findJudgedGrade(store: Store, key: string): Omit<Grade, 'assertion'> | undefined {
  return store.first(query.selectFrom('judged_grades').select(['outcome', 'quote', 'reason']).where('key', '=', key));
}

/** What any judge found wrong with a run. */
export function listUnmetGrades(store: Store, execution: string): Pick<Grade, 'quote' | 'reason'>[] {
  const ofRun = query.selectFrom('judged_grades').select(['quote', 'reason']).where('execution', '=', execution);
  return store.all(ofRun.where('outcome', '=', 'unmet').orderBy('key'));
}

export function saveJudgedGrade(store: Store, key: string, execution: string, { outcome, quote, reason }: Grade): void {
  store.run(query.insertInto('judged_grades').orIgnore().values({ key, execution, outcome, quote, reason }));
}
