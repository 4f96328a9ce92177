import { listOutputLines } from '../calls.ts';
import type { Detector } from '../detector.ts';
import { findInstruction } from '../skill-text/find-instruction.ts';
import { searchSkills } from '../skill-text/mentions.ts';

/** A rule, a hook or the client blocked what the skill asks for. Blocking anything else is their job. */
export const findBlockedCalls: Detector = ({ skill, calls }) =>
  calls.flatMap((call) => {
    const { blocked } = call.step;
    if (blocked === undefined || blocked.by === 'user') return [];
    const place = searchSkills(skill, call, (each) => findInstruction(each, call));
    if (place === null) return [];
    const quote = listOutputLines(call)[0] ?? blocked.reason;
    // Rules and hooks differ from person to person. The client blocks the same for everyone.
    const certain = blocked.by === 'client' && place.exact;
    return { kind: 'denied', step: call.index, quote, subject: place.subject, key: place.subject, certain, place };
  });
