import fs from 'node:fs';
import path from 'node:path';
import { formatLocalTime } from '../../core/base/time.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { removeUnusedCopies } from '../../engine/store/stored-text/unpacked-copies.ts';
import type { Audit, ReportFiles } from './types.ts';
import { auditToJson } from './view/json.ts';
import { renderAuditMarkdown } from './view/markdown.ts';
import { renderAuditPage } from './view/page/page.ts';

/** A quarter of a year of weekly audits. */
const MAX_REPORTS = 13;
const REPORTS_FOLDER = 'audits';
const DATED_REPORT_NAME = /^(\d{4}-\d\d-\d\d-\d{6})\.(?:md|html|json)$/;

function reportPaths(paths: Paths, stem: string): ReportFiles {
  const base = path.join(paths.state, REPORTS_FOLDER, stem);
  return { markdown: `${base}.md`, html: `${base}.html`, json: `${base}.json` };
}

/** Copies of the newest report, under names that can be bookmarked. */
export function findLatestReports(paths: Paths): ReportFiles | null {
  const files = reportPaths(paths, 'latest');
  return fs.existsSync(files.html) ? files : null;
}

/** The newest is excluded by name, because it does not sort last after the clock is set back. */
function removeOldReports(paths: Paths, newest: string): void {
  const names = fs.readdirSync(path.join(paths.state, REPORTS_FOLDER));
  const stems = new Set(names.flatMap((name) => DATED_REPORT_NAME.exec(name)?.[1] ?? []));
  stems.delete(newest);
  for (const stem of [...stems].sort().slice(0, 1 - MAX_REPORTS)) {
    for (const file of Object.values(reportPaths(paths, stem))) fs.rmSync(file, { force: true });
  }
}

export function writeAuditReports(paths: Paths, audit: Audit): ReportFiles {
  const seconds = `${new Date(audit.at).getSeconds()}`.padStart(2, '0');
  const stem = formatLocalTime(audit.at).replace(' ', '-').replace(':', '') + seconds;
  const reports = reportPaths(paths, stem);
  const texts = {
    markdown: renderAuditMarkdown(audit),
    html: renderAuditPage(audit),
    json: `${JSON.stringify(auditToJson({ ran: true, audit, reports }))}\n`,
  };
  for (const files of [reports, reportPaths(paths, 'latest')]) {
    for (const format of ['markdown', 'json', 'html'] as const) writePrivateFile(files[format], texts[format]);
  }
  removeOldReports(paths, stem);
  removeUnusedCopies(paths.state);
  return reports;
}
