import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import { renderAssessment } from '../../features/assess/view/assessment.ts';
import { assessmentToJson } from '../../features/assess/view/json.ts';
import type { ReportFiles } from '../../features/audit/types.ts';
import { renderAudit } from '../../features/audit/view/terminal.ts';
import { type DemoResult, runDemo } from '../../features/demo/demo.ts';
import { DEFAULT_DEMO_SKILLS, MIN_DEMO_SKILLS } from '../../features/demo/made-up-home.ts';
import { renderDemoClosing, renderDemoOpening, renderDemoStep } from '../../features/demo/view/demo.ts';
import { usageJson } from '../../features/usage/view/json.ts';
import { renderUsage } from '../../features/usage/view/report.ts';
import { paths as ownPaths, terminal } from '../environment.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { print, printJson } from '../terminal/output.ts';
import { dropUnnamedFiles } from '../terminal/written-files.ts';

/** Every made-up session lists every skill, so the history grows with the square of the size. */
const LARGEST_LIBRARY = 1000;

interface Flags {
  readonly skills: number;
  readonly keep?: boolean;
  readonly json?: boolean;
}

/** Unless --keep is given, the demo's folder is removed, so the reports are copied out of it first. */
function saveReports({ audited: { reports } }: DemoResult, { keep }: Flags): ReportFiles {
  if (keep) return reports;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-report-'));
  const saved = (file: string): string => {
    const copy = path.join(folder, `report${path.extname(file)}`);
    fs.copyFileSync(file, copy);
    return copy;
  };
  return { markdown: saved(reports.markdown), html: saved(reports.html), json: saved(reports.json) };
}

function printDemo(demo: DemoResult, reports: ReportFiles, { skills, keep }: Flags): void {
  const { paths, usage, assessments, audited } = demo;
  const view = { ...terminal, home: paths.home };
  print(renderDemoOpening(view, skills));
  print(renderDemoStep(view, 'skill-usage', renderUsage(view, usage, { quiet: false })));
  for (const assessment of assessments) {
    print(renderDemoStep(view, `assess ${assessment.skill}`, renderAssessment(view, assessment)));
  }
  print(renderDemoStep(view, 'skill-health audit', renderAudit(view, audited.audit, audited.reports, { quiet: true })));
  print(renderDemoClosing(view, keep ? { ...paths, teamUrl: ownPaths.teamUrl } : null, reports.html));
}

async function run(flags: Flags): Promise<void> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-demo-')));
  try {
    const demo = await runDemo(folder, flags.skills);
    const reports = saveReports(demo, flags);
    if (flags.json) {
      const results = { usage: usageJson(demo.usage), assessments: demo.assessments.map(assessmentToJson) };
      printJson({ madeUp: true, folder: flags.keep ? folder : null, ...results, reports });
    } else printDemo(demo, reports, flags);
  } finally {
    dropUnnamedFiles();
    if (!flags.keep) fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function define(command: Command): void {
  command
    .description('show the reports on made-up skills, without touching yours')
    .option(
      '--skills <n>',
      'how many skills to make up',
      wholeNumberParser(MIN_DEMO_SKILLS, LARGEST_LIBRARY),
      DEFAULT_DEMO_SKILLS,
    )
    .option('--keep', 'keep the temporary folder, to try other commands on it')
    .option('--json', 'print the reports as JSON')
    .action(run);
}
