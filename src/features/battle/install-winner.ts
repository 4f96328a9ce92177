import fs from 'node:fs';
import path from 'node:path';
import { findInlineCommands, writeReferenceFiles } from '../../agents/claude/headless/trial-plugin.ts';
import { tryRealPath } from '../../agents/claude/project-folders.ts';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { isOwnScope } from '../../core/domain/skill.ts';
import { type Contender, isSameSkill, type ReferenceFile } from '../../core/domain/trial.ts';
import { REDACTED } from '../../core/redact/redact.ts';
import { readDecodedText, readText, requireValidText } from '../../core/system/read-text.ts';
import { writeFile } from '../../core/system/write-file.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { readReferenceFiles, SUITE_AND_LOG_FILES } from '../../engine/catalog/reference-files.ts';
import { listRevisions } from '../../engine/store/revisions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { appendLogEntries, extractLogEntries } from '../assess/assessment-log-text.ts';

/** How to make the winner the skill that Claude Code loads. */
export interface WinnerInstallation {
  readonly winner: Contender;
  readonly file: string;
  /** True for an earlier revision: only its file is restored, and the rest of the folder stays. */
  readonly textOnly: boolean;
  /** The folder for a backup of what it replaces. Null if it replaces nothing. */
  readonly backup: string | null;
}

/** Leaves out the files outside the skill's folder, which a plugin's skills share. */
function filterInFolder(files: readonly ReferenceFile[]): ReferenceFile[] {
  return files.filter((reference) => !reference.path.startsWith('../'));
}

function folderName({ name, installedAs }: Contender): string {
  const bare = installedAs === null ? name.replace(/ \(\d+\)$/, '') : withoutPluginPrefix(installedAs);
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

/** Null when there is no winner, when it is the baseline, and when it is installed already. */
export async function planWinnerInstallation(workspace: Workspace, battle: Battle): Promise<WinnerInstallation | null> {
  const { paths, now } = workspace;
  const winner = battle.contenders.find(({ name }) => name === battle.outcome.winner);
  if (!winner || winner.text === null) return null;
  const { skills } = await listSkills(workspace, [battle.project ?? paths.cwd]);
  const own = skills.find(({ realPath }) => winner.file !== null && realPath === tryRealPath(winner.file));
  if (own?.revision === winner.revision) return null;
  const name = folderName(winner);
  // A plugin's files are replaced by its next update, so its earlier text becomes a skill of the user's.
  const textOnly = own !== undefined && isOwnScope(own.scope);
  const sameName = skills.find((skill) => skill.name === name && skill.kind === 'skill' && skill.shadowedBy === null);
  const file = (textOnly ? own : sameName)?.path ?? path.join(paths.claude, 'skills', name, 'SKILL.md');
  if (isInstalledAt(file, winner)) return null;
  const backup = path.join(paths.state, 'replaced', `${name}-${battle.id}-${now()}`);
  return { winner, file, textOnly, backup: fs.existsSync(path.dirname(file)) ? backup : null };
}

/** What a third-party skill can do once it is installed, but could not do in its trials. */
export function listUntestedCapabilities({ text, installedAs }: Contender): string[] {
  if (text === null || installedAs !== null) return [];
  const { fields } = parseFrontmatter(text);
  const inline = findInlineCommands(text).length > 0 ? ['inline commands'] : [];
  return [...['allowed-tools', 'hooks'].filter((key) => key in fields), ...inline];
}

/** The reasons why a stored revision may differ from the file as it was. */
export function listRevisionCaveats({ store }: Workspace, { winner, textOnly }: WinnerInstallation): string[] {
  if (winner.installedAs === null || !textOnly) return [];
  const revision = listRevisions(store, winner.installedAs).find(({ id }) => id === winner.revision);
  return [
    ...(revision?.inferred
      ? ["was pieced together from a transcript, so it may hold one run's arguments or command output"]
      : []),
    ...(winner.text?.includes(REDACTED) ? [`has ${REDACTED} in place of what looked like a secret`] : []),
  ];
}

/** Adds frontmatter to a plain Markdown file, or Claude Code would never know when to use it. */
function toSkillText({ name, text }: Contender): string {
  const { source, body } = parseFrontmatter(text ?? '');
  const description = JSON.stringify(`Use when asked for ${name}.`);
  return source === null ? `---\ndescription: ${description}\n---\n\n${body}` : (text ?? '');
}

/** Nothing is removed until its backup is complete. The replaced skill's suite and log stay in place. */
export function installWinner({ winner, file, textOnly, backup }: WinnerInstallation): void {
  const folder = path.dirname(file);
  const replaced = readDecodedText(file);
  const entries = extractLogEntries(replaced?.text ?? '');
  if (replaced && entries) requireValidText(file, replaced);
  if (backup !== null && textOnly) writeFile(path.join(backup, path.basename(file)), fs.readFileSync(file));
  else if (backup !== null) {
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
  if (!textOnly) writeReferenceFiles(folder, filterInFolder(winner.files));
  writeFile(file, entries ? appendLogEntries(toSkillText(winner), entries) : toSkillText(winner));
}
