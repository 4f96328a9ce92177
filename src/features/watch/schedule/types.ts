export const SCHEDULERS = ['launchd', 'systemd', 'cron', 'windows'] as const;
export type SchedulerName = (typeof SCHEDULERS)[number];

export const SCHEDULE_ENTRY_LABELS: Readonly<Record<SchedulerName, string>> = {
  launchd: 'launchd agent',
  systemd: 'systemd user timer',
  cron: 'crontab line',
  windows: 'Task Scheduler task',
};

export interface ScheduleEntry {
  readonly scheduler: SchedulerName;
  /** Its name in the scheduler. */
  readonly name: string;
  /** The minutes of every hour at which the scheduler asks whether an audit is due. */
  readonly minutes: readonly number[];
  readonly files: readonly string[];
  readonly installedAt: number;
}

/** Text that installing writes. A null file stands for the crontab. */
export interface SchedulerFile {
  readonly file: string | null;
  readonly text: string;
}

export interface SchedulePlan {
  readonly entry: ScheduleEntry;
  readonly launcher: { readonly file: string; readonly text: string };
  readonly written: readonly SchedulerFile[];
  /** Variables that are set now and are kept from scheduled runs, as they hold or may hold a secret. */
  readonly withheld: readonly string[];
}

/** What the launcher script recorded. */
export interface LaunchHistory {
  /** A null code means that it is still running, or was cut off. */
  readonly lastRun: { readonly at: number; readonly code: number | null } | null;
  readonly lastError: { readonly at: number; readonly message: string } | null;
}

export interface ScheduleProblem {
  /** False when sleep could explain it. */
  readonly certain: boolean;
  readonly message: string;
  readonly fix: string;
}

export interface ScheduleStatus extends LaunchHistory {
  readonly entry: ScheduleEntry | null;
  readonly watching: boolean;
  readonly nextRunAt: number | null;
  readonly audit: {
    readonly cron: string | null;
    readonly lastAt: number | null;
    readonly due: boolean;
    readonly nextAt: number | null;
  };
  readonly problems: readonly ScheduleProblem[];
}

export function twoDigits(minute: number): string {
  return String(minute).padStart(2, '0');
}
