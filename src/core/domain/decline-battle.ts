import type { BattleStatus } from './battle.ts';

/** A decline's battle, as an assessment reports it. */
export interface DeclineBattle {
  readonly id: string;
  readonly status: BattleStatus;
  /** Why it is wanted now: a confirmed alarm, or only a sample below healthy. */
  readonly cause: 'confirmed' | 'degraded';
  readonly contenders: readonly string[];
  /** Where to confirm tasks, while it needs them. */
  readonly tasksFile: string | null;
  /** Why its tasks cannot be read, or why it stopped. */
  readonly obstacle: string | null;
  readonly winner: string | null;
  /** The contenders that significantly beat the current text. */
  readonly beatCurrent: readonly string[];
  readonly report: string | null;
}
