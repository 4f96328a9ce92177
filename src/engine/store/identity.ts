import { decompressJson } from './compress-json.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export type Clone = Tables['clones'];
export type SkillMove = Tables['skill_moves'];

/** From the top folder of every checkout that was ever seen to the id of its clone. */
export function loadCheckouts(store: Store): Map<string, string> {
  return new Map(store.statement<[string, string]>('select root, clone from checkouts').raw().all());
}

export function listClones(store: Store): Clone[] {
  return store.statement<Clone>('select * from clones').all();
}

export function saveCheckout(store: Store, root: string, clone: Clone): void {
  store.write(() => {
    store.statement('insert or replace into clones values (@id, @mark, @first_commit, @address)').run(clone);
    store.statement('insert or replace into checkouts values (?, ?)').run(root, clone.id);
  });
}

/** From the key of a skill that was moved or renamed to its next key. */
export function loadSkillMoves(store: Store): Map<string, string> {
  return new Map(store.statement<[string, string]>('select former, later from skill_moves').raw().all());
}

export function saveSkillMove(store: Store, move: SkillMove): void {
  store.statement('insert or replace into skill_moves values (@former, @later, @project)').run(move);
}

/**
 * Outcomes are stored by name, and those of erased runs cannot be worked out again. So a renamed skill starts with its
 * former name's, unless it has been graded already.
 */
export function inheritOutcomes(store: Store, former: string, later: string): void {
  if (store.statement('select 1 from graded_assertions where skill = ?').get(later)) return;
  const copy = (table: string, columns: string): unknown =>
    store
      .statement(
        `insert or ignore into ${table} (skill, ${columns}) select ?, ${columns} from ${table} where skill = ?`,
      )
      .run(later, former);
  copy('graded_assertions', 'fingerprint, position, ids, judged');
  copy('outcomes', 'invocation, checked_stamp, ended, marks, stamp, input_tokens, output_tokens');
}

/** Null when no text of that revision is stored. `compute` runs once for each revision. */
export function loadTextSample(
  store: Store,
  { skill, id }: { readonly skill: string; readonly id: string },
  compute: (body: string) => number[],
): number[] | null {
  const cached = store.statement<string>('select hashes from text_samples where revision = ?').pluck().get(id);
  if (cached !== undefined) return JSON.parse(cached);
  const body = store.statement<Buffer>('select body from revisions where skill = ? and id = ?').pluck().get(skill, id);
  if (body === undefined) return null;
  const hashes = compute(decompressJson<string>(body));
  store.statement('insert or replace into text_samples values (?, ?)').run(id, JSON.stringify(hashes));
  return hashes;
}

/** When a skill of this name was first seen, in a file or a run. */
export function findFirstSeenAt(store: Store, skill: string): number | null {
  const sql = 'select min(first_seen_at) from revisions where skill = ?';
  return store.statement<number | null>(sql).pluck().get(skill) ?? null;
}

/** The versions of Claude Code that ran each text of a name with no skill folder, and whether a file had that text. */
export function listFolderlessTexts(
  store: Store,
  skill: string,
): { id: string; version: string | null; onDisk: number }[] {
  const sql = `select ran.revision as id, ran.client_version as version, revisions.sample is null as onDisk
    from (select distinct revision, client_version from attempts where status = 'loaded' and skill = @skill and folder is null) ran
    join revisions on revisions.skill = @skill and revisions.id = ran.revision`;
  return store.statement<{ id: string; version: string | null; onDisk: number }>(sql).all({ skill });
}

/** For the uses of a name that have no skill folder, where their sessions had changed to and where they had started. */
export function listFolderChanges(store: Store, skill: string): { project: string; start: string }[] {
  const sql = `select distinct used.project, sessions.project as start from (
      select project, session from attempts where status = 'loaded' and skill = @skill and folder is null
      union all select project, session from hook_lines where joined = 0 and skill = @skill
    ) used join sessions on sessions.id = used.session where used.project <> sessions.project`;
  return store.statement<{ project: string; start: string }>(sql).all({ skill });
}
