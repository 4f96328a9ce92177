import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { digest } from '../../core/base/digest.ts';
import { pluralize } from '../../core/base/strings.ts';
import { MINUTE } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';
import { describeExit, type ProcessResult, runProcess } from '../../core/system/process.ts';
import { MAX_TEXT_BYTES, readDecodedText } from '../../core/system/read-text.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { parseSkill } from '../../engine/catalog/parse-skill.ts';
import type { DescribedSkill } from '../../engine/catalog/similar-skills.ts';
import { withScratchFolder } from '../../engine/trials/scratch-folder.ts';
import type { GitSource } from './git-source.ts';
import type { DownloadInspection, PickCandidate } from './pick.ts';

const CLONE_TIMEOUT_MS = 3 * MINUTE;
const MAX_SKILL_FILES = 2000;
const MAX_SKILL_BYTES = 100 * 1024 * 1024;
/** Not passed to git, since a credential helper could send the GitHub token to any host. */
const TOKEN_VARIABLES = /^(GH_TOKEN|GITHUB_TOKEN)$/;
const QUIET_GIT = {
  GIT_ALLOW_PROTOCOL: 'https:ssh:file',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  GIT_LFS_SKIP_SMUDGE: '1',
};

/** A skill in a clone. */
export interface DownloadedSkill extends DescribedSkill {
  /** Copies it out of the clone, to a folder of its own below `root`. `leftOut` names links that were not followed. */
  copyTo(root: string): { readonly candidate: PickCandidate; readonly leftOut: readonly string[] };
}

function git(paths: Paths, cwd: string, ...args: string[]): Promise<ProcessResult> {
  const inherited = Object.entries(withoutGitLocationVars(paths.env)).filter(([name]) => !TOKEN_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...QUIET_GIT };
  return runProcess('git', ['-c', `core.hooksPath=${os.devNull}`, ...args], { cwd, env, timeoutMs: CLONE_TIMEOUT_MS });
}

/** Resolves links in a path. Returns null if the result is outside the clone or inside its .git folder. */
function resolveInClone(clone: string, place: string): string | null {
  const real = tryRealPath(place);
  return real !== null && isWithin(clone, real) && !isWithin(path.join(clone, '.git'), real) ? real : null;
}

/** Linked folders are skipped, since their contents are found at their real path. */
function findSkillFiles(clone: string, folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const place = path.join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.git|node_modules)$/.test(entry.name) ? [] : findSkillFiles(clone, place);
    return /^skill\.md$/i.test(entry.name) && resolveInClone(clone, place) ? [place] : [];
  });
}

/** Copies a folder, replacing links with their targets. Returns the links that were left out. */
function copyFromClone(clone: string, from: string, to: string): string[] {
  const leftOut: string[] = [];
  const remaining = { files: MAX_SKILL_FILES, bytes: MAX_SKILL_BYTES };
  const copy = (relative: string, above: readonly string[]): void => {
    const real = resolveInClone(clone, path.join(from, relative));
    if (real === null || above.includes(real)) return void leftOut.push(relative);
    const stats = fs.statSync(real);
    remaining.bytes -= stats.size;
    if (--remaining.files < 0 || remaining.bytes < 0) {
      throw new UserError(
        `${path.basename(to)} holds over ${MAX_SKILL_FILES} files or ${MAX_SKILL_BYTES / 2 ** 20} MB.`,
        'Clone it yourself, remove what the skill does not need, and give its path.',
      );
    }
    if (stats.isDirectory()) {
      fs.mkdirSync(path.join(to, relative), { recursive: true });
      for (const name of fs.readdirSync(real)) if (name !== '.git') copy(path.join(relative, name), [...above, real]);
    } else fs.copyFileSync(real, path.join(to, relative));
  };
  copy('', []);
  return leftOut;
}

function readDownloadedSkill(clone: string, file: string, url: string, commit: string): DownloadedSkill[] {
  const stats = fs.statSync(file);
  const decoded = stats.isFile() && stats.size <= MAX_TEXT_BYTES ? readDecodedText(file) : null;
  if (!decoded?.text.trim()) return [];
  const { title, description } = parseSkill(decoded).fields;
  const hasFolder = /^skill\.md$/i.test(path.basename(file));
  const folder = path.dirname(file);
  const ofFolder = folder === clone ? path.basename(url, '.git') : path.basename(folder);
  const given = title ?? (hasFolder ? ofFolder : path.parse(file).name);
  // The name comes from an untrusted repository and becomes a folder name.
  const name = (given.match(/[\p{L}\p{N}]+/gu) ?? ['skill']).join('-').slice(0, 64);
  const copyTo: DownloadedSkill['copyTo'] = (root) => {
    const own = path.join(root, digest(url, commit, path.relative(clone, file)).slice(0, 8));
    const to = path.join(own, name);
    fs.rmSync(own, { recursive: true, force: true });
    try {
      fs.mkdirSync(to, { recursive: true });
      const leftOut = hasFolder ? copyFromClone(clone, folder, to) : [];
      fs.rmSync(path.join(to, path.basename(file)), { force: true });
      fs.copyFileSync(file, path.join(to, 'SKILL.md'));
      const candidate = { name, description, contender: to, origin: `${url} at ${commit}`, trusted: false };
      return { candidate, leftOut };
    } catch (error) {
      fs.rmSync(own, { recursive: true, force: true });
      throw error;
    }
  };
  return [{ name, description, copyTo }];
}

/** Makes a shallow clone with no submodules and no prompts, hands its skills to `choose`, and removes it again. */
export async function withDownloadedSkills<T>(
  paths: Paths,
  { url, ref, within }: GitSource,
  choose: (skills: readonly DownloadedSkill[]) => Promise<T>,
): Promise<T> {
  return withScratchFolder(paths, async ({ path: clone }) => {
    const shallow = ['--depth=1', '--no-tags', '--no-recurse-submodules', '--template=', '--quiet'];
    const cloned = await git(paths, clone, 'clone', ...shallow, ...(ref ? [`--branch=${ref}`] : []), '--', url, '.');
    if (cloned.code !== 0) {
      const cause = /^fatal: (.*)/m.exec(cloned.stderr)?.[1] ?? `git ${describeExit(cloned)}`;
      throw new UserError(
        `Cannot download ${url}: ${cause}`,
        'Check the address. A private repository needs a login that git can use without asking.',
      );
    }
    const commit = (await git(paths, clone, 'rev-parse', '--short=10', 'HEAD')).stdout.trim();
    const start = resolveInClone(clone, path.join(clone, within));
    const files = start === null ? [] : fs.statSync(start).isDirectory() ? findSkillFiles(clone, start) : [start];
    const skills = files.sort().flatMap((file) => readDownloadedSkill(clone, file, url, commit));
    if (skills.length === 0) {
      throw new UserError(
        `${url} has no SKILL.md${within && ` in ${within}`}.`,
        'For a skill in another Markdown file, give the address of that file, or save it and give its path.',
      );
    }
    return choose(skills);
  });
}

const SCRIPT = /\.(sh|bash|zsh|ps1|bat|cmd|exe|py|rb|pl|[cm]?[jt]s)$/i;
/** Invisible to a reader and read by a model: tag letters, and zero-width and direction marks. */
const INVISIBLE_CHARACTERS = /[\u{e0000}-\u{e007f}\u200b\u2060\u202a-\u202e\u2066-\u2069]/gu;

/** Reads a downloaded skill's folder, and points out what in it can act on the person's machine. */
export function inspectDownloadedSkill(folder: string): DownloadInspection {
  const file = readDecodedText(path.join(folder, 'SKILL.md'));
  if (file === null) throw new UserError(`${folder} has no SKILL.md any more.`, 'Start again with: pick --new');
  const { text } = file;
  const { fields, source } = parseFrontmatter(text);
  const { defect } = parseSkill(file).fields;
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name !== 'SKILL.md' && fs.lstatSync(path.join(folder, name)).isFile())
    .sort();
  const scripts = files.filter((name) => SCRIPT.test(name));
  const commands = findInlineCommands(text).map((command) => command.replace(/\s*\n\s*/g, '; '));
  const hidden = text.match(INVISIBLE_CHARACTERS) ?? [];
  const cautions = [
    commands.length > 0 && `Once installed, it runs shell commands whenever it loads: ${commands.join(', ')}`,
    fields.hooks !== undefined && 'Once installed, it registers hooks, which run shell commands.',
    fields['allowed-tools'] !== undefined &&
      `Once installed, it uses these tools without asking: ${[fields['allowed-tools']].flat().join(', ')}`,
    scripts.length > 0 && `It comes with ${pluralize(scripts.length, 'script')}, not shown here.`,
    hidden.length > 0 && `It holds ${pluralize(hidden.length, 'invisible character')}, which a model reads.`,
    defect !== null && `Claude Code would misread it: ${defect}.`,
    source === null && defect === null && 'It has no frontmatter.',
  ].filter((caution) => caution !== false);
  return { text: text.replace(INVISIBLE_CHARACTERS, '\ufffd'), files, cautions };
}
