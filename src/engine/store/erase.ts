import path from 'node:path';
import { MAX_AUTO_TURNS } from '../../core/domain/execution.ts';
import { toComparablePath } from '../../core/system/recorded-path.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { eraseProjectFolders } from './folder-versions.ts';
import { forgottenProjectKey, saveForgotten } from './forgotten.ts';
import { eraseProjectIdentity } from './identity.ts';
import { nextStamp } from './meta.ts';
import type { Store } from './store.ts';
import { stampExecutions } from './turns.ts';

/** The ids of the invocations whose execution was erased, wholly or in part. */
export type ErasedRunIds = readonly string[];

const LISTED = '(select value from json_each(?))';

function selectColumn(store: Store, sql: string, ...values: unknown[]): string[] {
  return store
    .statement<string>(sql)
    .pluck()
    .all(...values);
}

/** These turns and, to any depth, those of the sub-agents that they started. */
function withSubagentTurns(store: Store, turns: readonly string[]): string[] {
  const sql = `with recursive below (id) as (
      select value from json_each(?)
      union
      select child.turn from below
      cross join links parent on parent.turn = below.id and parent.wanted = 1
      cross join links child on child.link = parent.link and child.wanted = 0
    ) select id from below`;
  return selectColumn(store, sql, JSON.stringify(turns));
}

interface Inferred {
  readonly skill: string;
  readonly id: string;
  readonly body: Buffer;
}

/** An inferred revision stores one run's text and arguments as a sample. This replaces the sample with the plain body. */
function eraseSamples(store: Store, condition: string, value: unknown): void {
  const inferred = store.statement<Inferred>(
    `select skill, id, body from revisions where sample is not null and ${condition}`,
  );
  for (const { skill, id, body } of inferred.all(value)) {
    store
      .statement('update revisions set sample = ? where skill = ? and id = ?')
      .run(compressJson({ text: decompressJson(body), args: '' }), skill, id);
  }
}

/** Erases turns and all that quotes them: paid grades and replies, and the arguments kept beside an inferred revision. */
function eraseTurns(store: Store, turns: readonly string[]): ErasedRunIds {
  const listed = JSON.stringify(turns);
  const stamp = nextStamp(store);
  stampExecutions(store, turns, stamp);
  const erased = selectColumn(store, 'select id from attempts where stamp = ?', stamp);
  for (const table of ['judged_grades', 'user_grades'])
    store.statement(`delete from ${table} where execution in ${LISTED}`).run(JSON.stringify(erased));
  store.statement(`delete from run_summaries where invocation in ${LISTED}`).run(JSON.stringify(erased));
  store.statement('delete from replies where skill in (select skill from attempts where stamp = ?)').run(stamp);

  eraseSamples(store, `(skill, id) in (select skill, revision from attempts where turn in ${LISTED})`, listed);
  store.statement(`update attempts set turn = null, args = null where turn in ${LISTED}`).run(listed);
  for (const table of ['links', 'forks']) store.statement(`delete from ${table} where turn in ${LISTED}`).run(listed);
  for (const table of ['turns', 'requests']) store.statement(`delete from ${table} where id in ${LISTED}`).run(listed);
  return erased;
}

function eraseTrials(store: Store, condition: string, value: unknown): void {
  store.statement(`delete from judged_grades where execution in (select id from trials where ${condition})`).run(value);
  store.statement(`delete from trials where ${condition}`).run(value);
}

export function holdsTextBefore(store: Store, cutoff: number): boolean {
  const older = ['turns', 'trials', 'replies', 'requests'].map((table) => `select 1 from ${table} where at < @cutoff`);
  return store.statement(`${older.join(' union all ')} limit 1`).get({ cutoff }) !== undefined;
}

/** Erases the text of old executions and trials. Their counts and outcomes stay, and go on feeding the alarm. */
export function eraseBefore(store: Store, cutoff: number): void {
  store.write(() => {
    eraseTurns(store, selectColumn(store, 'select id from turns where at < ?', cutoff));
    eraseTrials(store, 'at < ?', cutoff);
    for (const table of ['replies', 'requests']) store.statement(`delete from ${table} where at < ?`).run(cutoff);
  });
}

/** Runs that were too old to be stored when they were read leave their arguments behind, which named their revision. */
export function eraseArgumentsBefore(store: Store, cutoff: number): void {
  store.write(() => {
    eraseSamples(store, 'first_seen_at < ?', cutoff);
    store.statement('update attempts set args = null where at < ? and args is not null').run(cutoff);
    store.statement('delete from forks where not exists (select 1 from turns where id = forks.turn)').run();
  });
}

/** The turn that an execution starts in, and the later ones that were stored for its sake alone. */
function listExecutionTurns(store: Store, invocation: string): string[] {
  const turns = selectColumn(store, 'select turn from attempts where id = ? and turn is not null', invocation);
  const later = `select id from turns where previous in ${LISTED}
    and not exists (select 1 from attempts where turn = turns.id and status = 'loaded')`;
  let level = turns;
  for (let depth = 0; depth < MAX_AUTO_TURNS && level.length > 0; depth++) {
    level = selectColumn(store, later, JSON.stringify(level));
    turns.push(...level);
  }
  return withSubagentTurns(store, turns);
}

/** Erases one execution for good. It still counts as a use. */
export function eraseExecution(store: Store, invocation: string, now: number): ErasedRunIds {
  return store.write(() => {
    const turns = listExecutionTurns(store, invocation);
    for (const turn of turns) saveForgotten(store, turn, now);
    const erased = eraseTurns(store, turns);
    store.statement(`delete from outcomes where invocation in ${LISTED}`).run(JSON.stringify(erased));
    return erased;
  });
}

/** The stored projects that are this folder or lie below it. */
export function listProjectsUnder(store: Store, folder: string): string[] {
  const tables = [
    'sessions',
    'requests',
    'session_listings',
    'indirect_uses',
    'attempts',
    'turns',
    'hook_lines',
    'trials',
    'battles',
  ];
  const known = selectColumn(
    store,
    tables.map((table) => `select project from ${table} where project is not null`).join(' union '),
  );
  return known.filter(
    (project) => project === folder || project.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep),
  );
}

/** Erases all that is stored of a project up to `until`, its counts too, and keeps it from being read again. */
export function eraseProject(store: Store, folder: string, until: number): ErasedRunIds {
  return store.write(() => {
    saveForgotten(store, forgottenProjectKey(folder), until);
    const projects = JSON.stringify(listProjectsUnder(store, folder));
    const inProject = `project in ${LISTED}`;
    const run = (sql: string, value: string = projects): unknown => store.statement(sql).run(value);

    const own = selectColumn(store, `select id from attempts where ${inProject} and status = 'loaded'`, projects);
    const sql = `select id from turns where ${inProject} union select turn from attempts where turn is not null and ${inProject}`;
    const turns = withSubagentTurns(store, selectColumn(store, sql, projects, projects));
    for (const turn of turns) saveForgotten(store, turn, until);
    const erased = [...new Set([...own, ...eraseTurns(store, turns)])];
    run(`delete from outcomes where invocation in ${LISTED}`, JSON.stringify(erased));
    run(`delete from sightings where attempt in (select id from attempts where ${inProject})`);
    const skills = JSON.stringify(
      selectColumn(store, `select distinct skill from attempts where ${inProject}`, projects),
    );
    eraseTrials(store, inProject, projects);
    // A reply about any skill may quote this project's trials.
    store.statement('delete from replies').run();
    // Lines from the older shell hooks name no folder, so their session decides which project they belong to.
    const unplaced = `hook_lines where project is null and session in (select id from sessions where ${inProject})`;
    for (const line of selectColumn(store, `select id from ${unplaced}`, projects)) saveForgotten(store, line, until);
    run(`delete from ${unplaced}`);
    for (const table of [
      'attempts',
      'requests',
      'session_listings',
      'indirect_uses',
      'hook_lines',
      'sessions',
      'battles',
    ])
      run(`delete from ${table} where ${inProject}`);
    run(`delete from assessments where copy in ${LISTED}`);

    // Texts that only this project ran or had. The catalog stores those of installed skills again when it next sees them.
    const inFolder = `substr(path, 1, length(@folder)) = @folder`;
    const theirs = `skill in (select value from json_each(@skills) union select skill from skill_files where ${inFolder})`;
    const values = { skills, folder: folder + path.sep };
    const unused = `not exists (select 1 from attempts where status = 'loaded' and attempts.skill = revisions.skill and revision = revisions.id)`;
    store.statement(`delete from revisions where ${theirs} and ${unused}`).run(values);
    store.statement(`delete from skill_files where ${theirs}`).run(values);
    eraseProjectIdentity(store, toComparablePath(folder));
    eraseProjectFolders(store, folder, values.folder);
    return erased;
  });
}

/** Deleted rows are overwritten in the database, but older copies of their pages linger in its log until this runs. */
export function truncateWriteAheadLog(store: Store): boolean {
  return store.statement<{ busy: number }>('pragma wal_checkpoint(truncate)').get()?.busy === 0;
}
