import { isDeepStrictEqual } from 'node:util';
import { isCorrection } from '../../../core/domain/correction.ts';
import type { Call } from '../calls.ts';
import type { Detector, ReceivedSkill } from '../detector.ts';
import { isGlue, nameCommand } from '../shell/command-roles.ts';
import { findInstruction, type Instruction } from '../skill-text/find-instruction.ts';
import { splitPath } from '../skill-text/mentions.ts';
import { findWordsAfter, isChangeOfMind, isComplaint } from '../user-words.ts';

/** Shorter messages say "go on", and those that start with a slash start something else. */
const MIN_REASON_BYTES = 25;

const changesFile = ({ kind }: Call): boolean => kind === 'edit' || kind === 'write';

function nameCall(call: Call): string {
  const command = call.commands().findLast((each) => !isGlue(each));
  return changesFile(call) ? 'edit' : command ? nameCommand(command) : (call.kind ?? call.step.name);
}

/** The line that asks for the refused call. An edit is mostly refused for its content, so the reason must name the folder. */
function findRefusedInstruction(skill: ReceivedSkill, call: Call, reason: string): Instruction | null {
  const place = call.step.handedTo === undefined ? findInstruction(skill, call) : null;
  if (place === null) return null;
  const isAboutIt = changesFile(call)
    ? splitPath(place.subject.replace(/[^/]*$/, '')).some((part) => reason.includes(part))
    : place.exact;
  return isAboutIt ? place : null;
}

/** The user refused a call. The reason is what they typed at the prompt, or else their next message. */
export const findRefusals: Detector = ({ execution, skill, calls }) =>
  calls.flatMap((call, position) => {
    const { blocked } = call.step;
    if (blocked?.by !== 'user') return [];
    const earlier = calls[position - 1];
    const isSameRefusal = earlier?.index === call.index - 1 && earlier.step.blocked?.by === 'user';
    if (isSameRefusal && (blocked.reason === '' || blocked.reason === earlier.step.blocked?.reason)) return [];

    const words = blocked.reason === '' ? findWordsAfter(execution, call.index) : null;
    const quote = words?.text ?? blocked.reason;
    // Declining a plan or a question is how one asks to discuss it.
    if ((call.kind === 'question' || call.kind === 'plan') && !isCorrection(quote)) return [];
    // In any words, a message after which the very same call goes through said to go on.
    const again = calls[position + 1]?.step;
    const isLetThrough = again?.failed === false && isDeepStrictEqual(again.input, call.step.input);
    const redirectsEdit =
      changesFile(call) && !isLetThrough && Buffer.byteLength(quote) >= MIN_REASON_BYTES && !quote.startsWith('/');
    const isExplained = blocked.reason !== '' || redirectsEdit || isComplaint(execution, words);
    const place = findRefusedInstruction(skill, call, quote);
    return {
      kind: 'rejected',
      step: call.index,
      quote,
      byUser: quote !== '',
      subject: call.target || call.step.name,
      trouble: isExplained && !isChangeOfMind(quote),
      key: place?.subject ?? nameCall(call),
      place,
    };
  });
