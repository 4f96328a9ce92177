import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { DAY } from '../../core/base/time.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { listListingCounts, listSessionEnds } from '../../engine/store/invocations.ts';
import type { Store } from '../../engine/store/store.ts';
import type { LintReport } from '../lint/diagnostics.ts';
import type { DeadSkill, UsageReport } from '../usage/types.ts';

/** The history keeps a failed load for good. It is over once the inline command is gone, or its missing script is there. */
function isLoadFailureFixed({ detail }: DeadSkill, { path, defect }: Skill): boolean {
  if (defect !== null || !detail?.includes('!`')) return false;
  const commands = findInlineCommands(readText(path) ?? '');
  const isScriptInFolder = (command: string): boolean => /\$\{CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}/.test(command);
  return commands.length === 0 || (/no such file/i.test(detail) && commands.every(isScriptInFolder));
}

/**
 * `usage` says why each skill was never invoked. A report asks for a decision, so it also takes as too new a skill that
 * was first offered in the last `days`, and one whose failure to load has been fixed.
 */
export function markTooNew(
  store: Store,
  usage: UsageReport,
  installed: readonly Skill[],
  linted: LintReport,
): UsageReport {
  const since = usage.generatedAt - usage.days * DAY;
  const sessionEnds = listSessionEnds(store, since);
  const offers = new Map(listListingCounts(store).map(({ skill, described, bare }) => [skill, described + bare]));
  const skills = new Map(installed.map((skill) => [skill.path, skill]));
  const faulty = new Set(
    linted.skills.flatMap(({ path, findings }) => (findings.some(({ severity }) => severity !== 'note') ? path : [])),
  );
  const isTooNew = (dead: DeadSkill): boolean => {
    const skill = skills.get(dead.path);
    if (!skill) return false;
    if (dead.reason === 'fails-to-load') return !faulty.has(dead.path) && isLoadFailureFixed(dead, skill);
    if (dead.reason !== 'offered-not-chosen' || skill.since < since) return false;
    // A file's time also changes when it is copied, so the offers must all fit into the sessions since.
    const offered = offers.get(skill.qualifiedName ?? skill.name) ?? Number.POSITIVE_INFINITY;
    return offered <= sessionEnds.filter((at) => at >= skill.since).length;
  };
  const dead = usage.dead.map((each): DeadSkill => (isTooNew(each) ? { ...each, reason: 'too-new' } : each));
  const young = new Set(dead.flatMap(({ reason, owner }) => (reason === 'too-new' ? owner : [])));
  return { ...usage, dead, idlePlugins: usage.idlePlugins.filter(({ plugin }) => !young.has(plugin)) };
}
