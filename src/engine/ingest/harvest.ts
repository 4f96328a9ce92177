import type { AttemptRoute, Status } from '../../core/domain/invocation.ts';
import type { ListingRow, SessionRow } from '../store/sessions.ts';
import type { ForkRow, TurnRow } from '../store/turns.ts';

/** An attempt as a transcript shows it, before the catalog has given it its canonical name and revision. */
export interface FoundAttempt {
  readonly id: string;
  readonly called: string;
  readonly args: string;
  readonly route: AttemptRoute;
  readonly at: number;
  readonly session: string;
  readonly project: string | null;
  readonly version: string | null;
  readonly turn: string;
  /** Whether its turn starts with a request. A copy of a session may begin in mid-turn. */
  readonly headed: boolean;
  readonly promptId: string | null;
  status: Status;
  folder: string | null;
  /** The skill's text as the run received it, redacted. */
  body: string | null;
  /** For a second load in a session, which shows no text: the attempt that did. */
  repeats: string | null;
  attributed: string | null;
  model: string | null;
  fork: string | null;
  error: string | null;
}

/** All that a stretch of one transcript holds. It is plain data, so that a worker thread can hand it over. */
export interface Harvest {
  readonly attempts: FoundAttempt[];
  readonly turns: TurnRow[];
  readonly forks: ForkRow[];
  readonly listings: ListingRow[];
  readonly sessions: Map<string, SessionRow>;
}

export function emptyHarvest(): Harvest {
  return { attempts: [], turns: [], forks: [], listings: [], sessions: new Map() };
}
