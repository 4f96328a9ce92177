import fs from 'node:fs';
import { formatCommand } from '../../core/base/strings.ts';
import type { AssessedAssertion, Assessment } from '../../core/domain/assessment.ts';
import { type Finding, skillCommand } from '../../core/domain/finding.ts';
import type { FindingKind } from '../../core/domain/finding-kinds.ts';
import { describeFailures } from '../assess/health-findings.ts';
import { addBattleToFinding } from '../battle/decline/finding.ts';
import { problemFindings } from '../diagnose/problem-findings.ts';
import { nameForRetire } from '../usage/findings.ts';
import type { SkillAuditResult } from './audit-skill.ts';
import { isEnabledSkill } from './targets.ts';
import { explainUnmet } from './view/evidence.ts';

/** These describe the same failed runs, so an audit reports only the first that a skill has. */
const HEALTH_KINDS: readonly FindingKind[] = [
  'confirmed-decline',
  'failing-from-start',
  'critical-unmet',
  'failing',
  'suspected-decline',
];

/** Says what each failed run did, where the assessment gives the pattern that it did not match. */
function explainFailures(
  finding: Finding,
  { assertions, sample }: Assessment,
  { failedRuns }: SkillAuditResult,
): Finding {
  const explain = (assertion: AssessedAssertion): AssessedAssertion => ({
    ...assertion,
    evidence: assertion.evidence.map((each) => explainUnmet(assertion, each, failedRuns.get(each.execution))),
  });
  const plain = new Map(assertions.map((each) => [describeFailures([each])[0], describeFailures([explain(each)])[0]]));
  const lines = (finding.evidence ?? []).map((line) => plain.get(line) ?? line);
  // One run often fails several assertions, and what it did is told once.
  const withoutAssertion = (line: string): string => line.replace(/, "[^"]*":/, '');
  return {
    ...finding,
    evidence: lines.filter(
      (line, index) => lines.findIndex((other) => withoutAssertion(other) === withoutAssertion(line)) === index,
    ),
    lastSeenAt: sample.find(({ execution }) => failedRuns.has(execution))?.at,
  };
}

function healthFinding(worst: Finding, assessment: Assessment, result: SkillAuditResult): Finding {
  const {
    target: { skill, index },
    queueError,
    diff,
  } = result;
  const { revision, installedRevision, battle } = assessment;
  const finding = { ...explainFailures(worst, assessment, result), diff };
  // Once the text that lost is edited or replaced, the battle has nothing left to settle.
  if (!skill || (battle?.status === 'done' && revision !== null && revision !== installedRevision)) return finding;
  const hasNamesake = index.installed.some((other) => other !== skill && other.name === skill.name);
  const retire =
    skill.scope === 'plugin'
      ? formatCommand('retire', skill.owner, '--plugin')
      : skillCommand('retire', nameForRetire(index, skill, hasNamesake));
  return addBattleToFinding(finding, battle, { retire, queueError });
}

/** A skill that last ran in a folder that this machine lacks was not removed by the user: it lives somewhere else. */
function livesElsewhere({ target: { skill, kind, uses } }: SkillAuditResult): boolean {
  const project = uses[0]?.project;
  return skill === null && kind !== 'built-in' && typeof project === 'string' && !fs.existsSync(project);
}

/** What a skill's runs show. A skill that was removed or retired needs no decision. */
export function assessmentFindings(result: SkillAuditResult): Finding[] {
  const { name, path, assessment, diagnosis, failure, target, activity } = result;
  const problems = diagnosis ? problemFindings({ ...diagnosis, skill: name }) : [];
  if (problems.length > 0 && livesElsewhere(result)) {
    return problems.map((finding) => ({
      ...{ ...finding, skill: name, uses: activity.recent, action: null },
      message: `${finding.message} The skill is not installed on this machine.`,
    }));
  }
  if (!isEnabledSkill(target)) return [];
  const all = (assessment?.findings ?? []).flatMap((each) =>
    each.inAudit === null ? [] : { ...each, ...each.inAudit },
  );
  const [worst] = HEALTH_KINDS.flatMap((kind) => all.filter((finding) => finding.kind === kind));
  return [
    ...(worst && assessment ? [healthFinding(worst, assessment, result)] : []),
    ...problems,
    ...all.filter(({ kind }) => !HEALTH_KINDS.includes(kind)),
    ...(failure ? [failure] : []),
  ].map((finding) => ({ ...finding, skill: name, path: path ?? undefined }));
}
