import type { Assessment } from '../../core/domain/assessment.ts';
import type { BattleSummary } from '../../core/domain/battle.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { AuditedKind, Severity } from '../../core/domain/finding-kinds.ts';
import type { Diagnosis, Problem } from '../../core/domain/problem.ts';
import type { TeamAudit } from '../../core/domain/team.ts';
import type { OpenFinding } from '../../engine/store/findings.ts';
import type { UsageReport } from '../usage/types.ts';
import type { SkillActivity } from './activity.ts';
import type { RunOutline } from './failed-runs.ts';
import type { AuditPeriods } from './periods.ts';
import type { RunTotals } from './run-totals.ts';

/** The part of a report that a finding belongs in. */
export type AuditTopic = 'recording' | 'runs' | 'missed' | 'housekeeping';

/** A finding with its defaults filled in. */
export interface KeyedFinding extends Finding {
  readonly kind: AuditedKind;
  readonly severity: Severity;
  readonly topic: AuditTopic;
  readonly action: string;
  readonly evidence: readonly string[];
  readonly uses: number;
  readonly count: number;
  readonly lastSeenAt: number;
  /** Stored, so that the next audit can tell which findings are new. */
  readonly key: string;
}

/** A finding as an audit reports it, after comparing it with the last audit. */
export interface RankedFinding extends KeyedFinding, Pick<OpenFinding, 'since' | 'worseAt'> {
  /** The last audit did not show it. */
  readonly isNew: boolean;
  /** Whether it got worse, or was first found, in the last few days. */
  readonly age: 'worse' | 'recent' | 'old';
}

/** Findings to be decided together: those of one kind, or all that can be switched off. */
export interface AuditDecision extends Pick<RankedFinding, 'kind' | 'severity' | 'topic'> {
  readonly title: string;
  readonly advice: string;
  readonly isSwitchOff: boolean;
  /** One command for all of its findings, where there is one. */
  readonly action: string | null;
  /** New findings first, then by rank. */
  readonly findings: readonly RankedFinding[];
  /** Earlier reports have said all of it. */
  readonly folded: boolean;
}

/** A problem that is gone, or whose text has been edited. */
export interface ProblemProgressNews {
  readonly skill: string;
  readonly problem: Problem;
}

export type SkillStatus =
  | 'active'
  | 'stale'
  | 'dead'
  | 'too new'
  | 'does not load'
  | 'off'
  | 'background'
  | 'unknown'
  | 'built in'
  | 'not installed';

/** A line of the table of skills. */
export interface SkillRow extends Pick<AuditedSkill, 'name' | 'path' | 'project'> {
  readonly status: SkillStatus;
  readonly listingTokens: number;
  /** Null when it has never run. */
  readonly audited: AuditedSkill | null;
}

/** A skill that has been used. */
export interface AuditedSkill {
  readonly name: string;
  /** Null when it is not installed. */
  readonly path: string | null;
  /** The folder of the project that owns it, if one does. */
  readonly project: string | null;
  readonly activity: SkillActivity;
  /** Null when it could not be assessed. */
  readonly assessment: Assessment | null;
  /** Part of the assessment, and known even when the suite is broken. */
  readonly diagnosis: Diagnosis | null;
  /** Its runs in the report's period, and those that are news. */
  readonly totals: RunTotals;
  readonly news: RunTotals;
  /** By the run's id. */
  readonly failedRuns: ReadonlyMap<string, RunOutline>;
}

export interface Audit {
  readonly at: number;
  readonly previousAt: number | null;
  /** The most urgent first. */
  readonly findings: readonly RankedFinding[];
  /** The same findings, grouped. */
  readonly decisions: readonly AuditDecision[];
  /** The last audit's findings that are gone. */
  readonly resolved: readonly OpenFinding[];
  /** The last audit's findings in projects that this one may not read. They stay open, and are in no other list. */
  readonly unchecked: readonly OpenFinding[];
  /** Those that the user has hidden. They are in no other list. */
  readonly dismissed: readonly RankedFinding[];
  readonly progress: readonly ProblemProgressNews[];
  readonly rows: readonly SkillRow[];
  readonly usage: UsageReport;
  /** Null when no team's server is set. */
  readonly team: TeamAudit | null;
  readonly periods: AuditPeriods;
  /** The most used first. */
  readonly skills: readonly AuditedSkill[];
  /** The latest, newest first. */
  readonly battles: readonly BattleSummary[];
  readonly spending: {
    readonly spentUsd: number;
    readonly leftUsd: number;
    readonly weeklyUsd: number;
    /** Phrases that follow "paid by". Empty when nothing was spent. */
    readonly payers: readonly string[];
  };
  /** Paths below it are shown with `~`. */
  readonly home: string;
  /** True for the demo's audit, whose reports say that the data is made up. */
  readonly madeUp: boolean;
}

export type ReportFiles = Readonly<Record<'markdown' | 'html' | 'json', string>>;

export type AuditResult =
  | { readonly ran: true; readonly audit: Audit; readonly reports: ReportFiles }
  | { readonly ran: false; readonly why: 'not-due' | 'running'; readonly reports: ReportFiles | null };
