import { findTool, readMainInput } from '../../agents/registry/tools.ts';
import type { RunStep } from '../../core/domain/execution.ts';
import type { ProblemFix } from '../../core/domain/problem.ts';
import { type CauseGroup, type DiagnosedRun, isOnlyJudged, lastOccurrence } from './group-incidents.ts';
import type { LocatedCause } from './locate-cause.ts';

/** How far after a failed command its correction is looked for, and how much of their words the two must share. */
const RETRY_STEPS = 8;
const MIN_SHARED_WORDS = 0.6;
/** One run without trouble says little about a revision. */
const MIN_GOOD_RUNS = 2;

function findRenames(group: CauseGroup): ProblemFix[] {
  const names = new Map<string, string>();
  for (const { subject, suggestion, certain } of group.map(({ incident }) => incident)) {
    if (certain && subject !== null && suggestion !== undefined) names.set(subject, suggestion);
  }
  return names.size > 0 ? [{ kind: 'rename', names: [...names].map(([from, to]) => ({ from, to })) }] : [];
}

function findLastGoodRevision(runs: readonly DiagnosedRun[], group: CauseGroup, cause: LocatedCause): ProblemFix[] {
  if (cause.places.length === 0 || cause.edited) return [];
  const earlier = runs.slice(0, group[0].position).filter((run) => run.revision !== null && !cause.hadCause(run));
  const revision = earlier.at(-1)?.revision;
  const itsRuns = earlier.filter((run) => run.revision === revision);
  const { kind } = group[0].incident;
  const isGood = itsRuns.every(({ incidents }) => !incidents.some((each) => each.own && each.kind === kind));
  return revision && isGood && itsRuns.length >= MIN_GOOD_RUNS ? [{ kind: 'restore', revision }] : [];
}

function readCommand(step: RunStep | undefined): string | null {
  return step?.kind === 'tool' && findTool(step.name)?.kind === 'shell' ? readMainInput(step) : null;
}

function measureWordOverlap(a: string, b: string): number {
  const [first, second] = [new Set(a.match(/[\p{L}\d_]+/gu)), new Set(b.match(/[\p{L}\d_]+/gu))];
  return [...first].filter((word) => second.has(word)).length / Math.max(1, first.size, second.size);
}

function findWorkingCommand(group: CauseGroup, steps: readonly RunStep[]): ProblemFix[] {
  const { run, incident } = lastOccurrence(group);
  const failed = readCommand(steps[incident.step]);
  // Where the command's form was not at fault, a like one that works proves nothing.
  if (failed === null || incident.kind !== 'command-failed' || !(incident.certain || incident.guessed)) return [];
  for (let index = incident.step + 1; index <= incident.step + RETRY_STEPS; index++) {
    const [step, worked] = [steps[index], readCommand(steps[index])];
    if (worked === null || step?.kind !== 'tool' || step.failed || worked === failed) continue;
    if (run.incidents.some((other) => other.step === index && other.kind !== 'redone')) continue;
    if (measureWordOverlap(failed, worked) >= MIN_SHARED_WORDS)
      return [{ kind: 'command', failed, worked, execution: run.id }];
  }
  return [];
}

/** `steps` are those of the last run that showed the cause. */
export function findFixes(
  runs: readonly DiagnosedRun[],
  group: CauseGroup,
  cause: LocatedCause,
  steps: readonly RunStep[],
): ProblemFix[] {
  // An earlier text is not shown to be free of what only a judge can see, unless a judge read its runs.
  const hasUnreadRuns = isOnlyJudged(group) && !runs.every(({ secondLook }) => secondLook);
  const restore = hasUnreadRuns ? [] : findLastGoodRevision(runs, group, cause);
  return [...findRenames(group), ...restore, ...findWorkingCommand(group, steps)];
}
