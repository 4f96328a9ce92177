import { isCorrection, readOpening } from '../../../core/domain/correction.ts';
import type { Step } from '../../../core/domain/execution.ts';
import type { Detector } from '../detector.ts';
import { findWordsAfter, isAdmitted, isObjection } from '../user-words.ts';

/** It may be about code that the skill never touched, as after a commit. */
const STILL_BROKEN = /\bstill (doesn'?t work|does not work|not working|broken|failing|fails)\b/;

/** After a question, these are the plain way to say no. */
const PLAIN_NO = /^(違う|違います|ちがう|ちがいます|不对)/;

function stopsRun(step: Step): boolean {
  if (step.kind === 'tool') return step.blocked?.by === 'user' && step.blocked.reason === '';
  return step.kind === 'event' && step.event === 'interrupt' && step.agent === undefined;
}

/** The user said that the work was wrong: while it went on, in a later turn, or straight afterwards. */
export const findCorrections: Detector = ({ execution, calls }) => {
  const { steps, next } = execution;
  // Words that explain a refusal or Esc are quoted there.
  const reasons = new Set(
    steps.flatMap((step, index) => (stopsRun(step) && findWordsAfter(execution, index)?.index) || []),
  );
  const hasEdited = calls.some(({ kind, step }) => (kind === 'edit' || kind === 'write') && !step.failed);
  const corrects = (text: string, index: number): boolean => {
    const before = steps[index - 1];
    const isAnswer = before?.kind === 'say' && /([?？]|か。)[\s*]*$/.test(before.text.slice(-20));
    const words = readOpening(text).replace(isAnswer ? PLAIN_NO : '', '');
    return isCorrection(hasEdited ? words : words.replace(STILL_BROKEN, ''));
  };
  const inRun = steps.flatMap((step, index) => {
    if (step.kind !== 'user' || step.agent !== undefined) return [];
    const objects = step.midRun ? isObjection(step.text) : corrects(step.text, index);
    return objects || isAdmitted(execution, index) ? { index, text: step.text } : [];
  });
  // Models also apologize for earlier work, so that counts only after a run that changed files itself.
  const isAdmittedAfter = hasEdited && isAdmitted(execution, steps.length);
  const after =
    next !== null && (isAdmittedAfter || corrects(next, steps.length)) ? [{ index: steps.length, text: next }] : [];
  return [...inRun, ...after].flatMap(({ index, text }) =>
    reasons.has(index) ? [] : { kind: 'corrected', step: index, quote: text, byUser: true },
  );
};
