import { MAX_AUTO_TURNS } from '../../../core/domain/execution.ts';
import { countOwedTurns, type EndedTurn, type OwedTurns } from '../../stored-turns.ts';

/** It is stored as JSON, with short record ids. */
export interface ChainLink extends Pick<EndedTurn, 'id' | 'at' | 'stored'>, OwedTurns {
  /** Its prompt's parent. A prompt that takes its place has the same. */
  readonly from: string | null;
  /** Its last records. The next prompt names one of them as its parent. */
  readonly tail: readonly string[];
}

/** A few records of the client's own can come between a closing reply and the next prompt. */
const MAX_TAIL = 8;

const shorten = (uuid: string): string => uuid.slice(-12);

/** Follows the last turns of the conversation as it stands, which a rewind cuts back. */
export class TurnChain {
  /** The open turn's records since the model last replied. Null between turns. */
  private tail: string[] | null = null;

  /** `links` are oldest first. The list is replaced and never changed, because saved states share it. */
  constructor(public links: readonly ChainLink[]) {}

  /** Opens a turn whose prompt has this parent. Returns the id of the first turn that it undoes, if any. */
  open(parent: string | null | undefined): string | undefined {
    const standing = this.countStanding(parent);
    const undone = this.links[standing]?.id;
    if (undone) this.links = this.links.slice(0, standing);
    this.tail = [];
    return undone;
  }

  /** A parent that is not known is taken for the usual case, in which every turn stands. */
  private countStanding(parent: string | null | undefined): number {
    const { links } = this;
    // Where no record names its parent, a prompt without one is no new start.
    if (parent === null && links.at(-1)?.tail.length) return 0;
    if (!parent) return links.length;
    const wanted = shorten(parent);
    const index = links.findLastIndex(({ tail }) => tail.includes(wanted));
    const replaced = links.findLastIndex(({ from }) => from === wanted);
    return index >= 0 ? index + 1 : replaced >= 0 ? replaced : links.length;
  }

  /** Notes a record of the main thread that names its parent. */
  addRecord(uuid: string, isReply: boolean): void {
    const last = this.links.at(-1);
    if (isReply && this.tail) this.tail = [uuid];
    else if (this.tail) this.tail[Math.min(this.tail.length, MAX_TAIL - 1)] = uuid;
    // The records that close a turn can be written after a read has found it ended.
    else if (last)
      this.links = this.links.with(-1, { ...last, tail: [...last.tail, shorten(uuid)].slice(0, MAX_TAIL) });
  }

  close(ended: EndedTurn, parent: string | null | undefined): void {
    const { id, at, stored } = ended;
    const { owed, sinceLoad } = countOwedTurns(this.links.at(-1), ended);
    const [from, tail] = [parent ? shorten(parent) : null, (this.tail ?? []).map(shorten)];
    this.links = [...this.links.slice(-MAX_AUTO_TURNS), { id, at, stored, from, tail, owed, sinceLoad }];
    this.tail = null;
  }
}
