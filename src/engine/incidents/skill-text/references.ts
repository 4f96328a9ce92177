import { mayBeReferenceFile } from '../../../core/domain/reference-file.ts';
import type { Call } from '../calls.ts';
import type { ReceivedSkill, Reference } from '../detector.ts';
import { listPathMentions, toSkillFile } from './mentions.ts';

/** Each failed call is compared with all of them. */
const MAX_REFERENCES = 30;
const LINE_NUMBER = /^ *\d+[\t→]/gm;

function toReference(skill: ReceivedSkill, { index, step, target }: Call): Reference | null {
  const file = toSkillFile(skill, target);
  if (file === 'SKILL.md') return null;
  // A command has no folder, and plugins share files between skills. There, the line that names the file stands for it.
  const line = file === null ? listPathMentions(skill, target).find(({ path }) => path.includes('/'))?.line : null;
  if (line === undefined) return null;
  const { name, folder } = skill;
  return { name, folder, text: step.output.replace(LINE_NUMBER, ''), readAt: index, partOf: { skill, file, line } };
}

/** The further instructions that the run read for these skills, as they were then. */
export function listReferences(skills: readonly ReceivedSkill[], calls: readonly Call[]): Reference[] {
  return calls
    .filter(({ kind, step, target }) => kind === 'read' && !step.failed && mayBeReferenceFile(target))
    .slice(0, MAX_REFERENCES)
    .flatMap((call) => skills.flatMap((skill) => toReference(skill, call) ?? []));
}
