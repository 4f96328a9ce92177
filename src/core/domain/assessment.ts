import { pluralize } from '../base/strings.ts';
import { FROM_TRIAGE } from './cabinet-triage.ts';
import type { Decline } from './decline.ts';
import type { DeclineBattle } from './decline-battle.ts';
import type { RunEnding } from './execution.ts';
import type { Finding } from './finding.ts';
import type { GradeOutcome } from './grade.ts';
import type { MissedUses } from './missed-job.ts';
import { type Diagnosis, listOpenProblems } from './problem.ts';
import type { AssertionKind, SuiteOrigin } from './suite.ts';
import { type Alarm, type Health, isBelowHealthy, type Verdict, type VerdictSummary } from './verdict.ts';

export const DEFAULT_SAMPLE = 5;
export const DEFAULT_MIN_SAMPLE = 3;
/** The sample is held in memory, and each of its runs may cost a call to the judge. */
export const MAX_SAMPLE = 1000;

export interface AssertionEvidence {
  /** The run's id, or `FROM_TRIAGE` when the evidence comes from a cabinet's triage history. */
  readonly execution: string;
  readonly outcome: GradeOutcome;
  readonly quote: string | null;
  readonly reason: string;
}

export interface AssessedAssertion {
  readonly id: string;
  readonly text: string;
  readonly kind: AssertionKind;
  readonly critical: boolean;
  /** Graded by the judge, not by a check. */
  readonly judged: boolean;
  readonly verdict: Verdict;
  /** Null when it is untestable. */
  readonly passed: boolean | null;
  readonly met: number;
  readonly unmet: number;
  readonly notApplicable: number;
  readonly cannotTell: number;
  readonly errors: number;
  /** One for each sampled execution, newest first. */
  readonly evidence: readonly AssertionEvidence[];
}

export interface SampledExecution {
  readonly execution: string;
  readonly at: number;
  readonly revision: string | null;
  readonly ended: RunEnding;
}

/** How a revision did in its last executions, worked out from the stored grades. */
export interface RevisionHealth {
  readonly revision: string;
  readonly runs: number;
  readonly firstAt: number;
  readonly lastAt: number;
  readonly passRate: number | null;
  readonly health: Health;
}

/** The stored part of an assessment. It holds no text from any transcript. */
export interface AssessmentRecord extends VerdictSummary {
  /** Equal for assessments with the same executions, suite and outcomes. */
  readonly id: string;
  readonly at: number;
  readonly skill: string;
  /** Tells skills of one name apart: the project's folder for a project's skill, else empty. */
  readonly copy: string;
  /** The newest sampled execution's revision, or the installed one when there is no sample. */
  readonly revision: string | null;
  /** Changes when the assertions do, so that a trend can show where its rates stop being comparable. */
  readonly suiteId: string;
  readonly sampled: number;
  readonly alarm: Alarm;
}

/** The pass rate that an entry in an Assessment Log records. */
export interface LoggedRate {
  /** Such as 2026-03-22. */
  readonly day: string;
  readonly passRate: number;
  readonly health: Health;
  /** False for an entry that skill-health wrote. */
  readonly byHand: boolean;
}

export interface Assessment extends AssessmentRecord, Diagnosis {
  /** Its project, if that may not be read. Then `path` is null, although the skill may be installed. */
  readonly deniedProject?: string;
  /** Set when only this agent's runs were assessed. */
  readonly agent?: string;
  /** The skill's file. Null when it is not installed. */
  readonly path: string | null;
  readonly installedRevision: string | null;
  readonly suite: { readonly origin: SuiteOrigin; readonly file: string };
  readonly minSample: number;
  /** Newest first. */
  readonly sample: readonly SampledExecution[];
  /** How many graded executions the alarm is based on. */
  readonly watched: number;
  readonly assertions: readonly AssessedAssertion[];
  readonly declines: readonly Decline[];
  readonly findings: readonly Finding[];
  /** Stored assessments, oldest first, up to this one. */
  readonly trend: readonly AssessmentRecord[];
  /** The log's entries that `trend` lacks, oldest first: written by hand, or on another machine. */
  readonly logged: readonly LoggedRate[];
  /** In the order of their last runs. */
  readonly revisions: readonly RevisionHealth[];
  /** The latest healthy revision other than `revision`. */
  readonly lastHealthyRevision: string | null;
  readonly log: string | null;
  readonly battle: DeclineBattle | null;
  /** Absent in an audit, which has it as a finding. */
  readonly missed?: MissedUses | null;
  /** Its invocations by the id of the agent. Left out when all were in Claude Code. */
  readonly usedBy?: Readonly<Record<string, number>>;
}

/** Executions with an unmet assertion: first those in the sample, then those in a confirmed decline. */
export function listFailingExecutions({ assertions, declines }: Pick<Assessment, 'assertions' | 'declines'>): string[] {
  const unmet = assertions.flatMap(({ evidence }) =>
    evidence.filter(({ outcome, execution }) => outcome === 'unmet' && execution !== FROM_TRIAGE),
  );
  return [...new Set([...unmet.map(({ execution }) => execution), ...declines.flatMap(({ failing }) => failing)])];
}

/** The alarm is on, but only for assertions that never held as often as expected. */
export function isFailingFromStart({ declines }: Pick<Assessment, 'declines'>): boolean {
  return declines.length > 0 && declines.every(({ fromStart }) => fromStart);
}

/** Whether the user wrote the suite for this skill, and keeps it in the skill's folder or the state folder. */
export function isOwnSuite({ origin }: Assessment['suite']): boolean {
  return origin === 'skill' || origin === 'state';
}

/** The general suite can hardly fail, so to pass it is no sign of health. */
export function hasRealSuite({ suite }: Pick<Assessment, 'suite'>): boolean {
  return suite.origin !== 'general';
}

/** The word for a health band in text. Only a real suite can call a skill healthy. */
export function nameHealth(assessment: Pick<Assessment, 'suite'>, health: Health): string {
  return health === 'healthy' && !hasRealSuite(assessment) ? 'passing' : health;
}

/** A skill's state in a few words, for a table. Open problems are never hidden behind a good pass rate. */
export function summarizeHealth(assessment: Pick<Assessment, 'suite' | 'health' | 'problems'>): string {
  const open = listOpenProblems(assessment).length;
  if (open > 0)
    return `${isBelowHealthy(assessment.health) ? `${assessment.health}, ` : ''}${pluralize(open, 'open problem')}`;
  return hasRealSuite(assessment) || isBelowHealthy(assessment.health) ? assessment.health : 'no suite';
}

/** The findings that `assess` lists. It shows a failing assertion as a verdict instead. */
export function listedFindings({ findings }: Pick<Assessment, 'findings'>): Finding[] {
  return findings.filter(({ kind }) => kind !== 'failing');
}

export function listSampledRevisions({ sample }: Pick<Assessment, 'sample'>): string[] {
  return [...new Set(sample.flatMap(({ revision }) => revision ?? []))];
}
