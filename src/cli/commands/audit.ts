import type { Command } from 'commander';
import { formatLocalTime, type Period, toPeriod } from '../../core/base/time.ts';
import { needsDecision } from '../../core/domain/finding.ts';
import { displayPath, wrapText } from '../../core/text/terminal.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { runAudit } from '../../features/audit/audit.ts';
import { findScheduledTimes } from '../../features/audit/scheduled-times.ts';
import type { AuditResult } from '../../features/audit/types.ts';
import { auditToJson } from '../../features/audit/view/json.ts';
import { renderAudit } from '../../features/audit/view/terminal.ts';
import { parseTeamUrl } from '../../features/team/address.ts';
import { paths, stderrTerminal, terminal } from '../environment.ts';
import { parseDollars } from '../flags/parsers.ts';
import { addPeriodFlags } from '../flags/period.ts';
import { catchUpWithProgress } from '../steps/sync-history.ts';
import { failGate, note, print, printJson, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { listUnnamedFiles } from '../terminal/written-files.ts';

interface Flags extends Period {
  readonly all?: boolean;
  readonly due?: boolean;
  readonly dryRun?: boolean;
  readonly quiet?: boolean;
  readonly budget?: number;
  readonly log: boolean;
  readonly strict?: boolean;
  readonly team?: boolean;
  readonly json?: boolean;
}

function describeSkippedAudit(workspace: Workspace, { why, reports }: AuditResult & { ran: false }): string {
  if (why === 'running') return 'Another audit is running, so this one has nothing to do.';
  const next = formatLocalTime(findScheduledTimes(workspace, workspace.now()).next);
  return `No audit is due until ${next}.${reports ? `\nThe latest report: ${displayPath(terminal, reports.html)}` : ''}`;
}

async function run(flags: Flags): Promise<void> {
  const { due, dryRun, quiet = false, all = false, budget, log, strict, team, json } = flags;
  const period = toPeriod(flags);
  // A server that is down is a warning, but asking for the team with no usable address is a mistake.
  if (team) parseTeamUrl(paths);
  const workspace = await openWorkspace(paths);
  const { problems } = await catchUpWithProgress(workspace, quiet);
  if (dryRun) return (await import('../steps/audit-dry-run.ts')).printAuditDryRun(workspace, { budget, json });
  const seen = process.stdout.isTTY === true;
  const announce = (sentence: string): void => note(wrapText(stderrTerminal, sentence));
  const audit = (report?: (text: string) => void): Promise<AuditResult> =>
    runAudit(workspace, { ...period, due, log, team, seen, problems, report, capUsd: budget, announce });
  const result = await (quiet ? audit() : withProgress(audit));
  if (result.ran && result.audit.team?.warning) warn(result.audit.team.warning);
  if (json) printJson({ ...auditToJson(result), written: listUnnamedFiles() });
  else if (result.ran) print(renderAudit(terminal, result.audit, result.reports, { quiet, all }));
  else if (!quiet) print(describeSkippedAudit(workspace, result));
  if (strict && result.ran && result.audit.findings.some(needsDecision)) failGate();
}

export function define(command: Command): void {
  command
    .summary('run usage, lint and assess on all skills, and write one report')
    .description('check every skill in every project, and write a report of the decisions to make')
    .option('--due', 'run only if no audit has run since the last scheduled time')
    .option('--quiet', 'print only the findings')
    .option('--all', 'print older findings in full, and every member of a long list');
  addPeriodFlags(command, 'count uses and costs')
    .option('--budget <usd>', 'spend no more than this, within what is left of budget.weeklyUsd', parseDollars)
    .option('--dry-run', 'show the plan and its estimated cost, and spend nothing')
    .option('--no-log', "leave the skills' Assessment Logs alone")
    .option('--strict', 'exit 1 when a finding needs a decision')
    .option('--team', "count everyone's use, and add the team's pass rates")
    .option('--json', 'print the result as JSON')
    .action(run);
}
