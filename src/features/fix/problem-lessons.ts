import { asRecord } from '../../core/base/json.ts';
import type { Execution, RunStep } from '../../core/domain/execution.ts';
import type { Problem, ProblemEvidence } from '../../core/domain/problem.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { editableText, type SkillDraft } from '../optimize/edits.ts';
import { excerptAround } from '../optimize/excerpt.ts';
import { listFaultyLines, loadLastGoodBody } from './edits-without-model.ts';
import { findFaultyHunks } from './revert-faulty-lines.ts';
import { toDraftPath } from './skill-to-fix.ts';

/** The user's words differ each time. A failure's output does not. */
const MAX_RUNS = { byUser: 3, other: 2 };
/** What a run did next often shows the fix. */
const STEPS = { before: 2, after: 4 };
/** In characters: for the step that shows the problem, and for each part of any other. */
const MAX_LENGTH = { own: 1200, other: 350 };
const MAX_INPUT_VALUES = 6;
const SCALES = [1, 0.6, 0.35, 0.15];

function describeStep(step: RunStep, quote: string, limit: number): object {
  const cut = (text: string): string => excerptAround(text, [quote], limit);
  if (step.kind !== 'tool') return { [step.kind === 'say' ? 'assistant' : step.kind]: cut(step.text) };
  // All values are shown: what made a second try work is often an option beside the command.
  const values = Object.entries(asRecord(step.input)).slice(0, MAX_INPUT_VALUES);
  const input = Object.fromEntries(
    values.map(([key, value]) => [key, cut(typeof value === 'string' ? value : JSON.stringify(value))]),
  );
  if (step.blocked?.by === 'user') return { tool: step.name, input, refusedByUser: cut(step.blocked.reason) };
  return { tool: step.name, input, [step.failed ? 'failed' : 'result']: cut(step.output) };
}

function describeRun(
  execution: Execution,
  { step: at, quote, byUser, opinion }: ProblemEvidence,
  scale: number,
): object {
  const [own, other] = [Math.round(MAX_LENGTH.own * scale), Math.round(MAX_LENGTH.other * scale)];
  const describe = (from: number, to: number, limit: number): object[] =>
    execution.steps.slice(Math.max(0, from), to).map((step) => describeStep(step, quote, limit));
  return {
    request: excerptAround(execution.request, [], other),
    // What the user objected to is in the steps before their words.
    stepsBefore: describe(at - STEPS.before, at, byUser ? 2 * other : other),
    stepThatShowsIt: describe(at, at + 1, own)[0],
    ...(byUser && { userSaid: excerptAround(quote, [], MAX_LENGTH.own) }),
    ...(opinion && { judgeFound: opinion }),
    stepsAfter: describe(at + 1, at + 1 + STEPS.after, other),
  };
}

/** The steps are cut shorter until the runs fit in `room` characters, as far as they can be. */
function describeRuns({ store, now }: Workspace, shown: readonly ProblemEvidence[], room: number): object[] {
  const runs = shown.flatMap((evidence) => {
    const execution = loadExecution(store, evidence.execution, { turns: 'auto', now: now() });
    return execution ? { execution, evidence } : [];
  });
  const tries = SCALES.map((scale) => runs.map(({ execution, evidence }) => describeRun(execution, evidence, scale)));
  return tries.find((each) => JSON.stringify(each).length <= room) ?? tries.at(-1) ?? [];
}

/**
 * A problem with what its runs show. It is sent as JSON, so its keys are part of the prompt. A later run without the
 * problem changes nothing here, so that `--apply` finds the reply that the user has read.
 */
export function describeProblemToReviser(
  workspace: Workspace,
  target: IndexedSkill,
  draft: SkillDraft,
  problem: Problem,
  room: number,
): object {
  const { id, title, executions, places, evidence, fixes, fixedAt } = problem;
  const cut = (text: string): string => excerptAround(text, problem.subjects, MAX_LENGTH.own);
  const spoken = evidence.filter(({ byUser, quote }) => byUser && quote !== '');
  const shown = spoken.length > 0 ? spoken.slice(0, MAX_RUNS.byUser) : evidence.slice(0, MAX_RUNS.other);
  const good = loadLastGoodBody(workspace, target, problem);
  const hunks = good ? findFaultyHunks(good, editableText(draft.text, 'body'), listFaultyLines(problem)) : [];
  const worked = fixes.find((fix) => fix.kind === 'command')?.worked;
  return {
    ...{ id, what: title, runsThatShowIt: executions.length, usualAdvice: problem.action },
    causedBy: places.map((place) => ({ file: toDraftPath(target.skill, place) ?? '', line: cut(place.text ?? '') })),
    ...(hunks.length > 0 && { textBeforeItBegan: hunks.map(({ earlier }) => cut(earlier.join('\n'))) }),
    ...(worked && { commandThatThenWorked: cut(worked) }),
    ...(fixedAt !== null && { note: 'An earlier edit for this problem is in the text, and did not stop it.' }),
    runs: describeRuns(workspace, shown, room),
  };
}
