import { truncateMiddle } from '../../core/base/strings.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { outcomeAt } from '../../core/domain/graded-run.ts';
import type { RealFailure, SkillPart } from '../../core/domain/optimization.ts';
import type { Suite } from '../../core/domain/suite.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import { gradeChecks } from '../../engine/grade/grade-checks.ts';
import { formatJudgeTranscript } from '../../engine/grade/judge-transcript.ts';
import { loadExecutionToGrade } from '../../engine/incidents/stored-incidents.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import { listUnmetGrades } from '../../engine/store/model-replies.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { buildOutcomeLayout, gradeHistoryChecks, outcomePosition } from '../assess/grade-history.ts';
import { type AssessmentTarget, loadTargetRuns } from '../assess/target.ts';
import { excerptAround } from './excerpt.ts';
import type { ByTask, TrialObservation } from './search/scores.ts';

export const MAX_LESSONS = { trials: 8, real: 4 };
export const MAX_RECORD_LENGTH = 4000;
const [MAX_CRITIQUES, MAX_QUOTE_LENGTH] = [4, 400];
/** How many of the latest failures are searched for ones that the reviser may see. */
const MAX_FAILURES_READ = 50;
/** Two requests count as the same when they share this fraction of their combined words. */
const SAME_REQUEST_OVERLAP = 0.6;

/** A run for the reviser to learn from. It is sent as JSON, so its keys are part of the prompt. */
export interface Lesson {
  readonly from: 'a trial' | 'real use';
  readonly request: string;
  /** Empty for a run that passed. Its record can still show wasted words or tool calls. */
  readonly faults: readonly string[];
  /** Why a real run's assertions were not met. A trial has that in its faults. */
  readonly critique?: readonly string[];
  readonly record?: string;
  readonly userSaidNext?: string;
}

export interface EvaluatedTrial extends TrialObservation {
  readonly lesson: Lesson;
}

type UnmetGrade = Pick<Grade, 'quote' | 'reason'>;

/** The judge's critique or a check's reason, with the quote that decided it. */
export function describeUnmet({ reason, quote }: UnmetGrade): string {
  return quote ? `${reason} Quote: ${truncateMiddle(quote, MAX_QUOTE_LENGTH)}` : reason;
}

/** The run around the quotes that decided these grades. */
export function shortTranscript(execution: Execution, unmet: readonly UnmetGrade[]): string {
  const quotes = unmet.flatMap(({ quote }) => quote ?? []).slice(0, MAX_CRITIQUES);
  return excerptAround(formatJudgeTranscript(execution, '##') ?? '', quotes, MAX_RECORD_LENGTH);
}

/** Tasks are often drafted from real requests. Showing the original run of a held-out task would leak that task. */
function resemblesAnyPrompt(prompts: readonly string[], request: string): boolean {
  const splitWords = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const own = splitWords(request);
  return prompts.map(splitWords).some((other) => {
    const shared = new Set(other.filter((word) => own.includes(word))).size;
    const containsPrompt = ` ${own.join(' ')} `.includes(` ${other.join(' ')} `);
    return containsPrompt || shared >= SAME_REQUEST_OVERLAP * new Set([...own, ...other]).size;
  });
}

/** Newest first. Only checks are graded, so this costs nothing. */
function listRealFailures(
  workspace: Workspace,
  target: AssessmentTarget,
  suite: Suite,
  part: SkillPart,
): RealFailure[] {
  const layout = buildOutcomeLayout(workspace, target.name, suite);
  const runs = loadTargetRuns(workspace, target);
  gradeHistoryChecks(workspace, layout, runs);
  if (part === 'description') {
    return listOwnInvocations(workspace.store, target).flatMap(({ id, route }) => {
      const run = runs.get(id);
      if (run && route === 'typed') return { execution: id, faults: ['The user called the skill by name.'] };
      const stopped = route === 'model' && run?.ended === 'interrupted';
      return stopped ? { execution: id, faults: ['The model loaded the skill, and the user stopped the run.'] } : [];
    });
  }
  return [...runs.values()].reverse().flatMap(({ id, marks }) => {
    const unmet = suite.assertions.filter(
      (assertion) => outcomeAt(marks, outcomePosition(layout, assertion.id)) === 'unmet',
    );
    return unmet.length === 0 ? [] : { execution: id, faults: unmet.map(({ text }) => `Not met: ${text}`) };
  });
}

/** The real failures to show to the reviser. None of them resembles a held-out prompt. */
export function chooseRealFailures(
  workspace: Workspace,
  target: AssessmentTarget,
  { suite, part, heldOut }: { readonly suite: Suite; readonly part: SkillPart; readonly heldOut: readonly string[] },
): RealFailure[] {
  const mayBeShown = ({ execution }: RealFailure): boolean => {
    const found = loadExecution(workspace.store, execution, { turns: suite.turns, now: workspace.now() });
    if (found === null || found.ended === 'running') return false;
    const followUps = found.steps.flatMap((step) => (step.kind === 'user' ? step.text : []));
    return ![found.request, found.next, ...followUps].some((text) => text && resemblesAnyPrompt(heldOut, text));
  };
  return listRealFailures(workspace, target, suite, part)
    .slice(0, MAX_FAILURES_READ)
    .filter(mayBeShown)
    .slice(0, MAX_LESSONS.real);
}

/** Skips runs that have been erased since they were chosen. */
export function realRunLessons(
  { store, now }: Workspace,
  failures: readonly RealFailure[],
  suite: Pick<Suite, 'turns' | 'assertions'>,
): Lesson[] {
  return failures.flatMap(({ execution: id, faults }): Lesson[] => {
    const execution = loadExecutionToGrade(store, id, suite, now());
    if (execution === null) return [];
    const failed = suite.assertions.filter(({ text }) => faults.includes(`Not met: ${text}`));
    const unmet = [
      ...(failed.some(({ check }) => check === null) ? listUnmetGrades(store, id) : []),
      ...gradeChecks(failed, [execution])
        .flat()
        .filter(({ outcome }) => outcome === 'unmet'),
    ].slice(0, MAX_CRITIQUES);
    const next = execution.next === null ? {} : { userSaidNext: truncateMiddle(execution.next, 500) };
    const request = truncateMiddle(execution.request, 1000);
    const critique = unmet.map(describeUnmet);
    return [{ from: 'real use', request, faults, critique, record: shortTranscript(execution, unmet), ...next }];
  });
}

/** The worst trial of each training task, worst first. */
export function trialLessons(training: ByTask<EvaluatedTrial>): Lesson[] {
  const worstFirst = (a: Lesson, b: Lesson): number => b.faults.length - a.faults.length;
  const byTask = [...training.values()].map((trials) => trials.map(({ lesson }) => lesson).sort(worstFirst));
  const worstOfEach = byTask.flatMap((lessons) => lessons.slice(0, 1));
  return worstOfEach.sort(worstFirst).slice(0, MAX_LESSONS.trials);
}
