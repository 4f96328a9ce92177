import type {
  HistorySpan,
  Invocation,
  InvocationCount,
  ListingCount,
  LoadFailure,
} from '../../core/domain/invocation.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export interface InvocationFilter {
  readonly skill?: string;
  readonly idStart?: string;
  readonly since?: number;
  readonly agent?: string;
}

const CONDITIONS: Readonly<Record<keyof InvocationFilter, string>> = {
  skill: 'skill = @skill',
  idStart: `id >= @idStart and id < @idStart || '~'`,
  since: 'at >= @since',
  agent: 'agent = @agent',
};

function toInvocation({ client_version, captured, ...row }: Tables['invocations']): Invocation {
  return { ...row, clientVersion: client_version, captured: captured === 1 };
}

/** Newest first. */
export function listInvocations(store: Store, filter: InvocationFilter = {}): Invocation[] {
  const conditions = Object.entries(CONDITIONS).filter(([key]) => filter[key as keyof InvocationFilter] !== undefined);
  const where = ['true', ...conditions.map(([, condition]) => condition)].join(' and ');
  const sql = `select * from invocations where ${where} order by at desc, id`;
  return store.statement<Tables['invocations']>(sql).all(filter).map(toInvocation);
}

/**
 * Runs of cabinet members as sub-agents that did not load the member's skill, newest first. They have executions
 * like invocations, and are given in that shape, but they never count as use.
 */
export function listAgentRuns(store: Store, filter: Pick<InvocationFilter, 'skill'> = {}): Invocation[] {
  const sql = `select id, skill, 'preload' as route, at, session, project, folder, revision, model, client_version,
      turn is not null as captured, stamp, agent
    from attempts where status = 'loaded' and route = 'agent' ${filter.skill === undefined ? '' : 'and skill = @skill'}
    order by at desc, id`;
  return store.statement<Tables['invocations']>(sql).all(filter).map(toInvocation);
}

/**
 * One name can come in several rows, even for the same folder and project. A skill below the folder `shared` is the same
 * copy in every project, so its uses are given as if all were in the latest. A cabinet member's runs as a sub-agent count 0.
 */
export function countInvocationsBySkill(store: Store, shared: string | null = null): InvocationCount[] {
  // Grouping each side of the view by itself lets the first read nothing but its index. Thousands of rows cross into
  // JavaScript three times quicker as one JSON text.
  const sql = `select json_group_array(json_array(skill, folder, project, revision, agent, count, last)) from (
      select skill, folder, project, revision, agent, sum(count) as count, max(last) as last from (
        select skill, folder, project, revision, agent, count(*) as count, max(at) as last from attempts
        where status = 'loaded' and route <> 'agent' group by skill, folder, project, revision, agent
      ) group by skill, folder, iif(instr(folder, ?) = 1, null, project), revision, agent
      union all
      select skill, folder, project, revision, agent, 0, max(at) from attempts indexed by attempts_of_agents
      where route = 'agent' and status = 'loaded' group by skill, folder, project, revision, agent
      union all
      select skill, null, project, null, '${MAIN_AGENT}', count(*), max(at) from hook_lines where joined = 0 group by skill, project)`;
  const rows: [string, string | null, string | null, string | null, string, number, number][] = JSON.parse(
    store.statement<string>(sql).pluck().get(shared) ?? '[]',
  );
  return rows.map(([skill, folder, project, revision, agent, count, lastAt]) => ({
    skill,
    folder,
    project,
    revision,
    agent,
    count,
    lastAt,
  }));
}

export function listLoadFailures(store: Store): LoadFailure[] {
  return store
    .statement<LoadFailure>(
      `select skill, count(*) as count, max(at) as lastAt, coalesce(error, '') as message, project from attempts
       where status = 'broken' group by skill`,
    )
    .all();
}

export function listListingCounts(store: Store): ListingCount[] {
  const sql =
    'select skill, agent, described, bare, last_described_at as lastDescribedAt, last_bare_at as lastBareAt from offers';
  return store.statement<ListingCount>(sql).all();
}

export function loadHistorySpan(store: Store, agent: string | null = null): HistorySpan {
  // The empty id holds the times of hook lines that name no session.
  const sql = `select min(first_at) as "from", max(last_at) as "to", count(nullif(id, '')) as sessions from sessions
    where agent = coalesce(?, agent)`;
  return store.statement<HistorySpan>(sql).get(agent) as HistorySpan;
}

/** When each session that was active at `since` or later was last active. */
export function listSessionEnds(store: Store, since: number): number[] {
  return store.statement<number>('select last_at from sessions where last_at >= ?').pluck().all(since);
}

/** Every folder that a session started in, with the number of sessions and the time of the last. */
export function listProjects(store: Store): { project: string; sessions: number; lastAt: number }[] {
  return store
    .statement<{ project: string; sessions: number; lastAt: number }>(
      'select project, count(*) as sessions, max(last_at) as lastAt from sessions where project is not null group by project',
    )
    .all();
}

export function countInvocations(store: Store): { invocations: number; captured: number } {
  const sql = 'select count(*) as invocations, coalesce(sum(captured), 0) as captured from invocations';
  return store.statement<{ invocations: number; captured: number }>(sql).get() ?? { invocations: 0, captured: 0 };
}

/** How many invocations are dated after a time, and the latest. */
export function countInvocationsAfter(store: Store, time: number): { count: number; lastAt: number | null } {
  const sql = 'select count(*) as count, max(at) as lastAt from invocations where at > ?';
  return store.statement<{ count: number; lastAt: number | null }>(sql).get(time) ?? { count: 0, lastAt: null };
}

/** The ids of the agents that have a session in the history. */
export function listRecordedAgents(store: Store): string[] {
  return store.statement<string>('select distinct agent from sessions').pluck().all();
}
