import { messageOf } from '../../core/base/user-error.ts';
import { shortened } from '../../core/base/wording.ts';
import type { ModelFailure } from '../../core/domain/model.ts';
import type { Stop } from '../../core/domain/trial.ts';
import { keepReplies } from '../../engine/llm/replies.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { prepareReview } from '../author/review/review.ts';
import { bodyRig } from './body-rig.ts';
import { descriptionRig } from './description-rig.ts';
import { editableText, propose } from './edits.ts';
import { LONGEST_RECORD, realLessons, trialLessons } from './lessons.ts';
import type { Commission } from './reviser.ts';
import { isFresh, type Means, type Rig, type Seen, type Undertaking } from './rig.ts';
import type { Lab } from './search/lab.ts';

export function openRig(workspace: Workspace, undertaking: Undertaking, means: Means): Promise<Rig> {
  return (undertaking.optimization.part === 'body' ? bodyRig : descriptionRig)(workspace, undertaking, means);
}

/** The request to revise a text, without lessons or earlier attempts. */
export function commissionFor({ optimization, material }: Undertaking, text: string): Commission {
  const { part, settings } = optimization;
  const files = material.contender.files.map(({ path }) => path).join(', ');
  const context = part === 'body' ? `Files beside it: ${files || 'none'}` : editableText(text, 'body');
  const defaults = { lessons: [], tried: [], variants: settings.variants };
  return { ...defaults, part, text: editableText(text, part), context: shortened(context, LONGEST_RECORD) };
}

function stopOf(who: string, { kind, message }: ModelFailure): Stop {
  return { kind: kind === 'unreadable' ? 'unavailable' : kind, message: `The ${who} stopped. ${message}` };
}

/** Connects the search to real trials, the reviser and the review's critical questions. */
export function labOn(workspace: Workspace, undertaking: Undertaking, rig: Rig, means: Means): Lab<Seen> {
  const { optimization, material } = undertaking;
  const { id, skill, folder, part, settings, learnedFrom } = optimization;
  const real = realLessons(workspace, learnedFrom, material.turns);
  const replies = settings.judging.judge === 'none' ? null : keepReplies(workspace, means.judge, skill);
  const failedCriticalQuestions = async (text: string): Promise<string[]> => {
    const review = await prepareReview(replies, { name: skill, folder, text }, { criticalOnly: true });
    const { answers } = await review.finish();
    // A question with no answer must not let a variant through.
    const unanswered = answers.find(({ answer }) => answer === 'unanswered');
    const message = `It gave no answer to the critical question "${unanswered?.id}". ${unanswered?.reason}`;
    if (unanswered) rig.stop(stopOf('judge', means.judge.stopped() ?? { kind: 'outage', message }));
    return answers.flatMap((each) => (each.answer === 'no' ? each.id : []));
  };
  return {
    stopped: rig.stopped,
    observe: (probe) =>
      rig.observe(probe).catch((error) => {
        // For example a full disk. Stop instead of throwing, so that running trials finish and are cleaned up.
        rig.stop({ kind: 'unavailable', message: `A trial could not be stored. ${messageOf(error)}` });
        return null;
      }),
    async propose({ parent, training, tried }) {
      const lessons = [...trialLessons(training), ...real];
      const commission = { ...commissionFor(undertaking, parent), lessons, tried };
      const answer = await means.reviser.revise(commission, isFresh(optimization) ? id : '');
      if (!('kind' in answer))
        return answer.slice(0, settings.variants).map((variant) => propose(parent, part, variant));
      rig.stop(stopOf('reviser', answer));
      return [];
    },
    async newlyFailing(parent, variant) {
      const failing = await failedCriticalQuestions(variant);
      const earlier = failing.length === 0 ? [] : await failedCriticalQuestions(parent);
      return failing.filter((question) => !earlier.includes(question));
    },
  };
}
