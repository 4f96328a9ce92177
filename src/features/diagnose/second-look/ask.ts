import pLimit from 'p-limit';
import type { GradeOptions } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { saveSecondLook } from '../../../engine/store/second-looks.ts';
import type { Store } from '../../../engine/store/store.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { loadSecondLookInputs, type SecondLookInputs } from './inputs.ts';
import type { PlannedLook } from './plan.ts';
import { buildSecondLookQuestion } from './question.ts';
import { readSecondLook, type SecondLookAnswer } from './read-reply.ts';

const CONCURRENT_LOOKS = 4;

export interface SecondLookResult {
  /** How many runs the judge answered for. */
  readonly answered: number;
  /** How many findings were thrown away for lack of evidence. */
  readonly discarded: number;
  /** Why it stopped early. */
  readonly failure: string | null;
}

function saveReply(store: Store, inputs: SecondLookInputs, reply: unknown): SecondLookAnswer | null {
  const answer = readSecondLook(inputs, reply);
  // A run whose findings were all thrown away has not been shown to be clean.
  const isUsable = answer !== null && (answer.incidents.length > 0 || answer.discarded === 0);
  saveSecondLook(store, inputs.execution.id, inputs.key, isUsable ? answer.incidents : null);
  return answer;
}

/** Adds the second look to the calls that grade past runs. */
export function addSecondLookToGrading(
  workspace: Pick<Workspace, 'store' | 'now'>,
  judge: Model,
): GradeOptions['extraQuestion'] {
  return (graded) => {
    const inputs = loadSecondLookInputs(workspace, judge.name, graded.id);
    if (inputs === null || inputs.state !== null) return null;
    return {
      ...buildSecondLookQuestion(inputs, graded),
      receive: (reply) => saveReply(workspace.store, inputs, reply),
    };
  };
}

/**
 * Makes a call for each run, in order, and stores what it finds. It stops at the first failure, so that a judge command
 * that cannot answer this question is paid once, and can still be used for grading.
 */
export async function takeSecondLooks(
  store: Store,
  judge: Model,
  planned: readonly PlannedLook[],
  canAfford: (estimateUsd: number) => boolean = () => true,
): Promise<SecondLookResult> {
  const result: { -readonly [Key in keyof SecondLookResult]: SecondLookResult[Key] } = {
    answered: 0,
    discarded: 0,
    failure: null,
  };
  const limit = pLimit(1);
  await limit.map(planned, async ({ inputs, request, estimateUsd }) => {
    if (result.failure !== null || !canAfford(estimateUsd)) return;
    const reply = await judge.ask(request);
    if (!reply.ok) {
      if (reply.failure.kind === 'unreadable') saveSecondLook(store, inputs.execution.id, inputs.key, null);
      result.failure ??= reply.failure.message;
      return;
    }
    const answer = saveReply(store, inputs, reply.value);
    if (answer === null) {
      result.failure ??= `The reply of ${judge.name} has no "secondLook" with "findings" and "trouble". It must follow the schema that it is given.`;
      return;
    }
    result.answered++;
    result.discarded += answer.discarded;
    limit.concurrency = CONCURRENT_LOOKS;
  });
  return result;
}
