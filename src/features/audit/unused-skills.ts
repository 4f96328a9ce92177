import fs from 'node:fs';
import path from 'node:path';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { findFailedCommand, findNeededScript } from '../../agents/claude/skills/inline-script.ts';
import { DAY } from '../../core/base/time.ts';
import type { LoadFailure } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { listListingCounts, listLoadFailures, listSessionEnds } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { DeadSkill, UsageReport } from '../usage/types.ts';

/** The history keeps a failed load for good. It is over once the inline command is gone, or its missing script is there. */
function isLoadFailureFixed({ message, project }: LoadFailure, skill: Skill, home: string): boolean {
  const failed = findFailedCommand(message);
  if (skill.defect !== null || failed === null) return false;
  const expand = (command: string): string => command.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => skill.folder ?? '');
  const commands = findInlineCommands(readText(skill.path) ?? '').map(expand);
  // With any other variable in it, a command is not quoted as it is written.
  if (!commands.some((command) => command === expand(failed) || command.includes('$'))) return true;
  const script = expand(findNeededScript(failed) ?? '').replace(/^~(?=\/)/, () => home);
  const wasMissing = /no such file|not found/i.test(message) && script.includes('/');
  return wasMissing && fs.existsSync(path.resolve(project ?? home, script));
}

/**
 * `usage` says why each skill was never invoked. A report asks for a decision, so it also takes as too new a skill that
 * was first offered in the last `days`, and one whose failure to load has been fixed.
 */
export function markTooNew({ store, paths }: Workspace, usage: UsageReport, installed: readonly Skill[]): UsageReport {
  const since = usage.generatedAt - usage.days * DAY;
  const sessionEnds = listSessionEnds(store, since);
  const offers = new Map(listListingCounts(store).map(({ skill, described, bare }) => [skill, described + bare]));
  const skills = new Map(installed.map((skill) => [skill.path, skill]));
  const failures = new Map(listLoadFailures(store).map((failure) => [failure.skill, failure]));
  const isTooNew = (dead: DeadSkill): boolean => {
    const skill = skills.get(dead.path);
    if (!skill) return false;
    const failure = failures.get(skill.qualifiedName ?? skill.name);
    if (dead.reason === 'fails-to-load') return failure !== undefined && isLoadFailureFixed(failure, skill, paths.home);
    if (dead.reason !== 'offered-not-chosen' || skill.since < since) return false;
    // A file's time also changes when it is copied, so the offers must all fit into the sessions since.
    const offered = offers.get(skill.qualifiedName ?? skill.name) ?? Number.POSITIVE_INFINITY;
    return offered <= sessionEnds.filter((at) => at >= skill.since).length;
  };
  const dead = usage.dead.map((each): DeadSkill => (isTooNew(each) ? { ...each, reason: 'too-new' } : each));
  const young = new Set(dead.flatMap(({ reason, owner }) => (reason === 'too-new' ? owner : [])));
  return { ...usage, dead, idlePlugins: usage.idlePlugins.filter(({ plugin }) => !young.has(plugin)) };
}
