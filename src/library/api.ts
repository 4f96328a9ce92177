// The library's public types. It ships as a type declaration, so it imports only the results.
import type {
  AssessResult,
  AuditReportResult,
  LintResult,
  OverviewResult,
  RunResult,
  UsageCostResult,
  UsageResult,
} from '../core/domain/results.ts';

export type * from '../core/domain/results.ts';

export interface OpenOptions {
  /** Claude Code's folder. By default `CLAUDE_CONFIG_DIR`, else `~/.claude`. */
  readonly claudeDir?: string;
  /** The folder for the database, config and reports. By default `skill-health` in Claude Code's folder. */
  readonly stateDir?: string;
  /** The project whose skills count, and where relative paths start. By default the current folder. */
  readonly cwd?: string;
  /** Gets what the commands print as warnings, such as a transcript that could not be read. */
  readonly onWarning?: (message: string) => void;
}

/** Each is a date such as `2026-03-22`, or a time ago such as `30d` or `6w`. */
export interface PeriodFlags {
  readonly since?: string;
  readonly until?: string;
}

export interface UsageFlags {
  /** Only this agent's: `claude` or `codex`. */
  readonly agent?: string;
  readonly days?: number;
  readonly allProjects?: boolean;
  readonly telemetry?: string;
  readonly skillsDir?: string;
  readonly team?: boolean;
}

export interface UsageCostFlags extends PeriodFlags {
  readonly cost: true;
  /** Only this agent's: `claude` or `codex`. */
  readonly agent?: string;
  readonly days?: number;
}

export interface HistoryFlags extends PeriodFlags {
  /** Only this agent's: `claude` or `codex`. */
  readonly agent?: string;
  readonly trouble?: boolean;
  readonly limit?: number;
}

export interface AssessFlags extends PeriodFlags {
  /** Only this agent's runs: `claude` or `codex`. The assessment is then neither stored nor logged. */
  readonly agent?: string;
  /** By default as in config.yaml, else `claude`, which costs money. */
  readonly judge?: 'claude' | 'none';
  readonly judgeCommand?: string;
  /** The most to spend, in US dollars. */
  readonly budget?: number;
  /** The path of a suite. */
  readonly assertions?: string;
  readonly sample?: number;
  readonly minSample?: number;
  readonly anyRevision?: boolean;
  /** True has the judge read more runs for what no check finds, which costs money. */
  readonly secondLook?: boolean;
  /** False leaves the Assessment Log alone. */
  readonly log?: boolean;
}

export interface LintFlags {
  readonly pluginDir?: string | readonly string[];
  readonly rule?: string | readonly string[];
}

export interface AuditFlags extends PeriodFlags {
  readonly due?: boolean;
  /** The most to spend, in US dollars, within what is left of `budget.weeklyUsd`. */
  readonly budget?: number;
  /** False leaves the Assessment Logs alone. */
  readonly log?: boolean;
  readonly team?: boolean;
}

/** Each method gives what its command prints with `--json`, and rejects where the command would exit 2. */
export interface SkillHealth {
  usage(options: UsageCostFlags): Promise<UsageCostResult>;
  usage(options?: UsageFlags): Promise<UsageResult>;
  history(options?: HistoryFlags): Promise<RunResult[]>;
  history(skill: string | undefined, options?: HistoryFlags): Promise<RunResult[]>;
  assess(options?: PeriodFlags & Pick<AssessFlags, 'agent'>): Promise<OverviewResult>;
  assess(skill: string, options?: AssessFlags): Promise<AssessResult>;
  /** Takes files, folders or skills' names. By default it lints the installed skills. */
  lint(paths?: string | readonly string[], options?: LintFlags): Promise<LintResult>;
  /** `written` lists the logs and skill files that it changed. */
  audit(options?: AuditFlags): Promise<AuditReportResult & { readonly written: readonly string[] }>;
  /** Waits for the calls under way, and refuses later ones. */
  close(): Promise<void>;
}

/** The type of `open`. */
export type Open = (options?: OpenOptions) => Promise<SkillHealth>;
