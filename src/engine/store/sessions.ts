import { MAIN_AGENT, type SkillListing } from '../../core/domain/invocation.ts';
import type { Store } from './store.ts';

export interface SessionRow {
  readonly id: string;
  project: string | null;
  firstAt: number;
  lastAt: number;
}

export interface ListingRow {
  readonly id: string;
  readonly session: string;
  readonly project: string | null;
  readonly at: number;
  readonly listed: SkillListing;
}

/** A session's project is the folder that it started in. */
export function saveSession(
  store: Store,
  { id, project, firstAt, lastAt }: SessionRow,
  agent: string = MAIN_AGENT,
): void {
  store
    .statement(
      `insert into sessions values (?, ?, ?, ?, ?) on conflict (id) do update set
         project = iif(excluded.first_at < first_at, coalesce(excluded.project, project), coalesce(project, excluded.project)),
         first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at)`,
    )
    .run(id, project, firstAt, lastAt, agent);
}

/** Adds what each listing offered to the running totals, unless that listing has been counted before. */
export function saveListings(store: Store, listings: readonly ListingRow[], agent: string): void {
  const alike = new Map<SkillListing, { count: number; at: number }>();
  for (const { id, at, listed } of listings) {
    if (store.statement('insert or ignore into listings values (?)').run(id).changes === 0) continue;
    const earlier = alike.get(listed) ?? { count: 0, at };
    alike.set(listed, { count: earlier.count + 1, at: Math.max(earlier.at, at) });
  }
  const totals = new Map<string, { described: number; bare: number; describedAt: number; bareAt: number }>();
  for (const [listed, { count, at }] of alike) {
    for (const form of ['described', 'bare'] as const) {
      const when = form === 'bare' ? 'bareAt' : 'describedAt';
      for (const skill of listed[form]) {
        const total = totals.get(skill) ?? { described: 0, bare: 0, describedAt: 0, bareAt: 0 };
        total[form] += count;
        total[when] = Math.max(total[when], at);
        totals.set(skill, total);
      }
    }
  }
  const add = store.statement(
    `insert into offers values (?, ?, ?, nullif(?, 0), nullif(?, 0), ?) on conflict (skill, agent) do update set
       described = described + excluded.described, bare = bare + excluded.bare,
       last_described_at = nullif(max(coalesce(last_described_at, 0), coalesce(excluded.last_described_at, 0)), 0),
       last_bare_at = nullif(max(coalesce(last_bare_at, 0), coalesce(excluded.last_bare_at, 0)), 0)`,
  );
  for (const [skill, total] of totals)
    add.run(skill, total.described, total.bare, total.describedAt, total.bareAt, agent);
}
