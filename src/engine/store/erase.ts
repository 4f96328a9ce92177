import type { BattleTasks } from '../../core/domain/battle.ts';
import { MAX_AUTO_TURNS } from '../../core/domain/execution.ts';
import { shortId } from '../../core/domain/invocation.ts';
import type { Contender, Trial } from '../../core/domain/trial.ts';
import type { Turn } from '../../core/domain/turn.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { eraseFilesReplacedBefore } from './folder-versions.ts';
import { saveForgotten } from './forgotten.ts';
import { nextStamp, writeMeta } from './meta.ts';
import { forgetOptimizations } from './optimizations.ts';
import type { Store } from './store.ts';
import { deleteListed, eraseHistoryBefore, eraseHistoryOf, LISTED, selectColumn } from './stored-text/erase-rows.ts';
import { withoutCommand } from './stored-text/quotes.ts';
import { stampExecutions } from './turns.ts';

/** The ids of the invocations whose execution was erased, wholly or in part. */
export type ErasedRunIds = readonly string[];

/** A shorter request, such as "go on", is in many prompts by chance. */
const MIN_TELLING_LENGTH = 16;

/** These turns and, to any depth, those of the sub-agents that they started. */
export function withSubagentTurns(store: Store, turns: readonly string[]): string[] {
  const sql = `with recursive below (id) as (
      select value from json_each(?)
      union
      select child.turn from below
      cross join links parent on parent.turn = below.id and parent.wanted = 1
      cross join links child on child.link = parent.link and child.wanted = 0
    ) select id from below`;
  return selectColumn(store, sql, JSON.stringify(turns));
}

/**
 * A text that was inferred from runs holds their inline output, and its sample one run's arguments. The text goes with
 * the last stored run that had it, and the sample at once. Returns the ids of those that went.
 */
function eraseInferredRevisions(store: Store, condition: string, value: unknown): string[] {
  const chosen = `sample is not null and ${condition}`;
  const stillStored = `select 1 from attempts where status = 'loaded' and skill = revisions.skill
    and revision = revisions.id and turn is not null`;
  const sql = `delete from revisions where ${chosen} and not exists (${stillStored}) returning id`;
  const deleted = selectColumn(store, sql, value);
  const kept = store.statement<[number, Buffer]>(`select rowid, body from revisions where ${chosen}`).raw();
  const update = store.statement('update revisions set sample = ? where rowid = ?');
  for (const [row, body] of kept.all(value)) update.run(compressJson({ text: decompressJson(body), args: '' }), row);
  return deleted;
}

/** Erases turns and all that quotes them. Returns the runs that lost steps, and the revisions that went with them. */
export function eraseTurns(store: Store, turns: readonly string[]): { runs: ErasedRunIds; revisions: string[] } {
  const stamp = nextStamp(store);
  stampExecutions(store, turns, stamp);
  const runs = selectColumn(store, 'select id from attempts where stamp = ?', stamp);
  const sql = `update attempts set turn = null where turn in ${LISTED} returning id`;
  const started = JSON.stringify(selectColumn(store, sql, JSON.stringify(turns)));
  eraseHistoryOf(store, turns, runs);
  deleteListed(store, 'links', 'turn', turns);
  // The backup of a database in format 1 may still have its cache of suites.
  writeMeta(store, 'suites', null);
  const ofStarted = `(skill, id) in (select skill, revision from attempts where id in ${LISTED})`;
  return { runs, revisions: eraseInferredRevisions(store, ofStarted, started) };
}

/** Erases the text of old executions and trials. Their counts and outcomes stay, and go on feeding the alarm. */
export function eraseBefore(store: Store, cutoff: number): void {
  store.write(() => {
    eraseTurns(store, selectColumn(store, 'select id from turns where at < ?', cutoff));
    eraseHistoryOf(store, [], selectColumn(store, 'select id from trials where at < ?', cutoff));
    eraseHistoryBefore(store, cutoff);
    eraseFilesReplacedBefore(store, cutoff);
    // Runs that were too old to be stored when they were read leave behind what named their revision.
    eraseInferredRevisions(store, 'first_seen_at < ?', cutoff);
    store.statement('delete from forks where not exists (select 1 from turns where id = forks.turn)').run();
  });
}

/** The turn that an execution starts in, and the later ones that were stored for its sake alone. */
export function listExecutionTurns(store: Store, invocation: string): string[] {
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

/** The ids of the rows whose compressed column passes a test. */
function findPacked<T>(store: Store, table: string, column: string, test: (value: T) => boolean): string[] {
  const found: string[] = [];
  for (const [id, cell] of store.statement<[string, Buffer]>(`select id, ${column} from ${table}`).raw().iterate())
    if (test(decompressJson<T>(cell))) found.push(id);
  return found;
}

/** Erases the battles that have a run's request as a task or its inferred text as a contender, and that task's trials. */
function eraseReplays(store: Store, invocation: string, request: string, revisions: readonly string[]): void {
  type Content = Partial<BattleTasks & { readonly contenders: readonly Contender[] }>;
  const holdsRun = ({ tasks = [], contenders = [] }: Content): boolean =>
    tasks.some(({ id }) => id.includes(shortId(invocation))) ||
    contenders.some(({ revision }) => revision !== null && revisions.includes(revision));
  deleteListed(store, 'battles', 'id', findPacked(store, 'battles', 'content', holdsRun));
  const repeatsRequest = ({ execution }: Partial<Trial>): boolean => {
    const asked = withoutCommand(execution?.request ?? '');
    return request.length < MIN_TELLING_LENGTH ? asked === request : asked.includes(request);
  };
  if (request !== '') eraseHistoryOf(store, [], findPacked(store, 'trials', 'trial', repeatsRequest));
}

/** Erases one execution for good. It still counts as a use. */
export function eraseExecution(store: Store, invocation: string, now: number): ErasedRunIds {
  return store.write(() => {
    const turns = listExecutionTurns(store, invocation);
    const first = store
      .statement<Buffer>('select content from turns where id = (select turn from attempts where id = ?)')
      .pluck()
      .get(invocation);
    // If retention has erased its turns, only its own id and its sub-agent's link can keep them from coming back.
    const own = `from attempts where id = @invocation or turn in (select value from json_each(@turns))`;
    const sql = `select id ${own} union select fork ${own} except select null`;
    const ids = selectColumn(store, sql, { invocation, turns: JSON.stringify(turns) });
    for (const id of [...ids, ...turns]) saveForgotten(store, id, now);
    const { runs, revisions } = eraseTurns(store, turns);
    eraseHistoryOf(store, [], [invocation]);
    deleteListed(store, 'outcomes', 'invocation', runs);
    deleteListed(store, 'user_grades', 'execution', [invocation, ...runs]);
    eraseReplays(store, invocation, first ? withoutCommand(decompressJson<Turn>(first).request) : '', revisions);
    forgetOptimizations(store, [invocation, ...runs], null);
    return runs;
  });
}

/** Deleted rows are overwritten in the database, but older copies of their pages linger in its log until this runs. */
export function truncateWriteAheadLog(store: Store): boolean {
  return store.statement<{ busy: number }>('pragma wal_checkpoint(truncate)').get()?.busy === 0;
}
