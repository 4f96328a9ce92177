import { formatIsoTime, withIsoTime } from '../../../core/base/time.ts';
import type { Assessment } from '../../../core/domain/assessment.ts';
import type { AssessResult, AuditReportResult, FindingResult } from '../../../core/domain/results.ts';
import { assessmentToJson } from '../../assess/view/json.ts';
import { usageJson } from '../../usage/view/json.ts';
import type { Audit, AuditResult, RankedFinding, SkillRow } from '../types.ts';
import { auditTeamToJson } from './team.ts';

/** Every audit adds to each skill's trend, and a report must not grow with them. */
const MAX_TREND = 13;

function findingJson(finding: RankedFinding): FindingResult {
  const { kind, severity, skill = null, message, action, evidence, path = null, uses, key, isNew, since } = finding;
  const json = { kind, severity, skill, message, action, evidence, path, uses, key };
  return { ...json, new: isNew, worse: finding.age === 'worse', since: formatIsoTime(since), phrases: finding.phrases };
}

function shortAssessmentJson(assessment: Assessment): AssessResult {
  const { trend, logged } = assessment;
  return assessmentToJson({ ...assessment, trend: trend.slice(-MAX_TREND), logged: logged.slice(-MAX_TREND) });
}

function activityJson({ skills, periods }: Audit): object[] {
  return skills.map(({ name, path, activity }) => ({
    skill: name,
    path,
    total: activity.total,
    last30Days: { uses: activity.recent, inputTokens: activity.inputTokens, outputTokens: activity.outputTokens },
    from: formatIsoTime(periods.chart.from),
    uses: activity.uses,
    passRates: activity.passRates,
  }));
}

function rowJson({ name, path, status, listingTokens, audited }: SkillRow): object {
  return {
    ...{ skill: name, path, status, listingTokens },
    uses: audited?.activity.inPeriod ?? 0,
    trouble: { runs: audited?.totals.troubled ?? 0, of: audited?.totals.cost.runs ?? 0 },
    medianUsd: audited?.totals.cost.medianUsd ?? null,
  };
}

/** An audit as `--json` gives it. One that did not run has the same keys, and points to the latest reports. */
export function auditToJson(result: AuditResult): AuditReportResult {
  const audit = result.ran ? result.audit : null;
  return {
    ran: result.ran,
    skipped: result.ran ? null : result.why,
    at: audit && formatIsoTime(audit.at),
    findings: audit?.findings.map(findingJson) ?? [],
    decisions: (audit?.decisions ?? []).map(({ kind, severity, title, advice, action, folded, findings }) => ({
      ...{ kind, severity, title, advice, action, folded },
      findings: findings.map(({ key }) => key),
    })),
    resolved: audit?.resolved.length ?? 0,
    dismissed: audit?.dismissed.map(findingJson) ?? [],
    progress: (audit?.progress ?? []).map(({ skill, problem: { id, title, status, edited, cleanRuns, fixTest } }) => ({
      skill,
      problem: id,
      title,
      status,
      edited,
      cleanRuns,
      fixTest: fixTest && withIsoTime(fixTest),
    })),
    skills: audit?.rows.map(rowJson) ?? [],
    assessments: audit?.skills.flatMap(({ assessment }) => (assessment ? shortAssessmentJson(assessment) : [])) ?? [],
    activity: audit ? activityJson(audit) : [],
    usage: audit && usageJson(audit.usage),
    team: audit && auditTeamToJson(audit),
    costUsd: audit?.spending.spentUsd ?? 0,
    paidBy: audit?.spending.payers ?? [],
    reports: result.reports ?? { markdown: null, html: null, json: null },
  };
}
