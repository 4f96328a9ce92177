import type { Escalation } from '../../core/domain/escalation.ts';
import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

/** In the order of their last failures. */
export function listEscalations(store: Store, skill: string, copy: string): Escalation[] {
  const sql = 'select * from declines where skill = ? and copy = ? order by failed_until';
  const rows = store.statement<Tables['declines']>(sql).all(skill, copy);
  return rows.map(({ last_healthy, suite_file, failed_until, ...row }) => ({
    ...row,
    lastHealthy: last_healthy,
    suiteFile: suite_file,
    failedUntil: failed_until,
    contenders: JSON.parse(row.contenders),
    standing: row.standing === 1,
  }));
}

/** Adds it, or replaces the one for its battle. */
export function saveEscalation(store: Store, { lastHealthy, suiteFile, failedUntil, ...rest }: Escalation): void {
  const row = {
    ...rest,
    last_healthy: lastHealthy,
    suite_file: suiteFile,
    failed_until: failedUntil,
    contenders: JSON.stringify(rest.contenders),
    standing: +rest.standing,
  };
  const insert = query.insertInto('declines').values(row);
  store.run(insert.onConflict((conflict) => conflict.column('battle').doUpdateSet(row)));
}

export function findRunProject(store: Store, run: string): string | null {
  return store.first(query.selectFrom('attempts').select('project').where('id', '=', run))?.project ?? null;
}
