import { groupBy, type NonEmptyList } from '../../core/base/maps.ts';
import type { RunEnding } from '../../core/domain/execution.ts';
import type { Incident, IncidentKind } from '../../core/domain/incident.ts';

/** A cause that one run does not prove must come back within this many runs. Twice in hundreds is chance. */
const REPEAT_WITHIN_RUNS = 20;
/** A command of the text that fails this often in one run needs no second run. */
const FAILURES_IN_ONE_RUN = 3;
/** Kinds that do little harm in one run, and are worth an edit when they recur. */
const WASTEFUL_KINDS: readonly IncidentKind[] = ['redone', 'skipped'];

/** A stored run with what was found in it. */
export interface DiagnosedRun {
  readonly id: string;
  readonly at: number;
  readonly revision: string | null;
  readonly ended: RunEnding;
  readonly incidents: readonly Incident[];
  readonly secondLook?: true;
}

export interface Occurrence {
  readonly run: DiagnosedRun;
  /** The run's place among the skill's runs, oldest first. */
  readonly position: number;
  readonly incident: Incident;
}

/** The incidents of one cause, oldest first. */
export type CauseGroup = NonEmptyList<Occurrence>;

/** A run that stopped early may never have reached the cause. */
export function ranItsCourse({ ended }: DiagnosedRun): boolean {
  return ended === 'completed' || ended === 'unfinished';
}

export function listPositions(group: readonly Occurrence[]): number[] {
  return [...new Set(group.map(({ position }) => position))];
}

export function lastOccurrence(group: CauseGroup): Occurrence {
  return group.at(-1) ?? group[0];
}

export function isOnlyJudged(group: CauseGroup): boolean {
  return group.every(({ incident }) => incident.judged);
}

function isEstablished(group: CauseGroup): boolean {
  // A model may slip once, but a line that is at fault is there for every run.
  if (group.some(({ incident }) => incident.opinion?.fault === 'text' && incident.source !== null)) return true;
  if (group.some(({ incident }) => incident.certain && incident.trouble)) return true;
  const failures = group.filter(({ incident }) => incident.kind === 'command-failed' && !incident.guessed);
  if (failures.length >= FAILURES_IN_ONE_RUN && listPositions(group).length === 1) return true;
  const positions = listPositions(group);
  return positions.slice(1).some((position, index) => position - (positions[index] ?? 0) <= REPEAT_WITHIN_RUNS);
}

/** Groups that one edit would fix share a key: two errors from one line, or several wrong names in the same runs. */
function mergeKey(group: CauseGroup): string {
  const { kind, cause, source, guessed, judged } = lastOccurrence(group).incident;
  if (kind === 'missing' && !judged) return `${cause.split(':', 2)} ${listPositions(group)}`;
  return source === null || guessed || kind === 'skipped' ? cause : `${kind} ${source.file} ${source.line}`;
}

/** The causes that these runs establish. `runs` are oldest first. */
export function groupIncidents(runs: readonly DiagnosedRun[]): CauseGroup[] {
  const occurrences = runs.flatMap((run, position) =>
    run.incidents
      .filter(({ own, trouble, kind }) => own && (trouble || WASTEFUL_KINDS.includes(kind)))
      .map((incident) => ({ run, position, incident })),
  );
  const byCause = groupBy(occurrences, ({ incident }) => incident.cause);
  return [...groupBy(byCause.values(), mergeKey).values()]
    .map(
      (groups) =>
        groups.flat().sort((a, b) => a.position - b.position || a.incident.step - b.incident.step) as CauseGroup,
    )
    .filter(isEstablished);
}
