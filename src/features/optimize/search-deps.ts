import { truncateMiddle } from '../../core/base/strings.ts';
import { errorMessage } from '../../core/base/user-error.ts';
import type { ModelFailure } from '../../core/domain/model-call.ts';
import type { StopReason } from '../../core/domain/trial.ts';
import { openReplyCache } from '../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { prepareReview } from '../author/review/review.ts';
import { openBodyEvaluator } from './body-evaluator.ts';
import { openDescriptionEvaluator } from './description-evaluator.ts';
import { applyVariant, editableText } from './edits.ts';
import { isFresh, type OptimizationJob, type OptimizerDeps, type VariantEvaluator } from './job.ts';
import type { EvaluatedTrial } from './lessons.ts';
import { MAX_RECORD_LENGTH, realRunLessons, trialLessons } from './lessons.ts';
import type { RevisionRequest } from './reviser.ts';
import type { SearchDeps } from './search/deps.ts';

/** Opens the evaluator for a part of a skill. */
export const OPEN_EVALUATOR = { body: openBodyEvaluator, description: openDescriptionEvaluator };

/** The request to revise a text, without lessons or earlier attempts. */
export function baseRevisionRequest({ optimization, inputs }: OptimizationJob, text: string): RevisionRequest {
  const { part, settings } = optimization;
  const files = inputs.contender.files.map(({ path }) => path).join(', ');
  const context = part === 'body' ? `Files beside it: ${files || 'none'}` : editableText(text, 'body');
  const defaults = { lessons: [], tried: [], variants: settings.variants };
  return { ...defaults, part, text: editableText(text, part), context: truncateMiddle(context, MAX_RECORD_LENGTH) };
}

function toStopReason(who: string, { kind, message }: ModelFailure): StopReason {
  return { kind: kind === 'unreadable' ? 'unavailable' : kind, message: `The ${who} stopped. ${message}` };
}

/** Connects the search to real trials, the reviser and the review's critical questions. */
export function createSearchDeps(
  workspace: Workspace,
  job: OptimizationJob,
  evaluator: VariantEvaluator,
  deps: OptimizerDeps,
): SearchDeps<EvaluatedTrial> {
  const { optimization, inputs } = job;
  const { id, skill, folder, part, settings, learnedFrom } = optimization;
  const real = realRunLessons(workspace, learnedFrom, inputs.turns);
  const replies = settings.judging.judge === 'none' ? null : openReplyCache(workspace, deps.judge, skill);
  const failedCriticalQuestions = async (text: string): Promise<string[]> => {
    const review = await prepareReview(replies, { name: skill, folder, text }, { criticalOnly: true });
    const { answers } = await review.finish();
    // A question with no answer must not let a variant through.
    const unanswered = answers.find(({ answer }) => answer === 'unanswered');
    const message = `It gave no answer to the critical question "${unanswered?.id}". ${unanswered?.reason}`;
    if (unanswered) evaluator.stop(toStopReason('judge', deps.judge.stopped() ?? { kind: 'outage', message }));
    return answers.flatMap((each) => (each.answer === 'no' ? each.id : []));
  };
  return {
    stopped: evaluator.stopped,
    observe: (trial) =>
      evaluator.observe(trial).catch((error) => {
        // For example a full disk. Stop instead of throwing, so that running trials finish and are cleaned up.
        evaluator.stop({ kind: 'unavailable', message: `A trial could not be stored. ${errorMessage(error)}` });
        return null;
      }),
    async propose({ parent, training, tried }) {
      const lessons = [...trialLessons(training), ...real];
      const request = { ...baseRevisionRequest(job, parent), lessons, tried };
      const answer = await deps.reviser.revise(request, isFresh(optimization) ? id : '');
      if (!('kind' in answer))
        return answer.slice(0, settings.variants).map((variant) => applyVariant(parent, part, variant));
      evaluator.stop(toStopReason('reviser', answer));
      return [];
    },
    async newlyFailing(parent, variant) {
      const failing = await failedCriticalQuestions(variant);
      const earlier = failing.length === 0 ? [] : await failedCriticalQuestions(parent);
      return failing.filter((question) => !earlier.includes(question));
    },
  };
}
