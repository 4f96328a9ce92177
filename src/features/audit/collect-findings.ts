import path from 'node:path';
import type { Finding } from '../../core/domain/finding.ts';
import type { FindingKind } from '../../core/domain/finding-kinds.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { addBattleToFinding } from '../battle/decline/finding.ts';
import { problemFindings } from '../diagnose/problem-findings.ts';
import { lintFindings } from '../lint/findings.ts';
import { lintInstalled } from '../lint/lint-installed.ts';
import { findMissedWork } from '../missed/find-missed.ts';
import { missedFindings } from '../missed/missed-findings.ts';
import { gainFindings } from '../optimize/gain-findings.ts';
import { usageFindings } from '../usage/findings.ts';
import type { SkillAuditResult } from './audit-skill.ts';
import { inactiveMemberFindings, missedActivationFindings } from './cabinet-findings.ts';
import type { Inventory } from './inventory.ts';
import { recordingFindings } from './recording-findings.ts';
import { isEnabledSkill } from './targets.ts';

/** These describe the same failed runs, so an audit reports only the first that a skill has. */
const HEALTH_KINDS: readonly FindingKind[] = [
  'confirmed-decline',
  'failing-from-start',
  'critical-unmet',
  'failing',
  'suspected-decline',
];

interface FindingSources extends Pick<Inventory, 'index' | 'installed' | 'usage' | 'problems'> {
  readonly results: readonly SkillAuditResult[];
  /** Skills' uses in the last 30 days, by path. */
  readonly recentUses: (path: string) => number;
}

function assessmentFindings({ name, path, assessment, failure, queueError }: SkillAuditResult): Finding[] {
  const all = (assessment?.findings ?? []).flatMap((each) =>
    each.inAudit === null ? [] : { ...each, ...each.inAudit },
  );
  const [worst] = HEALTH_KINDS.flatMap((kind) => all.filter((finding) => finding.kind === kind));
  return [
    ...(worst ? [addBattleToFinding(worst, assessment?.battle ?? null, queueError)] : []),
    ...(assessment ? problemFindings(assessment) : []),
    ...all.filter(({ kind }) => !HEALTH_KINDS.includes(kind)),
    ...(failure ? [failure] : []),
  ].map((finding) => ({ ...finding, skill: name, path: path ?? undefined }));
}

/** Gathers every feature's findings. Where two features find the same thing, the one listed first is reported. */
export async function collectFindings(workspace: Workspace, sources: FindingSources): Promise<Finding[]> {
  const { installed, usage, results, recentUses, problems } = sources;
  const live = results.filter(({ target }) => isEnabledSkill(target));
  const assessed = live.flatMap(({ target, assessment }) => (assessment ? target : []));
  const linted = await lintInstalled(workspace.paths, installed);
  // Lint already reports the folders that Claude Code does not load.
  const notLoaded = linted.skills.flatMap((each) => (each.scope === null ? path.dirname(each.path) : []));
  const readErrors = [
    ...problems.filter((problem) => !notLoaded.some((folder) => problem.includes(folder))),
    ...results.flatMap(({ assessment }) =>
      (assessment?.findings ?? []).flatMap(({ kind, message }) => (kind === 'triage-unreadable' ? message : [])),
    ),
  ];
  const missed = missedFindings(findMissedWork(workspace.store, sources.index));
  // A skill whose job is being asked for needs a better description, not retiring.
  const isWanted = ({ kind, path }: Finding): boolean =>
    (kind === 'dead' || kind === 'stale') && missed.some((finding) => finding.path === path);
  return [
    ...live.flatMap(assessmentFindings),
    ...inactiveMemberFindings(workspace, results),
    ...missedActivationFindings(workspace, installed),
    ...missed,
    ...gainFindings(workspace, assessed),
    ...lintFindings(linted, recentUses),
    ...usageFindings(usage, installed).filter((finding) => !isWanted(finding)),
    ...recordingFindings(workspace, readErrors),
  ];
}
