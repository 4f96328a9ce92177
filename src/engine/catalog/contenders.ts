import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import { readDecodedText } from '../../core/system/read-text.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import type { Workspace } from '../store/workspace.ts';
import { listSkills } from './catalog.ts';
import { isGitRef, loadContenderAtRef } from './git-contender.ts';
import { parseSkill } from './parse-skill.ts';
import { readReferenceFiles, SKILL_FILE } from './reference-files.ts';
import { resolveSkill } from './resolve-skill.ts';
import { unpackIfArchive } from './skill-archive.ts';
import { listRevisionIds, matchRevisionId, suggestRevisions } from './versions/find-revision.ts';
import { loadRevisionContender } from './versions/revision-contender.ts';

const ACCEPTED_FORMS =
  'Give an installed skill, name@revision, a skill folder, a folder of skills, a .skill archive, or a Markdown file.';
const STANDALONE_FILE = /\.(md|mdc|markdown|cursorrules)$/i;
const AT_REVISION = /^(.+?)@(.*)$/;
const MAX_DEPTH = 4;

function readContender(file: string, installedAs: string | null): Contender {
  const decoded = readDecodedText(file);
  if (!decoded) throw new UserError(`There is no file at ${file}.`, 'Check where it leads if it is a link.');
  if (decoded.text.includes('\0')) throw new UserError(`${file} is not a text file.`, ACCEPTED_FORMS);
  const { text, body, fields } = parseSkill({ ...decoded, text: decoded.text.replace(/\r\n?/g, '\n') });
  if (body === '') throw new UserError(`${file} holds no instructions.`, 'Write some, or leave it out.');
  const wholeFolder = SKILL_FILE.test(path.basename(file));
  const name = wholeFolder
    ? path.basename(path.dirname(file))
    : (fields.title ?? path.parse(file).name.replace(/^\./, ''));
  return {
    name: installedAs ?? name,
    source: wholeFolder ? path.dirname(file) : file,
    text,
    revision: fields.revision,
    files: readReferenceFiles({ file, text, wholeFolder, trusted: installedAs !== null }),
    file,
    installedAs,
  };
}

export function loadSkillContender(skill: Skill): Contender {
  return readContender(skill.path, skill.name);
}

function findSkillFiles(folder: string, depth: number): string[] {
  const names = fs.readdirSync(folder).sort();
  const own = names.find((name) => SKILL_FILE.test(name));
  if (own !== undefined) return [path.join(folder, own)];
  return (depth === 0 ? [] : names)
    .filter((name) => name !== 'node_modules' && (name === '.claude' || !name.startsWith('.')))
    .map((name) => path.join(folder, name))
    .filter((inner) => fs.existsSync(inner) && fs.statSync(inner).isDirectory())
    .flatMap((inner) => findSkillFiles(inner, depth - 1));
}

function findContenderFiles(place: string): string[] {
  if (!fs.existsSync(place)) throw new UserError(`There is nothing at ${place}.`, ACCEPTED_FORMS);
  if (!fs.statSync(place).isDirectory()) {
    if (!STANDALONE_FILE.test(place))
      throw new UserError(`${place} is not a Markdown or .cursorrules file.`, ACCEPTED_FORMS);
    return [place];
  }
  const files = findSkillFiles(place, MAX_DEPTH);
  if (files.length === 0) throw new UserError(`There is no SKILL.md in or below ${place}.`, ACCEPTED_FORMS);
  return files;
}

/** A skill folder, a folder of skills, or one file. */
export function loadContendersFromPath(place: string): Contender[] {
  return findContenderFiles(place).map((file) => readContender(file, null));
}

async function resolveNamedContender(workspace: Workspace, typed: string): Promise<Contender> {
  const [, skillName = typed, wanted] = AT_REVISION.exec(typed) ?? [];
  const owner = await resolveSkill(workspace, skillName);
  const { name, skill } = owner;
  if (skill && wanted === undefined) return loadSkillContender(skill);
  const ids = listRevisionIds(workspace.store, owner);
  const id = wanted === undefined ? ids.at(-1) : matchRevisionId(ids, wanted);
  const found = id && loadRevisionContender(workspace.store, owner, id);
  if (found) return wanted === undefined ? { ...found, name } : found;
  if (skill && wanted && isGitRef(workspace.paths, skill.path, wanted)) {
    const committed = loadContenderAtRef(workspace.paths, { name, file: skill.path, installedAs: name }, wanted);
    if (committed) return committed;
    throw new UserError(
      `${wanted} does not have ${skill.path}.`,
      'Give a commit from after the skill was added there.',
    );
  }
  throw new UserError(`No text of "${typed}" is kept.`, suggestRevisions(name, ids));
}

/** A bare word means the installed skill, even beside a folder of that name. Write `./name` for the folder. */
export async function resolveContenders(workspace: Workspace, typed: readonly string[]): Promise<Contender[]> {
  const { skills } = await listSkills(workspace, [workspace.paths.cwd]);
  const contenders: Contender[] = [];
  for (const word of typed) {
    const place = resolveUserPath(workspace.paths, word);
    const installed = skills.some(({ name }) => name === word.replace(/^\//, ''));
    // A git ref such as origin/main has a slash too.
    const looksLikePath = /.[/\\]/.test(word.replace(AT_REVISION, '$1')) || STANDALONE_FILE.test(word);
    if (!installed && (fs.existsSync(place) || looksLikePath)) {
      const nameOf = (file: string): string | null =>
        skills.find(({ realPath }) => realPath === tryRealPath(file))?.name ?? null;
      const folder = unpackIfArchive(workspace.paths, place);
      const found = findContenderFiles(folder).map((file) => readContender(file, nameOf(file)));
      contenders.push(...found.map((each) => (folder === place ? each : { ...each, source: place })));
    } else contenders.push(await resolveNamedContender(workspace, word));
  }
  return contenders;
}
