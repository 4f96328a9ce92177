import type { IndirectUseSign } from '../../core/domain/indirect-use.ts';
import type { InvocationCount } from '../../core/domain/invocation.ts';
import type { Store } from './store.ts';

export interface IndirectUseRow extends Pick<IndirectUseSign, 'kind' | 'session' | 'project' | 'at'> {
  readonly id: string;
  readonly skill: string;
  readonly folder: string | null;
}

/** One session's reads of a skill's file. */
export interface SkillFileReads extends Pick<InvocationCount, 'skill' | 'folder' | 'project' | 'lastAt'> {
  readonly session: string;
  /** The skills that had been invoked in the session by then. */
  readonly invoked: readonly Pick<InvocationCount, 'skill' | 'folder' | 'project'>[];
}

export function saveIndirectUse(store: Store, row: IndirectUseRow): void {
  store
    .statement(
      `insert into indirect_uses values (@id, @kind, @skill, @folder, @project, @session, @at)
       on conflict (id) do update set at = max(at, excluded.at)`,
    )
    .run(row);
}

/** The sessions in which a hook gave the model a skill's text. */
export function countInjections(store: Store): InvocationCount[] {
  const sql = `select skill, folder, project, count(*) as count, max(at) as lastAt from indirect_uses
    where kind = 'hook' group by skill, folder, project`;
  return store.statement<InvocationCount>(sql).all();
}

/** Leaves out a session that also changed the file, since it read the file to work on it. */
export function listSkillFileReads(store: Store): SkillFileReads[] {
  const sql = `select reads.*, (
      select json_group_array(distinct json_object('skill', skill, 'folder', folder, 'project', project)) from attempts
      where session = reads.session and at <= reads.lastAt and status = 'loaded'
    ) as invoked from (
      select skill, folder, project, session, max(at) as lastAt from indirect_uses
      where kind = 'read' and (session, skill) not in (select session, skill from indirect_uses where kind = 'edit')
      group by session, folder
    ) reads`;
  const rows = store.statement<Omit<SkillFileReads, 'invoked'> & { invoked: string }>(sql).all();
  return rows.map((row) => ({ ...row, invoked: JSON.parse(row.invoked) }));
}
