import type { Turn } from '../../core/domain/turn.ts';
import { compressJson, decompressJson } from '../store/compress-json.ts';
import type { ForgottenRecords } from '../store/forgotten.ts';
import type { Store } from '../store/store.ts';
import { hasTurn, saveFork, saveTurn, type TurnRow } from '../store/turns.ts';
import type { ParsedTranscript } from './parsed-transcript.ts';

interface TurnStorage {
  readonly store: Store;
  readonly forgotten: ForgottenRecords;
  /** Turns from before this time are not kept. */
  readonly cutoff: number;
}

/**
 * A newer reader can split a turn in two, or keep more of those that follow it. Such a turn has an id that `forget`
 * never saw, so it takes after the forgotten turn before it, if it had already happened by then.
 */
function inheritForgetting({ store, forgotten }: TurnStorage, { id, previous, at }: TurnRow): void {
  const until = previous === null ? undefined : forgotten.timeOf(previous);
  if (until !== undefined && at <= until && !forgotten.has(id) && !hasTurn(store, id)) forgotten.add(id, until);
}

function withoutErasedQuote({ forgotten, cutoff }: TurnStorage, turn: TurnRow): TurnRow {
  const { quotesFrom, project } = turn;
  if (quotesFrom === null || (quotesFrom >= cutoff && !forgotten.project(project, quotesFrom))) return turn;
  return { ...turn, content: compressJson({ ...decompressJson<Turn>(turn.content), before: undefined }) };
}

/** Stores the turns that are neither forgotten nor too old, and returns the ids of those that changed. */
export function storeTurns(
  storage: TurnStorage,
  { turns, forks }: ParsedTranscript,
  precedenceOf: (session: string) => string,
): string[] {
  const { store, forgotten, cutoff } = storage;
  const isKept = (id: string, project: string | null, at: number): boolean =>
    !forgotten.has(id) && !forgotten.project(project, at);
  for (const turn of turns) inheritForgetting(storage, turn);
  for (const fork of forks) if (isKept(fork.turn, fork.project, fork.at)) saveFork(store, fork);
  return turns
    .filter(({ id, project, at }) => at >= cutoff && isKept(id, project, at))
    .filter((turn) => saveTurn(store, withoutErasedQuote(storage, turn), precedenceOf(turn.session)))
    .map(({ id }) => id);
}
