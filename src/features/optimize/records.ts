import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { localDay } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import { readDecoded } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { appendMarkdownLike, writeMarkdownLike } from '../../core/system/write-like.ts';
import { canReplace } from '../../engine/catalog/editable.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { optimizationReport } from './view/report.ts';
import { diffOf, logLine } from './view/words.ts';

const LOG_FILE = 'optimization-log.md';

/**
 * In the skill's folder if possible. A legacy command has none, and a Markdown file beside it would become a command.
 */
function logFile(state: string, { skill, file, folder, ofPlugin }: Optimization): string {
  const beside = folder !== null && !ofPlugin && canReplace(file) && path.join(folder, LOG_FILE);
  if (beside && canReplace(beside)) return beside;
  // A plugin's path changes with each update, so its skill is identified by name.
  const apart = digest(ofPlugin ? skill : file).slice(0, 6);
  return path.join(state, 'logs', `${skill.replace(/[^\w-]/g, '-').slice(0, 100)}-${apart}`, LOG_FILE);
}

/** Returns the log's path, or null if it cannot be written: that must not lose a result that was paid for. */
export function addToLog(
  { paths, now }: Workspace,
  optimization: Optimization,
  event: 'result' | 'applied' | 'undone',
): string | null {
  const file = logFile(paths.state, optimization);
  const line = `- ${localDay(now())} ${logLine(optimization, event)}`;
  try {
    const log = readDecoded(file);
    const lineEnd = log?.text.includes('\r\n') ? '\r\n' : '\n';
    if (log) appendMarkdownLike(file, `${/(^|\n)$/.test(log.text) ? '' : lineEnd}${line}${lineEnd}`, log);
    else writeMarkdownLike(file, `# Optimization log\n\n${line}\n`, null);
    return file;
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/** The report and the diff share a name in the state folder, where `forget` deletes them together. */
export function writeRecords(workspace: Workspace, optimization: Optimization): Optimization['files'] {
  const { paths, now } = workspace;
  const stem = path.join(paths.state, 'optimizations', `${localDay(now())}-${optimization.id}`);
  const [report, diff] = [`${stem}.md`, promotedText(optimization) === null ? null : `${stem}.diff`];
  writePrivateFile(report, optimizationReport(optimization));
  if (diff) writePrivateFile(diff, diffOf(optimization));
  return { report, diff, log: addToLog(workspace, optimization, 'result') };
}
