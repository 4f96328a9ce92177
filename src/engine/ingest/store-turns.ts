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

/** Runs that were forgotten by id say exactly whose turns go, so a run that follows them is not taken along. */
function forgetTurnsOfForgottenRuns(storage: TurnStorage, { turns, attempts, forks }: ParsedTranscript): void {
  const { forgotten } = storage;
  const isKnownById = attempts.some(({ id }) => forgotten.has(id));
  for (const { id, turn } of [...attempts, ...forks.map(({ link, turn }) => ({ id: link, turn }))]) {
    const until = forgotten.timeOf(id);
    if (until !== undefined && !forgotten.has(turn)) forgotten.add(turn, until);
  }
  const loading = new Set(isKnownById ? attempts.flatMap(({ status, turn }) => (status === 'loaded' ? turn : [])) : []);
  for (const turn of turns) if (!loading.has(turn.id)) inheritForgetting(storage, turn);
}

function withoutErasedQuote({ forgotten, cutoff }: TurnStorage, turn: TurnRow): TurnRow {
  const { quotesFrom, project } = turn;
  if (quotesFrom === null || (quotesFrom >= cutoff && !forgotten.project(project, quotesFrom))) return turn;
  return { ...turn, content: compressJson({ ...decompressJson<Turn>(turn.content), before: undefined }) };
}

/** Stores the turns that are neither forgotten nor too old, and returns the ids of those that changed. */
export function storeTurns(
  storage: TurnStorage,
  parsed: ParsedTranscript,
  precedenceOf: (session: string) => string,
): string[] {
  const { store, forgotten, cutoff } = storage;
  const isKept = (id: string, project: string | null, at: number): boolean =>
    !forgotten.has(id) && !forgotten.project(project, at);
  forgetTurnsOfForgottenRuns(storage, parsed);
  for (const fork of parsed.forks) if (isKept(fork.turn, fork.project, fork.at)) saveFork(store, fork);
  return parsed.turns
    .filter(({ id, project, at }) => at >= cutoff && isKept(id, project, at))
    .filter((turn) => saveTurn(store, withoutErasedQuote(storage, turn), precedenceOf(turn.session)))
    .map(({ id }) => id);
}
