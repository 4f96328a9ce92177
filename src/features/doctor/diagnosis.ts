/** In the order of the report. */
export const SUBJECTS = [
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
export type Subject = (typeof SUBJECTS)[number];

/** One thing that `doctor` found. A warning may need nothing, and a skipped check depends on one that failed. */
export type Diagnosis = { readonly check: Subject; readonly message: string } & (
  | { readonly status: 'ok' | 'skipped'; readonly fix: null }
  | { readonly status: 'warning' | 'failed'; readonly fix: string }
);

export function passed(check: Subject, message: string): Diagnosis {
  return { check, status: 'ok', message, fix: null };
}

export function skipped(check: Subject, message: string): Diagnosis {
  return { check, status: 'skipped', message, fix: null };
}

export function warned(check: Subject, message: string, fix: string): Diagnosis {
  return { check, status: 'warning', message, fix };
}

export function failed(check: Subject, message: string, fix: string): Diagnosis {
  return { check, status: 'failed', message, fix };
}

const MAX_LISTED = 5;

/** The first few, one to a line. */
export function listed(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${line}`).join('\n');
}
