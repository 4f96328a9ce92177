import { fileName } from '../../../core/text/split-commands.ts';
import { type Call, quoteFailure } from '../calls.ts';
import type { Detector, InspectedRun, ReceivedSkill } from '../detector.ts';
import { findInstruction, type Instruction } from '../skill-text/find-instruction.ts';
import { searchSkills, toSkillFile } from '../skill-text/mentions.ts';
import { READS } from '../skill-text/wording.ts';

function findReadInstruction({ execution, calls }: InspectedRun, skill: ReceivedSkill, call: Call): Instruction | null {
  const direct = findInstruction(skill, call);
  // A line that only says where some files are does not ask for any of them to be read.
  if (direct && (direct.exact || (call.kind === 'read' && READS.test(direct.line ?? '')))) return direct;
  if (call.kind !== 'read') return null;
  const file = toSkillFile(skill, call.target);
  if (file !== null) return { skill, line: null, file, subject: file, exact: true };
  const name = fileName(call.target);
  const takesArgument =
    execution.request.includes(name) && skill.text.split('\n').find((line) => /\$(ARGUMENTS|\d)/.test(line));
  if (takesArgument) return { skill, line: takesArgument.trim(), subject: 'the file in the request', exact: false };
  // A long output is saved to a file, and an earlier call says where.
  const producer = calls.find(
    ({ index, kind, step }) =>
      index < call.index && kind !== 'search' && step.output.slice(0, 500).includes(call.target),
  );
  const produced = producer && findInstruction(skill, producer);
  return produced?.exact ? produced : null;
}

/** What the skill says to read could not be read whole. A large file that the model chose for itself is normal work. */
export const findOversizedReads: Detector = (run) =>
  run.calls.flatMap((call) => {
    if (call.step.failure !== 'too-large') return [];
    const place = searchSkills(run.skill, call, (each) => findReadInstruction(run, each, call));
    if (place === null) return [];
    const quote = quoteFailure(call).replace(/(?<=\.) .*/, '');
    const { subject, exact } = place;
    return {
      kind: 'overflow',
      step: call.index,
      quote,
      subject,
      key: `file:${subject}`,
      certain: exact && call.kind === 'read' && call.target.endsWith(fileName(subject)),
      place,
    };
  });
