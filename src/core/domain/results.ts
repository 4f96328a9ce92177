// What `--json` prints and the library returns. It ships as a type declaration, so it imports nothing.
// Times are in ISO 8601. A kind or reason that is a plain string may gain values.

/** A part whose keys are in the manual, and not declared here. */
type Details = object;

export interface CostResult {
  readonly runs: number;
  /** Null when no run's model has a known price. */
  readonly totalUsd: number | null;
  readonly medianUsd: number | null;
  readonly totalMs: number;
  readonly medianMs: number | null;
}

export interface RunResult {
  readonly id: string;
  readonly skill: string;
  readonly route: string;
  readonly at: string;
  readonly agent: string;
  readonly session: string | null;
  readonly project: string | null;
  readonly revision: string | null;
  readonly model: string | null;
  /** Whether the run is stored. If not, the keys below are null or empty. */
  readonly captured: boolean;
  readonly request: string | null;
  readonly ended: string | null;
  readonly incidents: readonly string[];
  readonly trouble: boolean | null;
  readonly costUsd: number | null;
}

export interface ListedSkillResult {
  readonly skill: string;
  readonly scope: string;
  readonly path: string;
  readonly listingTokens: number;
  /** The ids of the agents that load it. Absent, like `usedBy`, where Claude Code is the only agent. */
  readonly agents?: readonly string[];
}

export interface UsedSkillResult extends ListedSkillResult {
  readonly count: number;
  readonly lastTs: string;
  readonly ageDays: number;
  readonly usedBy?: Readonly<Record<string, number>>;
}

export interface UsageResult {
  readonly generated: string;
  readonly telemetryFile: string;
  readonly skillsDir: string;
  readonly days: number;
  readonly observed: { readonly from: string | null; readonly to: string | null; readonly sessions: number };
  readonly team: { readonly machines: number } | null;
  readonly totals: Readonly<Record<'installed' | 'invocable' | 'dead' | 'stale' | 'active', number>>;
  readonly listingTokens: Readonly<Record<'all' | 'dead' | 'stale', number>> & { readonly estimated: boolean };
  readonly dead: readonly (ListedSkillResult & {
    readonly reason: string;
    readonly detail: string | null;
    readonly advice: string;
  })[];
  readonly stale: readonly UsedSkillResult[];
  readonly active: readonly UsedSkillResult[];
  readonly orphanTelemetry: readonly Pick<UsedSkillResult, 'skill' | 'count' | 'lastTs'>[];
  readonly excluded: readonly string[];
  readonly exclusions: readonly (ListedSkillResult & { readonly reason: string })[];
  readonly unobserved: readonly ListedSkillResult[];
  readonly idlePlugins: readonly { readonly plugin: string; readonly skills: number }[];
}

export interface UsageCostResult {
  readonly since: string | null;
  readonly until: string | null;
  readonly skills: readonly (CostResult & { readonly skill: string })[];
  readonly total: CostResult;
  readonly unstoredRuns: number;
}

export interface ProblemResult {
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  /** The ids of the runs that show it. */
  readonly executions: readonly string[];
  readonly firstAt: string;
  readonly lastAt: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly status: 'open' | 'edited' | 'gone';
  readonly evidence: readonly { readonly execution: string; readonly at: string; readonly quote: string }[];
  readonly action: string;
}

export interface DiagnosisResult {
  readonly problems: readonly ProblemResult[];
  readonly trouble: { readonly runs: number; readonly of: number };
  readonly cost: CostResult;
}

export interface OverviewResult {
  /** The skill that most needs attention is first. */
  readonly skills: readonly (DiagnosisResult & { readonly skill: string; readonly path: string | null })[];
}

export interface AssessResult extends DiagnosisResult {
  readonly skill: string;
  /** Its project, if that may not be read. Then `path` is null, although the skill may be installed. */
  readonly deniedProject?: string;
  /** Set when only this agent's runs were assessed. */
  readonly agent?: string;
  /** Null when the skill is not installed. */
  readonly path: string | null;
  readonly at: string;
  readonly revision: string | null;
  readonly sampled: number;
  readonly sample: readonly { readonly execution: string; readonly at: string }[];
  readonly assertions: readonly {
    readonly id: string;
    readonly text: string;
    readonly critical: boolean;
    readonly verdict: keyof AssessResult['counts'];
    readonly met: number;
    readonly unmet: number;
  }[];
  readonly counts: Readonly<Record<'pass' | 'partial' | 'fail' | 'untestable', number>>;
  /** In whole per cent. Null when no assertion is testable. */
  readonly passRate: number | null;
  readonly health: 'healthy' | 'degrading' | 'unhealthy' | 'unknown';
  readonly alarm: 'none' | 'suspected' | 'confirmed';
  readonly findings: readonly Pick<FindingResult, 'kind' | 'message' | 'action'>[];
  readonly trend: readonly { readonly at: string; readonly passRate: number | null }[];
  readonly declines: readonly Details[];
  readonly revisions: readonly Details[];
  /** The Assessment Log that was written. */
  readonly log: string | null;
}

export interface LintFindingResult {
  readonly rule: string;
  readonly severity: FindingResult['severity'];
  readonly file: string;
  readonly line: number;
  readonly message: string;
  readonly fix: string;
}

export interface LintResult {
  readonly skills: readonly {
    readonly skill: string;
    readonly path: string;
    readonly score: number | null;
    readonly findings: readonly LintFindingResult[];
  }[];
  /** Findings about several skills together. */
  readonly library: readonly LintFindingResult[];
}

export interface FindingResult {
  readonly key: string;
  readonly kind: string;
  readonly severity: 'error' | 'warning' | 'note';
  readonly skill: string | null;
  readonly message: string;
  /** The command to run next. */
  readonly action: string | null;
  readonly evidence: readonly string[];
  readonly new: boolean;
  readonly worse: boolean;
  readonly since: string;
  /** For a missed skill: words of the requests that it did not get. */
  readonly phrases?: readonly string[];
}

export interface AuditReportResult {
  readonly ran: boolean;
  readonly skipped: 'not-due' | 'running' | null;
  readonly at: string | null;
  readonly findings: readonly FindingResult[];
  /** `findings` holds keys. */
  readonly decisions: readonly { readonly title: string; readonly findings: readonly string[] }[];
  readonly resolved: number;
  readonly dismissed: readonly FindingResult[];
  readonly progress: readonly Details[];
  readonly skills: readonly Details[];
  readonly assessments: readonly AssessResult[];
  readonly activity: readonly Details[];
  readonly usage: UsageResult | null;
  readonly team: Details | null;
  readonly costUsd: number;
  readonly paidBy: readonly string[];
  readonly reports: Readonly<Record<'markdown' | 'html' | 'json', string | null>>;
}
