import fs from 'node:fs';
import path from 'node:path';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { digest } from '../../core/base/digest.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import type { FindingKind } from '../../core/domain/finding-kinds.ts';
import { findAssessmentLog, revisionId, withoutAssessmentLog } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { findGitFolder } from '../../core/system/git-folder.ts';
import { type DecodedText, readDecodedText, readText, requireValidText } from '../../core/system/read-text.ts';
import { appendTextKeepingEncoding, writeTextKeepingEncoding } from '../../core/system/write-text.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';
import { canReplaceFile, isEditable } from '../../engine/catalog/editable.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { appendLogEntries, countTextLines, extractLogEntries, hasLogEntry } from './assessment-log-text.ts';
import { renderLogEntry } from './view/log-entry.ts';

const LOG_FILE = 'ASSESSMENTS.md';
/** A log is moved out of SKILL.md before the file reaches the advised limit of 500 lines. */
const MAX_INLINE_LINES = 480;

interface LogWriteResult {
  readonly file: string;
  /** The log was taken out of the skill's own file just now. */
  readonly moved: boolean;
}

type LogOwner = Pick<Assessment, 'skill' | 'copy'>;

function logFileInFolder(folder: string): string {
  const existing = fs.readdirSync(folder).find((file) => file.toLowerCase() === LOG_FILE.toLowerCase());
  return path.join(folder, existing ?? LOG_FILE);
}

function logFileInState(state: string, { skill: name, copy }: LogOwner): string {
  const plain = name.replace(/[^\w-]/g, '-').slice(0, 100);
  const suffix = plain === name && copy === '' ? '' : `-${digest(name, copy).slice(0, 6)}`;
  return path.join(state, 'logs', `${plain}${suffix}.md`);
}

/** Where a log goes when it is not inline. Beside a legacy command, a Markdown file would become a command. */
function chooseSeparateLogFile(state: string, skill: Skill | null, named: LogOwner): string {
  const beside = isEditable(skill) && skill.folder !== null && logFileInFolder(skill.folder);
  return beside && canReplaceFile(beside) ? beside : logFileInState(state, named);
}

/** Whether the skill's own files are to be left alone. A change that nobody asked for would make `git pull` fail. */
export function logsInState({ config }: Workspace, skill: Skill, unattended: boolean): boolean {
  if (config.log !== 'auto' || !unattended) return config.log === 'state';
  return [skill.path, path.join(path.dirname(skill.path), LOG_FILE)].some((file) => findGitFolder(file) !== null);
}

/** The text of each of a skill's logs. An unreadable one is skipped here, and reported when an entry is written. */
export function readAssessmentLogs(state: string, skill: Skill | null, named: LogOwner): string[] {
  const readers = [
    () => skill && extractLogEntries(readText(skill.path) ?? ''),
    () => skill?.folder && readText(logFileInFolder(skill.folder)),
    () => readText(logFileInState(state, named)),
  ];
  return readers.flatMap((read) => {
    try {
      return read() ?? [];
    } catch {
      return [];
    }
  });
}

/** False when there is no room, or when the entry would count as instructions, as it would in an unclosed fence. */
function tryAddInline(file: string, own: DecodedText, entry: string, linesElsewhere: number): boolean {
  const { head, body } = splitFrontmatter(own.text);
  if (body.trim() === '') return false;
  const longer = head + appendLogEntries(body, entry);
  const revisionOf = (text: string): string => revisionId(parseFrontmatter(text).body);
  if (countTextLines(longer) + linesElsewhere > MAX_INLINE_LINES || revisionOf(longer) !== revisionOf(own.text))
    return false;
  writeTextKeepingEncoding(file, longer, own);
  return true;
}

function addEntry({ paths, config }: Workspace, skill: Skill | null, assessment: Assessment): LogWriteResult {
  const entry = renderLogEntry(assessment);
  const file = chooseSeparateLogFile(paths.state, skill, assessment);
  const separate = readDecodedText(file);
  const kept = separate?.text ?? '';
  if (hasLogEntry(kept, assessment)) return { file, moved: false };

  const own = isEditable(skill) ? readDecodedText(skill.path) : null;
  // A comment or block text in the frontmatter can look like a log, so only the body is searched.
  const { head, body } = splitFrontmatter(own?.text ?? '');
  const inline = extractLogEntries(body);
  if (skill && own && (inline !== null || config.log === 'inline')) {
    requireValidText(skill.path, own);
    // Count a log that was moved out earlier, so that a new one does not start in the space that it freed.
    const linesElsewhere = inline === null && findAssessmentLog(kept) ? countTextLines(kept) : 0;
    if (hasLogEntry(body, assessment) || tryAddInline(skill.path, own, entry, linesElsewhere))
      return { file: skill.path, moved: false };
  }
  // The copy is written first: a crash between the two writes then loses nothing.
  const longer = appendLogEntries(kept, inline ? `${inline}\n\n${entry}` : entry);
  if (separate && !inline && longer.startsWith(kept))
    appendTextKeepingEncoding(file, longer.slice(kept.length), separate);
  else writeTextKeepingEncoding(file, longer, separate ?? (inline ? own : null));
  if (skill && inline !== null) writeTextKeepingEncoding(skill.path, head + withoutAssessmentLog(body), own);
  return { file, moved: inline !== null };
}

/**
 * Adds an entry to the skill's Assessment Log, unless it is already there or nothing was testable. A write failure
 * becomes a finding rather than an error, because the assessment may have been paid for.
 */
export function logAssessment(
  workspace: Workspace,
  skill: Skill | null,
  assessment: Assessment,
  unattended: boolean = false,
): Assessment {
  if (assessment.passRate === null || workspace.config.log === 'none') return assessment;
  const host = skill && !logsInState(workspace, skill, unattended) ? skill : null;
  const withFinding = (kind: FindingKind, message: string): Assessment => ({
    ...assessment,
    findings: [
      ...assessment.findings,
      { kind, message, action: null, evidence: [`Pass rate: ${assessment.passRate}%`] },
    ],
  });
  try {
    // The database's lock stops two commands from overwriting each other's entry.
    const { file, moved } = workspace.store.write(() => addEntry(workspace, host, assessment));
    const notice = `The log has moved from ${skill?.path} to ${file}, to keep the skill well under 500 lines.`;
    return { ...(moved ? withFinding('log-moved', notice) : assessment), log: file };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return withFinding('log-unwritten', `The log has no entry for this assessment. ${error.message} ${error.hint}`);
  }
}
