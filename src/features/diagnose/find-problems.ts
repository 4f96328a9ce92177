import { digest } from '../../core/base/digest.ts';
import { type Problem, type ProblemEvidence, weighProblem } from '../../core/domain/problem.ts';
import type { SkillIdentity } from '../../engine/catalog/identity/types.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { countFixAsEdit, findAppliedFix } from './applied-fixes.ts';
import { describeProblem } from './describe-problem.ts';
import { findFixes } from './find-fixes.ts';
import {
  type CauseGroup,
  type DiagnosedRun,
  groupIncidents,
  isOnlyJudged,
  lastOccurrence,
  type Occurrence,
} from './group-incidents.ts';
import { locateCause } from './locate-cause.ts';
import { openSkillTexts } from './skill-texts.ts';
import { trackProblem } from './track-problem.ts';
import { addUnmetRequirements } from './unmet-requirements.ts';

const MAX_EVIDENCE = 5;
const STATUS_ORDER = ['open', 'edited', 'gone'];
/** Work done twice counts against the text only when this share of its runs show it. */
const HABIT_SHARE = 0.5;

export function toEvidence({ run, incident }: Pick<Occurrence, 'run' | 'incident'>): ProblemEvidence {
  const { step, subject, quote, byUser, opinion } = incident;
  return { execution: run.id, at: run.at, step, subject, quote, byUser, ...(opinion && { opinion }) };
}

/** One occurrence for each run, newest first: the first in which the user says why, or else the first. */
function pickOnePerRun(group: CauseGroup): Occurrence[] {
  const hasWords = ({ incident }: Occurrence): boolean => incident.byUser && incident.quote !== '';
  const picked = new Map<number, Occurrence>();
  for (const occurrence of group) {
    const earlier = picked.get(occurrence.position);
    if (!earlier || (!hasWords(earlier) && hasWords(occurrence))) picked.set(occurrence.position, occurrence);
  }
  return [...picked.values()].reverse();
}

function byUrgency(a: Problem, b: Problem): number {
  return (
    STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
    weighProblem(b) - weighProblem(a) ||
    b.executions.length - a.executions.length ||
    b.lastAt - a.lastAt
  );
}

/** A skill's problems, from its stored runs, oldest first. */
export function findProblems(
  { store, now }: Pick<Workspace, 'store' | 'now'>,
  target: SkillIdentity,
  storedRuns: readonly DiagnosedRun[],
): Problem[] {
  const texts = openSkillTexts(
    store,
    target,
    storedRuns.findLast(({ revision }) => revision !== null)?.revision ?? null,
  );
  const runs = addUnmetRequirements({ store, now }, target.name, texts, storedRuns);
  const problems = groupIncidents(runs).flatMap((group): Problem[] => {
    // A rule knows the exact command or name, which a judge's incident lacks.
    const { run, incident } = group.findLast((each) => !each.incident.judged) ?? lastOccurrence(group);
    const id = digest(target.name, group[0].incident.cause).slice(0, 8);
    const { fixedAt, fixTest } = findAppliedFix(store, target.skill, { id, kind: incident.kind });
    const cause = countFixAsEdit(locateCause(texts, group), fixedAt, lastOccurrence(group).run.at);
    const progress = trackProblem(runs, group, cause);
    const perRun = pickOnePerRun(group);
    if (incident.kind === 'redone' && perRun.length < HABIT_SHARE * progress.of) return [];

    const trouble = group.some((each) => each.incident.trouble);
    const steps = loadExecution(store, run.id, { turns: 'auto', now: now() })?.steps ?? [];
    const fixes = findFixes(runs, group, cause, steps);
    const subjects = [...new Set(group.flatMap((each) => each.incident.subject ?? []))];
    return [
      {
        ...{ id, subjects, fixedAt, fixTest },
        kind: incident.kind,
        ...describeProblem({
          incident,
          step: steps[incident.step],
          subjects,
          advice: group.findLast((each) => each.incident.opinion?.advice)?.incident.opinion?.advice ?? null,
          fixes,
          inPlugin: target.kind === 'plugin',
        }),
        executions: perRun.map((each) => each.run.id),
        ...{ firstAt: group[0].run.at, lastAt: lastOccurrence(group).run.at },
        ...{ file: cause.places[0]?.file ?? null, line: cause.places[0]?.line ?? null, places: cause.places },
        ...progress,
        // A requirement is looked for in the latest runs only.
        ...(incident.kind === 'skipped' && !trouble && { of: perRun.length }),
        ...{ edited: cause.edited, trouble },
        certain: group.some((each) => each.incident.certain),
        ...(isOnlyJudged(group) && { judged: true }),
        evidence: perRun.slice(0, MAX_EVIDENCE).map(toEvidence),
        fixes,
      },
    ];
  });
  return problems.sort(byUrgency);
}
