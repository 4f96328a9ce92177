import { MINUTE } from '../../core/base/time.ts';

/** A failed audit stays due, and must not be restarted at every poll. */
export const AUDIT_RETRY_MS = 15 * MINUTE;

export type WatchEvent =
  | { readonly kind: 'watching'; readonly telemetry: string; readonly cron: string; readonly nextAuditAt: number }
  | { readonly kind: 'reloaded'; readonly cron: string; readonly nextAuditAt: number }
  | { readonly kind: 'stored'; readonly invocations: number }
  | { readonly kind: 'auditing' }
  | {
      readonly kind: 'audited';
      readonly findings: number;
      readonly report: string;
      /** The Assessment Logs that it changed. */
      readonly written: readonly string[];
      readonly costUsd: number;
      readonly payers: readonly string[];
    }
  | { readonly kind: 'audit-failed'; readonly message: string }
  | { readonly kind: 'problem'; readonly message: string };
