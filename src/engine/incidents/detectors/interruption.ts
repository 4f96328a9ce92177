import type { Detector } from '../detector.ts';
import { findWordsAfter, isComplaint } from '../user-words.ts';

/** The user pressed Esc. People do that to add something too, so it is trouble only if their next words say so. */
export const findInterruptions: Detector = ({ execution }) =>
  execution.steps.flatMap((step, index) => {
    if (step.kind !== 'event' || step.event !== 'interrupt' || step.agent !== undefined) return [];
    const words = findWordsAfter(execution, index);
    const trouble = isComplaint(execution, words);
    return { kind: 'interrupted', step: index, quote: words?.text ?? '', byUser: words !== null, trouble };
  });
