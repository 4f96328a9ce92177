import path from 'node:path';
import type { Finding } from '../../core/domain/finding.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { lintFindings } from '../lint/findings.ts';
import { gainFindings } from '../optimize/gain-findings.ts';
import { usageFindings } from '../usage/findings.ts';
import { assessmentFindings } from './assessment-findings.ts';
import type { SkillAuditResult } from './audit-skill.ts';
import type { SkillChecks } from './background/check-skills.ts';
import { inactiveMemberFindings, missedActivationFindings } from './cabinet-findings.ts';
import type { Inventory } from './inventory.ts';
import { deniedProjectFinding, recordingFindings } from './recording-findings.ts';
import { isEnabledSkill } from './targets.ts';

interface FindingSources extends Pick<Inventory, 'index' | 'usage' | 'problems' | 'denied'>, SkillChecks {
  readonly results: readonly SkillAuditResult[];
  /** Skills' uses in the last 30 days, by path. */
  readonly recentUses: (path: string) => number;
}

/** Gathers every feature's findings. Where two features find the same thing, the one listed first is reported. */
export function collectFindings(workspace: Workspace, sources: FindingSources): Finding[] {
  const { index, usage, results, linted, missed, recentUses, problems, denied } = sources;
  const failing = new Set(usage.dead.flatMap(({ reason, path }) => (reason === 'fails-to-load' ? path : [])));
  const live = results.filter(({ target }) => isEnabledSkill(target));
  const assessed = live.flatMap(({ target, assessment }) => (assessment ? target : []));
  // Lint already reports the folders that Claude Code does not load.
  const notLoaded = linted.skills.flatMap((each) => (each.scope === null ? path.dirname(each.path) : []));
  const readErrors = [
    ...problems.filter((problem) => ![...notLoaded, ...denied].some((folder) => problem.includes(folder))),
    ...results.flatMap(({ assessment }) =>
      (assessment?.findings ?? []).flatMap(({ kind, message }) => (kind === 'triage-unreadable' ? message : [])),
    ),
  ];
  // A skill whose job is being asked for needs a better description, not retiring.
  const isWanted = ({ kind, path }: Finding): boolean =>
    (kind === 'dead' || kind === 'stale') && missed.some((finding) => finding.path === path);
  return [
    ...results.flatMap(assessmentFindings),
    ...inactiveMemberFindings(workspace, results),
    ...missedActivationFindings(workspace, index.installed),
    ...missed,
    ...gainFindings(workspace, assessed),
    ...lintFindings(linted, recentUses, failing),
    ...usageFindings(usage, index).filter((finding) => !isWanted(finding)),
    ...recordingFindings(workspace, readErrors),
    ...denied.map(deniedProjectFinding),
  ];
}
