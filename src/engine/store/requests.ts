import { digest } from '../../core/base/digest.ts';
import { memoize } from '../../core/base/memoize.ts';
import type { Invocation, SkillListing } from '../../core/domain/invocation.ts';
import type { StoredRequest } from '../../core/domain/request.ts';
import type { Tables } from './schema/tables.ts';
import type { ListingRow } from './sessions.ts';
import type { Store } from './store.ts';

/** A skill's text that reached a session, by a load or otherwise. */
export interface SessionSkill extends Pick<Invocation, 'skill' | 'folder' | 'project' | 'revision' | 'at'> {
  readonly session: string;
  /** The turn that loaded it, where that is known. */
  readonly turn: string | null;
}

/** A turn grows while it is read, and a copy of its session repeats it. The fullest version stays, in any order. */
export function saveRequest(
  store: Store,
  { id, session, project, at, text, commands, unknownSkills }: StoredRequest,
): void {
  store
    .statement(
      `insert into requests values (?, ?, ?, ?, ?, ?, ?) on conflict (id) do update set
         session = excluded.session, project = excluded.project, commands = excluded.commands, unknown_skills = excluded.unknown_skills
       where (length(excluded.commands || excluded.unknown_skills), excluded.session) > (length(commands || unknown_skills), session)`,
    )
    .run(id, session, project, at, text, commands.join('\n'), unknownSkills.join('\n'));
}

/** The newest ones, oldest first. */
export function listRequests(store: Store, limit: number): StoredRequest[] {
  const toList = (lines: string): string[] => (lines === '' ? [] : lines.split('\n'));
  const sql =
    'select id, session, project, at, text, commands, unknown_skills from requests order by at desc, id limit ?';
  return store
    .statement<[string, string, string | null, number, string, string, string]>(sql)
    .raw()
    .all(limit)
    .reverse()
    .map(([id, session, project, at, text, commands, unknownSkills]) => ({
      id,
      session,
      project,
      at,
      text,
      commands: toList(commands),
      unknownSkills: toList(unknownSkills),
    }));
}

/** Most sessions list the same skills, so each list is stored once. */
export function saveSessionListings(store: Store, listings: readonly ListingRow[]): void {
  const saveList = memoize(({ described, bare }: SkillListing): string => {
    const names = JSON.stringify([...described, ...bare].sort());
    const id = digest(names);
    store.statement('insert or ignore into skill_lists values (?, ?)').run(id, names);
    return id;
  });
  const add = store.statement(
    'insert into session_listings values (?, ?, ?, ?) on conflict (session, list) do update set at = min(at, excluded.at)',
  );
  for (const { session, listed, project, at } of listings) add.run(session, saveList(listed), project, at);
}

export interface SessionListing {
  readonly session: string;
  readonly at: number;
  readonly names: ReadonlySet<string>;
}

export function listSessionListings(store: Store): SessionListing[] {
  const readNames = store.statement<string>('select names from skill_lists where id = ?').pluck();
  const namesOf = memoize((list: string) => new Set<string>(JSON.parse(readNames.get(list) ?? '[]')));
  const rows = store.statement<Tables['session_listings']>('select * from session_listings order by at').all();
  return rows.map(({ session, at, list }) => ({ session, at, names: namesOf(list) }));
}

/** In the sessions that have a request since then. A resumed session has the loads of its original too. */
export function listSessionSkills(store: Store, since: number): SessionSkill[] {
  const wanted = '(select session from requests where at >= @since)';
  // The cross join and the plus keep SQLite from looking up every wanted session for every attempt.
  const sql = `select sightings.session, skill, folder, project, revision, at, turn
      from sightings cross join attempts on id = attempt where status = 'loaded' and +sightings.session in ${wanted}
    union all
    select session, skill, folder, project, null, at, null from indirect_uses where session in ${wanted}`;
  return store
    .statement<[string, string, string | null, string | null, string | null, number, string | null]>(sql)
    .raw()
    .all({ since })
    .map(([session, skill, folder, project, revision, at, turn]) => ({
      session,
      skill,
      folder,
      project,
      revision,
      at,
      turn,
    }));
}

export function eraseAllRequests(store: Store): void {
  for (const table of ['requests', 'session_listings', 'skill_lists']) store.statement(`delete from ${table}`).run();
}
