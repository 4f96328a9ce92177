import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Problem, ProblemPlace } from '../../core/domain/problem.ts';
import { withoutAssessmentLog } from '../../core/domain/revision.ts';
import type { Skill, SkillScope } from '../../core/domain/skill.ts';
import { decodeText, findInvalidLine, MAX_TEXT_BYTES, readValidText } from '../../core/system/read-text.ts';
import { canReplaceFile } from '../../engine/catalog/editable.ts';
import {
  describeDeniedProject,
  findDeniedProject,
  requireReadableProject,
} from '../../engine/catalog/identity/denied-projects.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { type FoundReferenceFile, listReferenceFiles } from '../../engine/catalog/reference-files.ts';
import { loadRevisionWithFolder } from '../../engine/catalog/versions/stored-revision.ts';
import type { Store } from '../../engine/store/store.ts';
import type { SkillDraft } from '../optimize/edits.ts';
import type { FixSubject } from './proposal.ts';

/** Instructions and scripts. Data and settings files may hold secrets, and are never sent or edited. */
const EDITABLE_FILE = /(\.(md|markdown|txt|sh|bash|zsh|py|[cm]?[jt]s|rb|ps1)|\/(scripts|bin)\/[\w-]+)$/i;
const SEND_IT = 'Send the diff to its author, or make the change in a copy of your own.';
const OTHER_OWNERS: Partial<Record<SkillScope, FixSubject['readOnly']>> = {
  plugin: { cause: 'belongs to a plugin, whose next update would undo the change', advice: SEND_IT },
  managed: { cause: 'is managed by your organisation', advice: SEND_IT },
  synced: { cause: 'is synced from claude.ai, which would undo the change', advice: 'Make the change there.' },
};
const NOT_INSTALLED = {
  cause: 'is not installed here, so the diff is against the text of its last run',
  advice: 'Make the change where its file is.',
};

function explainMissingFile(target: IndexedSkill): FixSubject['readOnly'] {
  const project = findDeniedProject(target);
  if (project === undefined) return NOT_INSTALLED;
  const cause = `is in ${project}, which there is no permission to read, so the diff is against the text of its last run`;
  return { cause, advice: describeDeniedProject(project).remedy };
}

function explainReadOnly(skill: Skill): FixSubject['readOnly'] {
  const locked = { cause: 'has a read-only file', advice: `Make ${skill.realPath} writable, and run this again.` };
  return OTHER_OWNERS[skill.scope] ?? (canReplaceFile(skill.path) ? null : locked);
}

const readDraftText = (file: string): string =>
  withoutAssessmentLog((readValidText(file) ?? '').replace(/\r\n?/g, '\n'));

/** The path from the skill's folder of a place in one of its other files. Null for any other place. */
export function toDraftPath(skill: Skill | null, { file, revision }: ProblemPlace): string | null {
  if (!skill?.folder || revision !== null || file === skill.path) return null;
  return path.relative(skill.folder, file).split(path.sep).join('/');
}

/** The files that a problem lies in, and the scripts that its failing commands run. */
function readProblemFiles(skill: Skill, problems: readonly Problem[]): Record<string, string> {
  const places = problems.flatMap((problem) => problem.places.map((place) => toDraftPath(skill, place)));
  const commands = problems.flatMap(({ kind, subjects }) => (kind === 'command-failed' ? subjects : []));
  const words = new Set(commands.flatMap((command) => command.split(/[\s"'/\\]+/)));
  if (skill.folder === null || (words.size === 0 && !places.some(Boolean))) return {};
  const files = listReferenceFiles({ file: skill.path, text: '', wholeFolder: true, trusted: false }).filter(
    (file) =>
      EDITABLE_FILE.test(`/${file.path}`) && (places.includes(file.path) || words.has(path.posix.basename(file.path))),
  );
  const isText = ({ real, stats }: FoundReferenceFile): boolean =>
    stats.size <= MAX_TEXT_BYTES && findInvalidLine(decodeText(fs.readFileSync(real))) === null;
  return Object.fromEntries(files.filter(isText).map((file) => [file.path, readDraftText(file.real)]));
}

/** The file that a problem lies in, if the draft lacks it. A model could do nothing about such a problem. */
export function findUnseenFile(skill: Skill | null, { files }: SkillDraft, { places }: Problem): string | null {
  const unseen = places.map((place) => {
    const file = toDraftPath(skill, place) ?? (place.text === null ? place.file : null);
    return file !== null && !Object.hasOwn(files, file) ? file : null;
  });
  return unseen.includes(null) ? null : (unseen[0] ?? null);
}

/** `lastRevision` is that of the skill's last run. It stands in for the file of a skill that is not installed. */
export function loadFixSubject(
  store: Store,
  target: IndexedSkill,
  problems: readonly Problem[],
  lastRevision: string | null,
): FixSubject {
  const { name, skill, chosenAs = name } = target;
  if (skill && !skill.embedded) {
    const draft = { text: readDraftText(skill.path), files: readProblemFiles(skill, problems) };
    return { name, chosenAs, file: skill.realPath, folder: skill.folder, readOnly: explainReadOnly(skill), draft };
  }
  const text = lastRevision && loadRevisionWithFolder(store, target, lastRevision)?.text;
  if (!text && problems.length > 0) {
    requireReadableProject(target);
    throw new UserError(
      `${name} is not installed, and its text is not stored.`,
      'Run this in a project that has the skill. A built-in skill cannot be edited.',
    );
  }
  const readOnly = skill ? explainReadOnly(skill) : explainMissingFile(target);
  return { name, chosenAs, file: null, folder: null, readOnly, draft: { text: text || '', files: {} } };
}
