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

/** One thing that `doctor` found. A warning may need no action. A check is skipped when one it depends on failed. */
export type DoctorResult = { readonly check: DoctorCheck; readonly message: string } & (
  | { readonly status: 'ok' | 'skipped'; readonly fix: null }
  | { readonly status: 'warning' | 'failed'; readonly fix: string }
);

export function passedCheck(check: DoctorCheck, message: string): DoctorResult {
  return { check, status: 'ok', message, fix: null };
}

export function skippedCheck(check: DoctorCheck, message: string): DoctorResult {
  return { check, status: 'skipped', message, fix: null };
}

export function checkWarning(check: DoctorCheck, message: string, fix: string): DoctorResult {
  return { check, status: 'warning', message, fix };
}

export function failedCheck(check: DoctorCheck, message: string, fix: string): DoctorResult {
  return { check, status: 'failed', message, fix };
}

const MAX_LISTED = 5;

/** The first few lines as a bulleted list. */
export function formatShortList(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${line}`).join('\n');
}
