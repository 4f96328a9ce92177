import fs from 'node:fs';
import path from 'node:path';
import { readJsonFile } from '../../agents/claude/settings/json-file.ts';
import { asArray } from '../../core/base/json.ts';
import { pluralize } from '../../core/base/strings.ts';
import { needsDecision } from '../../core/domain/finding.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import type { Audit, ReportFiles } from './types.ts';

/** The SessionStart hook shows its `message` and removes it. */
function noticeFile(paths: Paths): string {
  return path.join(paths.state, 'audit-notice.json');
}

export function removeAuditNotice(paths: Paths): void {
  fs.rmSync(noticeFile(paths), { force: true });
}

/** Writes a notice about findings that are new or worse, or that are still open and were in a notice that nobody has seen. */
export function writeAuditNotice(paths: Paths, { findings, decisions, at }: Audit, reports: ReportFiles): void {
  const earlier = new Set(asArray(readJsonFile(noticeFile(paths), () => {}).keys));
  const unseen = findings.filter(
    (finding) => needsDecision(finding) && (finding.isNew || finding.worseAt === at || earlier.has(finding.key)),
  );
  if (unseen.length === 0) {
    removeAuditNotice(paths);
    return;
  }
  const toMake = decisions.filter((decision) => decision.findings.some((finding) => unseen.includes(finding))).length;
  // No skill is named: names are untrusted text, and this is shown inside Claude Code.
  const message = `skill-health: an audit has new findings, with ${pluralize(toMake, 'decision')} to make. Open ${toSingleLine(reports.html)}`;
  const notice = { message, report: reports.html, keys: unseen.map(({ key }) => key) };
  writePrivateFile(noticeFile(paths), JSON.stringify(notice));
}
