import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { Call } from '../calls.ts';
import type { ReceivedSkill, RunSkill, SkillPlace } from '../detector.ts';
import { FORBIDS, MAX_PROSE_LINE } from './wording.ts';

/** Asks the run's own skill first, and then, for a call that another skill was in charge of, the skills that it loaded. */
export function searchSkills<Found>(
  skill: RunSkill,
  { step }: Call,
  search: (skill: ReceivedSkill) => Found | null | undefined,
): Found | null {
  for (const each of [skill, ...(step.handedTo === undefined ? [] : (skill.loaded ?? []))]) {
    const found = search(each);
    if (found) return found;
  }
  return null;
}

/** The first line that has this whole name, and does not forbid it. */
export function findNameMention(skill: ReceivedSkill, name: string): SkillPlace | null {
  if (name === '' || !skill.text.includes(name)) return null;
  const whole = new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`);
  const lines = skill.text.split('\n').filter((line) => whole.test(line) && !FORBIDS.test(line));
  const line = lines.find((each) => !each.startsWith('#')) ?? lines[0];
  return line === undefined ? null : { skill, line: line.trim() };
}

export const splitPath = (path: string): string[] => path.split(/[/\\]+/).filter((part) => part !== '' && part !== '.');

export interface PathMention extends SkillPlace {
  readonly line: string;
  readonly lineIndex: number;
  /** As much of the path as the text spells out. */
  readonly path: string;
  /** The text that follows it on the line. */
  readonly after: string;
}

/** The places where a skill names this path, or the end of it. A file of that name in another folder is no mention. */
export function listPathMentions(skill: ReceivedSkill, path: string): PathMention[] {
  const parts = splitPath(path);
  const name = parts.at(-1);
  if (name === undefined || !skill.text.includes(name)) return [];
  const pattern = new RegExp(`(?<![\\w.-])((?:[\\w.$~-]+[/\\\\]+)*)${escapeRegExp(name)}(?![\\w-]|\\.\\w)`, 'g');
  return skill.text.split('\n').flatMap((line, lineIndex) =>
    [...(line.length <= MAX_PROSE_LINE && line.includes(name) ? line.matchAll(pattern) : [])].flatMap(
      ({ 0: whole, 1: folders = '', index }) => {
        const written = splitPath(folders);
        const fixed = [
          ...written.slice(written.findLastIndex((part) => /^[$~]|^\.\.$|^[A-Z_]{4,}$/.test(part)) + 1),
          name,
        ];
        const shared = Math.min(fixed.length, parts.length);
        if (fixed.slice(-shared).join() !== parts.slice(-shared).join()) return [];
        return { skill, line: line.trim(), lineIndex, path: fixed.join('/'), after: line.slice(index + whole.length) };
      },
    ),
  );
}

/** The path from the skill's folder, for a file inside it. Commands often give only the end of the folder's path. */
export function toSkillFile({ folder }: ReceivedSkill, path: string): string | null {
  const tail = splitPath(folder ?? '').slice(-2);
  const parts = splitPath(path);
  const at = parts.findLastIndex((part, index) => part === tail[1] && parts[index - 1] === tail[0]);
  return at < 0 || parts.includes('..', at) ? null : parts.slice(at + 1).join('/') || null;
}
