import type { IndirectUse } from '../../core/domain/indirect-use.ts';
import { type HistorySpan, MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { SkillScope } from '../../core/domain/skill.ts';
import type { SkillOrigin } from '../../engine/catalog/identity/types.ts';

/** Why a skill was never invoked. The first that fits is given. */
export const DEAD_REASONS = [
  'shadowed',
  'fails-to-load',
  'unexplained-uses',
  'manual-only',
  'description-dropped',
  'offered-not-chosen',
  'too-new',
  'never-offered',
  'no-evidence',
] as const;

export type DeadReason = (typeof DEAD_REASONS)[number];

export interface ListedSkill {
  readonly skill: string;
  /** What Claude Code calls a package's skill whose name another has too. */
  readonly qualifiedName?: string;
  readonly scope: SkillScope;
  readonly owner: string;
  readonly path: string;
  /** The ids of the agents that load it. Left out, like `usedBy`, where Claude Code is the only agent. */
  readonly agents?: readonly string[];
  /** Another listed skill has the same name. */
  readonly hasNamesake: boolean;
  /** An estimate of what its line in the skill listing adds to every session. */
  readonly listingTokens: number;
  /** Uses of its name from a place that is gone, which may or may not have been its own. */
  readonly unexplainedUses: number;
}

export interface DeadSkill extends ListedSkill {
  readonly reason: DeadReason;
  /** The path of the copy that hides it, what goes wrong when it loads, or the uses that are unexplained. */
  readonly detail: string | null;
  /** Sessions in which the model read its file, though no skill that ran names it. */
  readonly otherReads: number;
}

export interface UsedSkill extends ListedSkill {
  /** Invocations. 0 for a skill that was only read or injected. */
  readonly count: number;
  /** This machine's invocations, by the id of the agent. */
  readonly usedBy?: Readonly<Record<string, number>>;
  readonly indirect: IndirectUse;
  /** Of any kind of use. */
  readonly lastAt: number;
  readonly ageDays: number;
  /** `counter` is Claude Code's own inexact count, taken only for a last use from before the history. */
  readonly source: 'history' | 'counter';
  /** In a team's report, how many machines use it. */
  readonly machines?: number;
}

export interface ExcludedSkill extends ListedSkill {
  readonly reason: 'off' | 'not-user-invocable';
  readonly count: number;
}

/** Invoked, and not among the skills that were listed. */
export interface OrphanSkill extends Pick<SkillOrigin, 'kind' | 'project'>, Pick<UsedSkill, 'usedBy'> {
  readonly skill: string;
  readonly count: number;
  readonly lastAt: number;
  readonly machines?: number;
}

/** An enabled plugin none of whose skills was ever used. */
export interface IdlePlugin {
  readonly plugin: string;
  readonly skills: number;
  readonly listingTokens: number;
}

export interface ClassifiedSkills {
  /** By name. */
  readonly dead: readonly DeadSkill[];
  /** Oldest first. */
  readonly stale: readonly UsedSkill[];
  /** Most used first. */
  readonly active: readonly UsedSkill[];
  readonly orphans: readonly OrphanSkill[];
  readonly excluded: readonly ExcludedSkill[];
  /** A skill is here, and is not called dead, when no agent that loads it has any history. */
  readonly unobserved: readonly ListedSkill[];
  readonly idlePlugins: readonly IdlePlugin[];
}

export interface UsageReport extends ClassifiedSkills {
  readonly generatedAt: number;
  readonly days: number;
  /** Set when the report is of one agent alone. */
  readonly agent?: string;
  readonly observed: HistorySpan;
  readonly telemetryFile: string;
  /** Null when only the telemetry file was read. */
  readonly transcripts: string | null;
  readonly skillsDir: string;
  /** Null when the report is of this machine alone. */
  readonly team: { readonly machines: number } | null;
}

/** Whether `retire` can switch it off, which it does in Claude Code's settings. */
export function canRetire({ agents }: Pick<ListedSkill, 'agents'>): boolean {
  return agents?.includes(MAIN_AGENT) ?? true;
}

export function allListedSkills({ dead, stale, active, excluded, unobserved }: ClassifiedSkills): ListedSkill[] {
  return [...dead, ...stale, ...active, ...excluded, ...unobserved];
}

export function sumListingTokens(skills: readonly Pick<ListedSkill, 'listingTokens'>[]): number {
  return skills.reduce((sum, { listingTokens }) => sum + listingTokens, 0);
}

/** Orphans are not flagged: every use of one of Claude Code's bundled skills makes one. */
export function hasDeadOrStale({ dead, stale }: ClassifiedSkills): boolean {
  return dead.length + stale.length > 0;
}
