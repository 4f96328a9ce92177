import path from 'node:path';
import type { Skill } from '../../core/domain/skill.ts';
import { isCabinetMember } from '../../core/domain/triage.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { lintInstalled } from '../lint/lint-installed.ts';
import type { UsageReport } from '../usage/usage.ts';
import type { Examination } from './examine.ts';
import type { Found } from './finding.ts';
import { gainFindings } from './gain-findings.ts';
import { healthFindings } from './health-findings.ts';
import { lintFindings } from './lint-findings.ts';
import { missedRuns } from './missed-runs.ts';
import { recordingFindings } from './recording-findings.ts';
import { subjectsOf } from './subject.ts';
import { usageFindings } from './usage-findings.ts';

export interface Library {
  readonly installed: readonly Skill[];
  readonly usage: UsageReport;
  /** Sentences on what could not be read. */
  readonly problems: readonly string[];
}

/** Lint comes upon some faults that use or an assessment has shown already. The first telling of each is kept. */
function withoutRepeats(found: readonly Found[]): Found[] {
  const told = new Map<string, Found>();
  for (const each of found) {
    const key = [each.kind, each.path, each.identity].join('\0');
    if (!told.has(key)) told.set(key, each);
  }
  return [...told.values()];
}

export async function collectFindings(
  workspace: Workspace,
  { installed, usage, problems }: Library,
  examinations: readonly Examination[],
): Promise<Found[]> {
  const uses = new Map(examinations.map((each) => [each.path, each.activity.recent]));
  const subjectAt = subjectsOf(installed, uses);
  const membersRan = examinations.filter(({ name, activity }) => isCabinetMember(name) && activity.recent > 0).length;
  const ofHealth = examinations.flatMap((examination) => {
    const subject = subjectAt(examination.path);
    return subject ? healthFindings(examination, subject, membersRan) : [];
  });
  const linted = await lintInstalled(workspace.paths, installed);
  const strays = linted.skills.flatMap((each) => (each.scope === null ? path.dirname(each.path) : []));
  const unread = [
    ...problems.filter((problem) => !strays.some((folder) => problem.includes(folder))),
    ...examinations.flatMap(({ assessment }) =>
      (assessment?.findings ?? []).flatMap(({ kind, message }) => (kind === 'triage-unreadable' ? message : [])),
    ),
  ];
  return withoutRepeats([
    ...ofHealth,
    ...missedRuns(workspace, installed, subjectAt),
    ...gainFindings(workspace, examinations, subjectAt),
    ...lintFindings(linted, (file) => uses.get(file) ?? 0),
    ...usageFindings(usage, subjectAt),
    ...recordingFindings(workspace, unread),
  ]);
}
