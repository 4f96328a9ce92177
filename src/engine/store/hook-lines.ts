import { type HookLine, JOIN_WINDOW_MS, type KnownAttempt, matchHookLinesByTime } from '../../core/domain/hook-line.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Store } from './store.ts';

const [ALONE, BY_ID, BY_TIME] = [0, 1, 2];

/** Tells whether the line is new. A hook that is installed twice logs twice, and the earlier time is kept. */
export function saveHookLine(store: Store, line: HookLine, stamp: number): boolean {
  const { changes } = store
    .statement(
      `insert into hook_lines values (@id, @skill, @route, @at, @session, @project, @prompt, @exact, 0, @stamp)
       on conflict (id) do update set at = excluded.at where excluded.at < at`,
    )
    .run({ ...line, exact: Number(line.exact), stamp });
  return changes > 0;
}

function joinById(store: Store, stamp: number): void {
  store
    .statement(
      `update hook_lines as line set joined = ${BY_ID}, stamp = ? where joined in (${ALONE}, ${BY_TIME}) and exact = 1 and (
         exists (select 1 from attempts where id = line.id and status <> 'pending')
         or (route = 'typed' and exists (
           select 1 from sightings join attempts on attempts.id = attempt
           where sightings.prompt = line.prompt and sightings.prompt <> '' and attempts.route = 'typed'
             and status <> 'pending'
             and (line.skill in (attempts.skill, called) or substr(line.skill, -length(called) - 1) = ':' || called))))`,
    )
    .run(stamp);
}

type LineRow = Omit<HookLine, 'exact'> & { readonly exact: number; readonly joined: number };
type KnownAttemptRow = Omit<KnownAttempt, 'names'> & { skill: string; called: string; route: string; prompt: string };

/** Decides afresh for every line near the given times, so that the outcome does not depend on what was read first. */
function joinNearTimes(store: Store, from: number, to: number, stamp: number): void {
  const around = (windows: number): number[] => [from - windows * JOIN_WINDOW_MS, to + windows * JOIN_WINDOW_MS];
  const rows = store
    .statement<LineRow>(
      `select * from hook_lines where joined in (${ALONE}, ${BY_TIME}) and exact in (0, 1) and at between ? and ?`,
    )
    .all(around(4));
  if (rows.length === 0) return;
  const lines = rows.map((row) => ({ ...row, exact: row.exact === 1 }));
  const attempts = store
    .statement<KnownAttemptRow>(
      `select id, skill, called, route, at, sightings.session, prompt from attempts join sightings on attempt = id
       where at between ? and ? and status <> 'pending' and route in ('typed', 'model') and agent = '${MAIN_AGENT}'`,
    )
    .all(around(5))
    .map((row) => ({ ...row, names: [row.skill, row.called] }));

  // Older transcripts have no prompt ids, so even a line that has one may need the time.
  const exact = lines.filter((line) => line.exact);
  const typedLines = exact.filter(({ route }) => route === 'typed');
  const typedWithoutIds = attempts.filter(({ route, prompt }) => route === 'typed' && prompt === '');
  const typed = matchHookLinesByTime(typedLines, typedWithoutIds);
  const standing = exact.filter((line) => !typed.has(line)).map((line) => ({ ...line, names: [line.skill] }));
  const withoutIds = lines.filter((line) => !line.exact);
  const loose = matchHookLinesByTime(withoutIds, [...attempts, ...standing]);

  const [earliest = 0, latest = 0] = around(2);
  const update = store.statement('update hook_lines set joined = ?, stamp = ? where id = ?');
  for (const line of lines) {
    const joined = typed.has(line) || loose.has(line) ? BY_TIME : ALONE;
    if (joined !== line.joined && line.at >= earliest && line.at <= latest) update.run(joined, stamp, line.id);
  }
}

/** Marks hook lines that duplicate another record of the same attempt. `times` are those of the newly stored records. */
export function joinHookLines(store: Store, times: readonly number[], stamp: number): void {
  if (times.length === 0) return;
  joinById(store, stamp);
  const sorted = times.toSorted((a, b) => a - b);
  joinNearTimes(store, sorted[0] ?? 0, sorted.at(-1) ?? 0, stamp);
}

export interface HookSilence {
  /** When a hook last logged anything. */
  readonly lastLineAt: number | null;
  /** Invocations in transcripts since then that a hook should have logged. */
  readonly missed: number;
}

/**
 * Counts from `since` if that is later than the last line, as the time of installing may be. A typed skill is logged
 * before its inline commands run, so its transcript can be much later than its line.
 */
export function measureHookSilence(store: Store, since: number = 0): HookSilence {
  return store
    .statement<HookSilence>(
      `with last as (select max(at) as at from hook_lines)
       select last.at as lastLineAt, (
         select count(*) from attempts where at > max(coalesce(last.at, 0) + 2000, ?) and status = 'loaded'
           and agent = '${MAIN_AGENT}'
           and route in ('typed', 'model') and (route = 'model' or id not in (
             select attempt from hook_lines join sightings using (prompt)
             where sightings.prompt <> '' and hook_lines.at > (select at from last) - ${JOIN_WINDOW_MS}))) as missed
       from last`,
    )
    .get(since) as HookSilence;
}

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
