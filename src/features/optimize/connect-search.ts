import { truncateMiddle } from '../../core/base/strings.ts';
import { errorMessage } from '../../core/base/user-error.ts';
import type { ModelFailure } from '../../core/domain/model-call.ts';
import type { StopReason } from '../../core/domain/trial.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { openReplyCache } from '../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { prepareReview } from '../author/review/review.ts';
import { openBodyEvaluator } from './body-evaluator.ts';
import { openDescriptionEvaluator } from './description-evaluator.ts';
import { editableText, readWhenToUse, WHEN_TO_USE_FIELD } from './edits.ts';
import { isFresh, type OptimizationJob, type OptimizerDeps, type VariantEvaluator } from './job.ts';
import type { EvaluatedTrial } from './lessons.ts';
import { MAX_RECORD_LENGTH, realRunLessons, trialLessons } from './lessons.ts';
import { describeSuite, type RevisionRequest } from './reviser.ts';
import type { SearchDeps } from './search/deps.ts';
import { applyVariant, readEditableFiles, toDraftContender, unpackDraft } from './variants.ts';

/** Opens the evaluator for a part of a skill. */
export const OPEN_EVALUATOR = { body: openBodyEvaluator, description: openDescriptionEvaluator };

/** The request to revise a text, without lessons or earlier attempts. */
export function baseRevisionRequest({ optimization, inputs }: OptimizationJob, parent: string): RevisionRequest {
  const { part, settings, folder } = optimization;
  const draft = unpackDraft(parent);
  const common = { part, text: editableText(draft.text, part), lessons: [], tried: [], variants: settings.variants };
  if (part === 'description') {
    const files = [{ file: WHEN_TO_USE_FIELD, text: readWhenToUse(draft.text) }];
    return {
      ...common,
      files,
      suite: [],
      context: truncateMiddle(editableText(draft.text, 'body'), MAX_RECORD_LENGTH),
    };
  }
  const names = toDraftContender(inputs.contender, draft).files.map(({ path }) => path);
  const editable = folder === null ? {} : { ...readEditableFiles(inputs.contender.files), ...draft.files };
  const context =
    folder === null ? 'It has no folder, so no file can be added.' : `Files beside it: ${names.join(', ') || 'none'}`;
  return {
    ...common,
    files: Object.entries(editable).flatMap(([file, text]) => (names.includes(file) ? { file, text } : [])),
    suite: describeSuite(inputs.assertions),
    context: truncateMiddle(context, MAX_RECORD_LENGTH),
  };
}

function toStopReason(who: string, { kind, message }: ModelFailure): StopReason {
  return { kind: kind === 'unreadable' ? 'unavailable' : kind, message: `The ${who} stopped. ${message}` };
}

/** Connects the search to real trials, the reviser and the review's critical questions. */
export async function createSearchDeps(
  workspace: Workspace,
  job: OptimizationJob,
  evaluator: VariantEvaluator,
  deps: OptimizerDeps,
): Promise<SearchDeps<EvaluatedTrial>> {
  const { optimization, inputs } = job;
  const { id, skill, folder, part, settings, learnedFrom } = optimization;
  const real = realRunLessons(workspace, learnedFrom, inputs);
  const base = { part, original: inputs.contender, hasFolder: folder !== null, redact: await loadRedactor() };
  const replies = settings.judging.judge === 'none' ? null : openReplyCache(workspace, deps.judge, skill);
  const failedCriticalQuestions = async (packed: string): Promise<string[]> => {
    const { text, files: changedFiles } = unpackDraft(packed);
    const review = await prepareReview(replies, { name: skill, folder, text, changedFiles }, { criticalOnly: true });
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
        return answer.slice(0, settings.variants).map((variant) => applyVariant(parent, variant, base));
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
