import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { formatLocalDate } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { readDecodedText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { appendTextKeepingEncoding, writeTextKeepingEncoding } from '../../core/system/write-text.ts';
import { canReplaceFile } from '../../engine/catalog/editable.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { formatLogLine, formatPromotedDiff } from './view/format.ts';
import { renderOptimizationReport } from './view/result.ts';

const LOG_FILE = 'optimization-log.md';

/** In the skill's folder if possible. Beside a legacy command, a Markdown file would become another command. */
function chooseLogFile(state: string, { skill, file, folder, ofPlugin }: Optimization): string {
  const beside = folder !== null && !ofPlugin && canReplaceFile(file) && path.join(folder, LOG_FILE);
  if (beside && canReplaceFile(beside)) return beside;
  // A plugin's path changes with each update, so its skill is identified by name.
  const suffix = digest(ofPlugin ? skill : file).slice(0, 6);
  return path.join(state, 'logs', `${skill.replace(/[^\w-]/g, '-').slice(0, 100)}-${suffix}`, LOG_FILE);
}

/** Returns the log's path, or null if it cannot be written: that must not lose a result that was paid for. */
export function appendToLog(
  { paths, now }: Workspace,
  optimization: Optimization,
  event: 'result' | 'applied' | 'undone',
): string | null {
  const file = chooseLogFile(paths.state, optimization);
  const line = `- ${formatLocalDate(now())} ${formatLogLine(optimization, event)}`;
  try {
    const log = readDecodedText(file);
    const lineEnd = log?.text.includes('\r\n') ? '\r\n' : '\n';
    if (log) appendTextKeepingEncoding(file, `${/(^|\n)$/.test(log.text) ? '' : lineEnd}${line}${lineEnd}`, log);
    else writeTextKeepingEncoding(file, `# Optimization log\n\n${line}\n`, null);
    return file;
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/** The report and the diff share a name in the state folder, where `forget` deletes them together. */
export function writeResultFiles(
  workspace: Workspace,
  optimization: Optimization,
  redact: Redact,
): Optimization['files'] {
  const { paths, now } = workspace;
  const stem = path.join(paths.state, 'optimizations', `${formatLocalDate(now())}-${optimization.id}`);
  const [report, diff] = [`${stem}.md`, promotedText(optimization) === null ? null : `${stem}.diff`];
  writePrivateFile(report, redact(renderOptimizationReport(optimization)));
  if (diff) writePrivateFile(diff, formatPromotedDiff(optimization));
  return { report, diff, log: appendToLog(workspace, optimization, 'result') };
}
