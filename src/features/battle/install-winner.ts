import fs from 'node:fs';
import path from 'node:path';
import { findInlineCommands, writeReferenceFiles } from '../../agents/claude/headless/trial-plugin.ts';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { isOwnScope, type Skill } from '../../core/domain/skill.ts';
import { type Contender, isSameSkill, type ReferenceFile } from '../../core/domain/trial.ts';
import { REDACTED } from '../../core/redact/redact.ts';
import { readDecodedText, readText, requireValidText } from '../../core/system/read-text.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { writeSkillFile } from '../../core/system/write-skill-file.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { loadSkillContender } from '../../engine/catalog/contenders.ts';
import { readReferenceFiles, SUITE_AND_LOG_FILES } from '../../engine/catalog/reference-files.ts';
import { isVersioned } from '../../engine/catalog/versions/read-folder.ts';
import { listRevisions } from '../../engine/store/revisions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { appendLogEntries, extractLogEntries } from '../assess/assessment-log-text.ts';

/** How to make the winner the skill that Claude Code loads. */
export interface WinnerInstallation {
  readonly winner: Contender;
  readonly file: string;
  /** True for an earlier revision: only what differs is restored, and the rest of the folder stays. */
  readonly inPlace: boolean;
  /** With `inPlace`, the files beside the skill's own that are written, and those that the earlier revision lacks. */
  readonly restored: readonly ReferenceFile[];
  readonly removed: readonly string[];
  /** The folder for a backup of what it replaces. Null if it replaces nothing. */
  readonly backup: string | null;
}

/** Leaves out the files outside the skill's folder, which a plugin's skills share. */
function filterInFolder(files: readonly ReferenceFile[]): ReferenceFile[] {
  return files.filter((reference) => !reference.path.startsWith('../'));
}

function folderName({ name, installedAs }: Contender): string {
  const bare = installedAs === null ? name.replace(/ \(.*\)$/, '') : withoutPluginPrefix(installedAs);
  return bare.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-|-$/g, '') || 'winner';
}

function isInstalledAt(file: string, winner: Contender): boolean {
  const text = readText(file);
  if (text === null) return false;
  const revision = revisionId(parseFrontmatter(text).body);
  if (revision !== winner.revision) return false;
  const files = readReferenceFiles({ file, text, wholeFolder: true, trusted: true });
  return isSameSkill({ revision, files: filterInFolder(files) }, { revision, files: filterInFolder(winner.files) });
}

function findDifferences(
  { kind }: Skill,
  current: readonly ReferenceFile[],
  wanted: readonly ReferenceFile[],
): Pick<WinnerInstallation, 'restored' | 'removed'> {
  const ownFiles = (files: readonly ReferenceFile[]): ReferenceFile[] =>
    filterInFolder(files).filter(({ path }) => isVersioned(path));
  const [present, earlier] = [ownFiles(current), ownFiles(wanted)];
  const isAsWanted = (file: ReferenceFile): boolean =>
    present.some(
      ({ path, base64, executable }) => path === file.path && base64 === file.base64 && executable === file.executable,
    );
  return {
    restored: earlier.filter((file) => !isAsWanted(file)),
    // The files beside a command are not its own.
    removed: (kind === 'skill' ? present : [])
      .map(({ path }) => path)
      .filter((file) => !earlier.some(({ path }) => path === file)),
  };
}

/** Null when there is no winner, when it is the baseline, and when it is installed already. */
export async function planWinnerInstallation(workspace: Workspace, battle: Battle): Promise<WinnerInstallation | null> {
  const { paths, now } = workspace;
  const winner = battle.contenders.find(({ name }) => name === battle.outcome.winner);
  if (!winner || winner.text === null) return null;
  const { skills } = await listSkills(workspace, [battle.project ?? paths.cwd]);
  const own = skills.find(({ realPath }) => winner.file !== null && realPath === tryRealPath(winner.file));
  const current = own && loadSkillContender(own);
  if (current && isSameSkill(current, winner)) return null;
  // The winner is the installed skill itself, which has been edited since.
  if (own?.revision === winner.revision && !winner.name.includes('@')) return null;
  const name = folderName(winner);
  // A plugin's files are replaced by its next update, so its earlier text becomes a skill of the user's.
  const inPlace = own !== undefined && isOwnScope(own.scope);
  const sameName = skills.find((skill) => skill.name === name && skill.kind === 'skill' && skill.shadowedBy === null);
  const file = (inPlace ? own : sameName)?.path ?? path.join(paths.claude, 'skills', name, 'SKILL.md');
  if (isInstalledAt(file, winner)) return null;
  const backup = path.join(paths.state, 'replaced', `${name}-${battle.id}-${now()}`);
  const differences =
    inPlace && current ? findDifferences(own, current.files, winner.files) : { restored: [], removed: [] };
  return { winner, file, inPlace, ...differences, backup: fs.existsSync(path.dirname(file)) ? backup : null };
}

/** What a third-party skill can do once it is installed, but could not do in its trials. */
export function listUntestedCapabilities({ text, installedAs }: Contender): string[] {
  if (text === null || installedAs !== null) return [];
  const { fields } = parseFrontmatter(text);
  const inline = findInlineCommands(text).length > 0 ? ['inline commands'] : [];
  return [...['allowed-tools', 'hooks'].filter((key) => key in fields), ...inline];
}

/** The reasons why a stored revision may differ from the file as it was. */
export function listRevisionCaveats({ store }: Workspace, { winner, inPlace, restored }: WinnerInstallation): string[] {
  if (winner.installedAs === null || !inPlace) return [];
  const revision = listRevisions(store, winner.installedAs).find(({ id }) => id === winner.revision);
  return [
    ...(revision?.inferred
      ? ["was pieced together from a transcript, so it may hold one run's arguments or command output"]
      : []),
    ...(winner.text?.includes(REDACTED) ? [`has ${REDACTED} in place of what looked like a secret`] : []),
    ...restored
      .filter(({ base64 }) => Buffer.from(base64, 'base64').includes(REDACTED))
      .map(({ path }) => `has ${REDACTED} in ${path}, in place of what looked like a secret`),
  ];
}

/** Adds frontmatter to a plain Markdown file, or Claude Code would never know when to use it. */
function toSkillText({ name, text }: Contender): string {
  const { source, body } = parseFrontmatter(text ?? '');
  const description = JSON.stringify(`Use when asked for ${name}.`);
  return source === null ? `---\ndescription: ${description}\n---\n\n${body}` : (text ?? '');
}

/** Writing over a file leaves its mode as it was. */
function setExecutable(file: string, executable: boolean): void {
  const { mode } = fs.statSync(file);
  fs.chmodSync(file, executable ? mode | 0o100 : mode & ~0o111);
}

/** Nothing is removed until its backup is complete. The replaced skill's suite and log stay in place. */
export function installWinner({ winner, file, inPlace, restored, removed, backup }: WinnerInstallation): void {
  const folder = path.dirname(file);
  const replaced = readDecodedText(file);
  const entries = extractLogEntries(replaced?.text ?? '');
  if (replaced && entries) requireValidText(file, replaced);
  if (backup !== null && inPlace) {
    for (const name of [path.basename(file), ...restored.map(({ path }) => path), ...removed])
      if (fs.existsSync(path.join(folder, name)))
        fs.cpSync(path.join(folder, name), path.join(backup, name), { dereference: true });
  } else if (backup !== null) {
    fs.mkdirSync(path.dirname(backup), { recursive: true });
    fs.cpSync(fs.realpathSync(folder), backup, { recursive: true, verbatimSymlinks: true });
    // A linked folder may be the user's own checkout, so remove the link and not its contents.
    if (fs.lstatSync(folder).isSymbolicLink()) fs.unlinkSync(folder);
    for (const name of fs.readdirSync(backup)) {
      const [saved, place] = [path.join(backup, name), path.join(folder, name)];
      if (!SUITE_AND_LOG_FILES.test(name) && name !== '.git') fs.rmSync(place, { recursive: true, force: true });
      else if (name !== '.git' && !fs.existsSync(place)) fs.cpSync(saved, place, { recursive: true });
    }
  }
  for (const name of removed) fs.rmSync(path.join(folder, name), { force: true });
  writeReferenceFiles(folder, inPlace ? restored : filterInFolder(winner.files));
  for (const { path: name, executable } of restored) setExecutable(path.join(folder, name), executable);
  writeSkillFile(file, entries ? appendLogEntries(toSkillText(winner), entries) : toSkillText(winner));
}
