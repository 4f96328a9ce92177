import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { MINUTE } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Contender, ReferenceFile } from '../../core/domain/trial.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import type { Paths } from '../../core/system/paths.ts';
import { decodeText } from '../../core/system/read-text.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { parseSkill } from './parse-skill.ts';
import { checkFolderSize, isSkillPart, listAllowedReferences, SKILL_FILE } from './reference-files.ts';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const [EXECUTABLE, LINK] = ['100755', '120000'];

/** A commit, and the real folder that holds the skill's file. */
interface GitPlace {
  readonly paths: Paths;
  readonly folder: string;
  readonly commit: string;
}

/** Null when git fails. The output stays bytes, because a skill's files need not be text. */
function git({ paths, folder }: Omit<GitPlace, 'commit'>, args: readonly string[], input?: string): Buffer | null {
  const env = withoutGitLocationVars(paths.env);
  const run = spawnSync('git', args, { cwd: folder, env, input, maxBuffer: MAX_OUTPUT_BYTES, timeout: MINUTE });
  return run.status === 0 ? run.stdout : null;
}

function findCommit(paths: Paths, file: string, ref: string): GitPlace | null {
  const folder = path.dirname(tryRealPath(file) ?? file);
  if (ref.startsWith('-')) return null;
  const found = git({ paths, folder }, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  return found && { paths, folder, commit: found.toString().trim() };
}

/** Whether `ref` names a commit in the repository that holds this file. */
export function isGitRef(paths: Paths, file: string, ref: string): boolean {
  return findCommit(paths, file, ref) !== null;
}

interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly content: Buffer;
}

/** One result for each path from the folder. Links are followed as far as they stay in the repository. */
function readObjects(place: GitPlace, files: readonly string[]): (GitObject | null)[] {
  const prefix =
    git(place, ['rev-parse', '--show-prefix'])
      ?.toString()
      .replace(/\r?\n$/, '') ?? '';
  const names = files.map((file) => `${place.commit}:${path.posix.join(prefix, file)}\n`).join('');
  const output = git(place, ['cat-file', '--batch', '--follow-symlinks'], names);
  if (output === null)
    throw new UserError(`git cannot read ${place.folder} at ${place.commit}.`, 'Try this in a full clone.');
  let offset = 0;
  return files.map(() => {
    const start = output.indexOf('\n', offset) + 1;
    // "<id> <type> <size>" for an object, "<cause> <size>" for a link that leads nowhere, or "<name> missing".
    const [, id, type, size] = /^(\w+) (?:(\w+) )?(\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return id && type ? { id, type, content: output.subarray(start, offset - 1) } : null;
  });
}

/** The modes of the files in a tree, by path. Below a commit, git lists the working folder alone. */
function listTree(place: GitPlace, args: readonly string[], prefix: string = ''): [string, string][] {
  const entries = git(place, ['--literal-pathspecs', 'ls-tree', '-rz', ...args])?.toString() ?? '';
  return [...entries.matchAll(/(\d+) blob \w+\t([^\0]+)\0/g)].map(([, mode = '', file]) => [prefix + file, mode]);
}

function readFiles(place: GitPlace, listed: ReadonlyMap<string, string>, followFolders: boolean): ReferenceFile[] {
  const names = [...listed.keys()].filter((file) => isSkillPart(file) && !file.includes('\n'));
  checkFolderSize(place.folder, names.length, 0);
  return readObjects(place, names).flatMap((object, index) => {
    const file = names[index] ?? '';
    if (object?.type === 'tree' && followFolders && listed.get(file) === LINK)
      return readFiles(place, new Map(listTree(place, ['--full-tree', object.id], `${file}/`)), false);
    if (object?.type !== 'blob') return [];
    return { path: file, base64: object.content.toString('base64'), executable: listed.get(file) === EXECUTABLE };
  });
}

/**
 * The skill in `file` (SKILL.md or a command's file) with its folder, as committed at a git ref. Nothing is checked
 * out. Null when the commit does not have the file. A ref that names no commit throws a `UserError`.
 */
export function loadContenderAtRef(
  paths: Paths,
  skill: Pick<Contender, 'name' | 'installedAs'> & { readonly file: string },
  ref: string,
): Contender | null {
  const { name, file, installedAs } = skill;
  const place = findCommit(paths, file, ref);
  if (place === null) {
    throw new UserError(
      `"${ref}" is not a commit in a git repository that holds ${file}.`,
      'Give a branch, a tag or a commit. A shallow clone may have to fetch it first.',
    );
  }
  const ownName = path.basename(tryRealPath(file) ?? file);
  const [own] = readObjects(place, [ownName]);
  if (own?.type !== 'blob') return null;
  const decoded = decodeText(own.content);
  const { text, fields } = parseSkill({ ...decoded, text: decoded.text.replace(/\r\n?/g, '\n') });
  const listed = new Map(SKILL_FILE.test(path.basename(file)) ? listTree(place, [place.commit]) : []);
  for (const other of listAllowedReferences(text, installedAs !== null))
    if (!listed.has(other)) listed.set(other, listTree(place, [place.commit, '--', other])[0]?.[1] ?? '');
  listed.delete(ownName);
  return {
    name: `${name}@${ref}`,
    source: `${name} at commit ${place.commit.slice(0, 8)}`,
    text,
    revision: fields.revision,
    files: readFiles(place, listed, true),
    file,
    installedAs,
  };
}
