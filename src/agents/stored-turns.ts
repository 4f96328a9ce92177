import { MAX_AUTO_TURNS, MAX_TURNS } from '../core/domain/execution.ts';

/** What a turn does after this many calls is no longer a direct answer to its prompt. */
export const MAX_REQUEST_CALLS = 40;

/** How much of a turn is stored even if it loads no skill. From a load onwards everything is. */
const STORAGE_LEVELS = ['nothing', 'request', 'all'] as const;

export type StorageLevel = (typeof STORAGE_LEVELS)[number];

/** What later turns depend on, of a turn that has ended. */
export interface EndedTurn {
  readonly id: string;
  readonly at: number;
  readonly stored: boolean;
  readonly loaded: boolean;
  /** The model asked a question, or the user did not start the turn, so a run may go on for longer than usual. */
  readonly prolongs: boolean;
}

export interface OwedTurns {
  /** How many more turns an earlier invocation can span, plus one for the message that follows them. */
  readonly owed: number;
  /** How many turns have passed since a skill was loaded. */
  readonly sinceLoad: number;
}

export function countOwedTurns(before: OwedTurns | null | undefined, { loaded, prolongs }: EndedTurn): OwedTurns {
  const sinceLoad = loaded ? 0 : (before?.sinceLoad ?? 0) + 1;
  const spent = prolongs && sinceLoad < MAX_AUTO_TURNS ? 0 : 1;
  return { owed: loaded ? MAX_TURNS : Math.max(0, (before?.owed ?? 0) - spent), sinceLoad };
}

export function chooseStorageLevel(before: OwedTurns | null | undefined): StorageLevel {
  const owed = before?.owed ?? 0;
  return owed > 1 ? 'all' : owed === 1 ? 'request' : 'nothing';
}

/** A version of a turn with more records is heavier, and then one that is stored more fully. */
export function weighTurn(records: number, level: StorageLevel): number {
  return records * STORAGE_LEVELS.length + STORAGE_LEVELS.indexOf(level);
}
