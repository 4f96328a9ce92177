import { MAX_AUTO_TURNS, MAX_TURNS } from '../../../core/domain/execution.ts';

/** A turn that has ended, as far as later turns depend on it. It is stored as JSON. */
export interface ChainLink {
  readonly id: string;
  readonly at: number;
  readonly stored: boolean;
  /** The end of the id of its prompt's parent. A prompt that takes its place has the same. */
  readonly from: string | null;
  /** The ends of the ids of its last records. The next prompt names one of them as its parent. */
  readonly tail: readonly string[];
  /** How many more turns an earlier invocation can span, plus one for the message that follows them. */
  readonly owed: number;
  /** How many turns have passed since a skill was loaded. */
  readonly sinceLoad: number;
}

/** The last turns of the conversation as it stands, oldest first. */
export type TurnChain = readonly ChainLink[];

export interface EndedTurn extends Pick<ChainLink, 'id' | 'at' | 'stored' | 'from' | 'tail'> {
  readonly loaded: boolean;
  /** The model asked a question, or the user did not start the turn, so a run may go on for longer than usual. */
  readonly prolongs: boolean;
}

export const shortRecordId = (uuid: string): string => uuid.slice(-12);

export function extendChain(chain: TurnChain, { loaded, prolongs, ...turn }: EndedTurn): TurnChain {
  const last = chain.at(-1);
  const sinceLoad = loaded ? 0 : (last?.sinceLoad ?? 0) + 1;
  const spent = prolongs && sinceLoad < MAX_AUTO_TURNS ? 0 : 1;
  const owed = loaded ? MAX_TURNS : Math.max(0, (last?.owed ?? 0) - spent);
  return [...chain.slice(-MAX_AUTO_TURNS), { ...turn, owed, sinceLoad }];
}

/**
 * How many turns of the chain stand when a prompt names this parent. Fewer than all means that the user rewound. A
 * parent that is not known is taken for the usual case.
 */
export function countStandingTurns(chain: TurnChain, parent: string | null | undefined): number {
  // Where no record names its parent, a prompt without one is no new start.
  if (parent === null && chain.at(-1)?.tail.length) return 0;
  if (!parent) return chain.length;
  const wanted = shortRecordId(parent);
  const replaced = chain.findLastIndex(({ from }) => from === wanted);
  const index = chain.findLastIndex(({ tail }) => tail.includes(wanted));
  return index >= 0 ? index + 1 : replaced >= 0 ? replaced : chain.length;
}
