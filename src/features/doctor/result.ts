/** The names of the checks, in the order of the report. */
export const DOCTOR_CHECKS = [
  'settings',
  'hooks',
  'hook-reports',
  'config',
  'database',
  'unreadable',
  'transcripts',
  'schedule',
  'claude',
  'login',
] as const;
export type DoctorCheck = (typeof DOCTOR_CHECKS)[number];

/** One thing that a check found. A warning may need no action. A check is skipped when one it depends on failed. */
export interface CheckOutcome {
  /** Set only when it is about another check than the one that found it. */
  readonly check?: DoctorCheck;
  readonly status: 'ok' | 'skipped' | 'warning' | 'failed';
  readonly message: string;
  readonly fix: string | null;
}

export type DoctorResult = Required<CheckOutcome>;

export const passedCheck = (message: string): CheckOutcome => ({ status: 'ok', message, fix: null });
export const skippedCheck = (message: string): CheckOutcome => ({ status: 'skipped', message, fix: null });
export const checkWarning = (message: string, fix: string): CheckOutcome => ({ status: 'warning', message, fix });
export const failedCheck = (message: string, fix: string): CheckOutcome => ({ status: 'failed', message, fix });

const MAX_LISTED = 5;

export function formatShortList(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${line}`).join('\n');
}
