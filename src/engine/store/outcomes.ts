import { getOrCreate } from '../../core/base/maps.ts';
import type { RunEnding, Tokens } from '../../core/domain/execution.ts';
import { type GradedRun, type OutcomeCodes, outcomeAt, type StoredOutcome } from '../../core/domain/graded-run.ts';
import { nextStamp } from './meta.ts';
import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

/** An assertion as it is graded. Assertions that differ only in their ids are graded once and share one of these. */
export interface GradedAssertion {
  readonly fingerprint: string;
  readonly ids: readonly string[];
  readonly judged: boolean;
}

export interface PositionedAssertion extends GradedAssertion {
  readonly position: number;
}

export interface StoredGrade {
  readonly invocation: string;
  readonly skill: string;
  /** The assertion's id. */
  readonly assertion: string;
  readonly outcome: StoredOutcome;
  readonly stamp: number;
}

function listGradedAssertions(store: Store, skill: string): PositionedAssertion[] {
  const sql = 'select fingerprint, position, ids, judged from graded_assertions where skill = ? order by position';
  return store
    .statement<Omit<Tables['graded_assertions'], 'skill'>>(sql)
    .all(skill)
    .map((row) => ({ ...row, ids: JSON.parse(row.ids), judged: row.judged === 1 }));
}

/** Gives each assertion a permanent position in the skill's outcome codes. Returns all of them, removed ones too. */
export function assignOutcomePositions(
  store: Store,
  skill: string,
  wanted: readonly GradedAssertion[],
): PositionedAssertion[] {
  const placed = listGradedAssertions(store, skill);
  const changed = wanted.filter(
    ({ fingerprint, ids }) => !placed.some((old) => old.fingerprint === fingerprint && `${old.ids}` === `${ids}`),
  );
  if (changed.length === 0) return placed;
  const place = store.statement(
    `insert into graded_assertions (skill, fingerprint, position, ids, judged)
     values (?, ?, (select count(*) from graded_assertions where skill = ?), ?, ?)
     on conflict do update set ids = excluded.ids`,
  );
  store.write(() => {
    for (const { fingerprint, ids, judged } of changed)
      place.run(skill, fingerprint, skill, JSON.stringify(ids), +judged);
  });
  return listGradedAssertions(store, skill);
}

type Shared = Pick<GradedRun, 'folder' | 'project' | 'revision' | 'agent' | 'model' | 'clientVersion'>;
type RunRow = [
  string,
  string,
  number,
  number,
  number,
  number | null,
  RunEnding | null,
  string | null,
  number | null,
  number | null,
];

/**
 * The runs recorded under a name, with their marks for `skill`, in no order. A cabinet member's runs as a sub-agent
 * are among them. An audit reads every row, so what runs have in common is fetched once, and the rest as one JSON text.
 */
export function listGradedRuns(
  store: Store,
  recordedAs: string,
  skill: string,
  projects: readonly string[] | null = null,
): GradedRun[] {
  const groups = store
    .statement<Shared & { rows: string }>(
      `select a.folder, a.project, a.revision, a.agent, a.model, a.client_version as clientVersion, json_group_array(json_array(
         a.id, a.session, a.at, a.turn is not null, a.stamp, o.checked_stamp, o.ended, o.marks, o.input_tokens, o.output_tokens)) as rows
       from attempts a indexed by attempts_by_skill left join outcomes o on o.skill = ? and o.invocation = a.id
       where a.status = 'loaded' and a.skill = ?
         ${projects ? "and coalesce(a.project, '') in (select value from json_each(?))" : ''} group by 1, 2, 3, 4, 5, 6`,
    )
    .all(skill, recordedAs, ...(projects ? [JSON.stringify(projects)] : []));
  const runs: GradedRun[] = [];
  for (const { folder, project, revision, agent, model, clientVersion, rows } of groups) {
    for (const [id, session, at, captured, stamp, checkedStamp, ended, marks, input, output] of JSON.parse(
      rows,
    ) as RunRow[]) {
      runs.push({
        id,
        skill: recordedAs,
        session,
        at,
        folder,
        project,
        revision,
        agent,
        model,
        clientVersion,
        gradable: captured === 1,
        stamp,
        checkedStamp,
        ended,
        marks: marks ?? '',
        inputTokens: input ?? 0,
        outputTokens: output ?? 0,
      });
    }
  }
  return runs;
}

/** Invocations that only a hook has reported. They count as use, and have nothing to grade. */
export function listHookOnlyInvocations(
  store: Store,
  recordedAs: string,
): Pick<GradedRun, 'at' | 'folder' | 'project'>[] {
  const found = query.selectFrom('hook_lines').select(['at', 'project']).where('joined', '=', 0);
  return store.all(found.where('skill', '=', recordedAs)).map((line) => ({ ...line, folder: null }));
}

/** Updates the outcome codes of finished executions. `revise` gets each row as it is now: another process may have added to it. */
export function updateOutcomeCodes<
  T extends { readonly run: GradedRun; readonly ended: RunEnding; readonly tokens: Tokens },
>(
  store: Store,
  skill: string,
  graded: readonly T[],
  revise: (item: T, stored: Pick<GradedRun, 'marks' | 'checkedStamp'>) => OutcomeCodes,
): GradedRun[] {
  if (graded.length === 0) return [];
  const read = store.statement<Pick<GradedRun, 'marks' | 'checkedStamp'>>(
    'select marks, checked_stamp as checkedStamp from outcomes where skill = ? and invocation = ?',
  );
  const save = store.statement('insert or replace into outcomes values (?, ?, ?, ?, ?, ?, ?, ?)');
  return store.write(() => {
    const stamp = nextStamp(store);
    return graded.map((item) => {
      const { run, ended, tokens } = item;
      const [inputTokens, outputTokens] = [tokens.input + tokens.cacheRead + tokens.cacheWrite, tokens.output];
      const marks = revise(item, read.get(skill, run.id) ?? { marks: '', checkedStamp: null });
      save.run(skill, run.id, run.stamp, ended, marks, stamp, inputTokens, outputTokens);
      return { ...run, checkedStamp: run.stamp, ended, marks, inputTokens, outputTokens };
    });
  });
}

/** The grades of every execution whose grades changed after a stamp. Of an edited assertion, the newest form counts. */
export function listGradesAfter(store: Store, afterStamp: number): StoredGrade[] {
  const columns = new Map<string, PositionedAssertion[]>();
  const changed = query
    .selectFrom('outcomes')
    .innerJoin('attempts', 'attempts.id', 'invocation')
    .select(['outcomes.skill', 'invocation', 'marks', 'outcomes.stamp'])
    .where('outcomes.stamp', '>', afterStamp)
    .orderBy('outcomes.stamp');
  return store.all(changed).flatMap(({ skill, invocation, marks, stamp }) => {
    const ofSkill = getOrCreate(columns, skill, () => listGradedAssertions(store, skill));
    const grades = new Map<string, StoredGrade>();
    for (const { ids, position } of ofSkill) {
      const outcome = outcomeAt(marks, position);
      if (outcome) for (const assertion of ids) grades.set(assertion, { invocation, skill, assertion, outcome, stamp });
    }
    return [...grades.values()];
  });
}
