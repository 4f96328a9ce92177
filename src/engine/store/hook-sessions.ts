import type { Store } from './store.ts';

/** The sessions that a hook has logged a use in since then, latest first. */
export function listHookSessions(store: Store, since: number, limit: number): string[] {
  return store
    .statement<string>(
      `select session from hook_lines where at >= ? and session is not null
       group by session order by max(at) desc limit ?`,
    )
    .pluck()
    .all(since, limit);
}
