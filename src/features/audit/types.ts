import type { Assessment } from '../../core/domain/assessment.ts';
import type { BattleSummary } from '../../core/domain/battle.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { AuditedKind, Severity } from '../../core/domain/finding-kinds.ts';
import type { TeamAudit } from '../../core/domain/team.ts';
import type { UsageReport } from '../usage/types.ts';
import type { ChartPeriods, SkillActivity } from './activity.ts';

/** A finding as an audit reports it, after comparing it with the last audit. */
export interface RankedFinding extends Finding {
  readonly kind: AuditedKind;
  readonly severity: Severity;
  readonly action: string;
  readonly evidence: readonly string[];
  readonly uses: number;
  /** Stored, so that the next audit can tell which findings are new. */
  readonly key: string;
  readonly isNew: boolean;
  /** The time of the first of the consecutive audits that found it. */
  readonly since: number;
}

/** Findings of one kind, to be decided together. */
export interface AuditDecision extends Pick<RankedFinding, 'kind' | 'severity'> {
  readonly title: string;
  readonly advice: string;
  /** New findings first, then by rank. */
  readonly findings: readonly RankedFinding[];
  readonly newCount: number;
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
}

export interface Audit {
  readonly at: number;
  readonly previousAt: number | null;
  /** The most urgent first. */
  readonly findings: readonly RankedFinding[];
  /** The same findings, grouped. */
  readonly decisions: readonly AuditDecision[];
  /** How many of the last audit's findings are gone. */
  readonly resolved: number;
  readonly usage: UsageReport;
  /** Null when no team's server is set. */
  readonly team: TeamAudit | null;
  readonly periods: ChartPeriods;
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
