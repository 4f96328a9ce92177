import { parseServerTool } from '../../../agents/registry/tools.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { Call } from '../calls.ts';
import type { ReceivedSkill, RunSkill, SkillPlace } from '../detector.ts';
import { EXPECTS_FAILURE, FORBIDS, HEDGES, MAX_PROSE_LINE, READS } from './wording.ts';

/**
 * Asks the run's own skill first, then, for a call that another skill was in charge of, the skills that it loaded, and
 * last the reference files of those that the run had read by then.
 */
export function searchSkills<Found>(
  skill: RunSkill,
  { step, index }: Call,
  search: (skill: ReceivedSkill) => Found | null | undefined,
): Found | null {
  const skills = [skill, ...(step.handedTo === undefined ? [] : (skill.loaded ?? []))];
  const read = (skill.references ?? []).filter(
    ({ readAt, partOf }) => readAt < index && (step.handedTo !== undefined || !skill.loaded?.includes(partOf.skill)),
  );
  for (const each of [...skills, ...read]) {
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

/** Skills often name an MCP server, and leave the choice of its tools to the model. */
export function findServerMention(skill: ReceivedSkill, tool: string): (SkillPlace & { subject: string }) | null {
  const server = parseServerTool(tool)?.server;
  if (!server) return null;
  const named = new RegExp(`(?<![a-z])${escapeRegExp(server).replace(/\\x2d|\\?-/g, '[ -]')}(?![a-z])`, 'i');
  const line = skill.text
    .split('\n')
    .find((each) => /MCP/.test(each) && named.test(each) && !FORBIDS.test(each) && !HEDGES.test(each));
  return line === undefined ? null : { skill, line: line.trim(), subject: tool };
}

/** Whether the text, at this line or just below, says what to do if it fails or finds nothing. */
export function allowsFailure({ text }: ReceivedSkill, line: string): boolean {
  const lines = text.split('\n').filter((each) => !/^\s*(```|~~~|$)/.test(each));
  const at = lines.findIndex((each) => each.trim() === line);
  return at >= 0 && lines.slice(at, at + 2).some((each) => EXPECTS_FAILURE.test(each));
}

export const splitPath = (path: string): string[] => path.split(/[/\\]+/).filter((part) => part !== '' && part !== '.');

export interface PathMention extends SkillPlace {
  readonly line: string;
  readonly lineIndex: number;
  /** As much of the path as the text spells out. */
  readonly path: string;
  /** The text that follows it on the line. */
  readonly after: string;
  /** It is in sample code or a drawing of folders, which shows a file without asking for it. */
  readonly isSample: boolean;
}

const FENCE = /^[\s>]*(?:`{3,}|~{3,})\s*([^\s`]*)[^`]*$/;

/** For each line, the language of the code block that it is in: empty if the block names none, and null outside one. */
function listLanguages(lines: readonly string[]): (string | null)[] {
  let language: string | null = null;
  return lines.map((line) => {
    const named = FENCE.exec(line)?.[1];
    if (named !== undefined) language = language === null || named !== '' ? named : null;
    return language;
  });
}

function isSampleLine(line: string, language: string | null): boolean {
  if (/[├└│]/.test(line)) return true;
  return language !== null && !/^(|te?xt|markdown|md|xml)$/i.test(language) && !READS.test(line);
}

/** The places where a skill names this path, or the end of it. A file of that name in another folder is no mention. */
export function listPathMentions(skill: ReceivedSkill, path: string): PathMention[] {
  const parts = splitPath(path);
  const name = parts.at(-1);
  if (name === undefined || !skill.text.includes(name)) return [];
  const pattern = new RegExp(`(?<![\\w.-])((?:[\\w.$~-]+[/\\\\]+)*)${escapeRegExp(name)}(?![\\w-]|\\.\\w)`, 'g');
  const lines = skill.text.split('\n');
  const languages = listLanguages(lines);
  return lines.flatMap((line, lineIndex) =>
    [...(line.length <= MAX_PROSE_LINE && line.includes(name) ? line.matchAll(pattern) : [])].flatMap(
      ({ 0: whole, 1: folders = '', index }) => {
        const written = splitPath(folders);
        const fixed = [
          ...written.slice(written.findLastIndex((part) => /^[$~]|^\.\.$|^[A-Z_]{4,}$/.test(part)) + 1),
          name,
        ];
        const shared = Math.min(fixed.length, parts.length);
        if (fixed.slice(-shared).join() !== parts.slice(-shared).join()) return [];
        return {
          skill,
          line: line.trim(),
          lineIndex,
          path: fixed.join('/'),
          after: line.slice(index + whole.length),
          isSample: isSampleLine(line, languages[lineIndex] ?? null),
        };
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
