import { MAX_AUTO_TURNS, MAX_TURNS } from '../../../core/domain/execution.ts';

/** What later turns depend on, of a turn that has ended. */
export interface EndedTurn {
  readonly id: string;
  readonly at: number;
  readonly stored: boolean;
  readonly loaded: boolean;
  /** The model asked a question, or the user did not start the turn, so a run may go on for longer than usual. */
  readonly prolongs: boolean;
}

/** It is stored as JSON, with short record ids. */
export interface ChainLink extends Pick<EndedTurn, 'id' | 'at' | 'stored'> {
  /** Its prompt's parent. A prompt that takes its place has the same. */
  readonly from: string | null;
  /** Its last records. The next prompt names one of them as its parent. */
  readonly tail: readonly string[];
  /** How many more turns an earlier invocation can span, plus one for the message that follows them. */
  readonly owed: number;
  /** How many turns have passed since a skill was loaded. */
  readonly sinceLoad: number;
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

  close({ id, at, stored, loaded, prolongs }: EndedTurn, parent: string | null | undefined): void {
    const last = this.links.at(-1);
    const sinceLoad = loaded ? 0 : (last?.sinceLoad ?? 0) + 1;
    const spent = prolongs && sinceLoad < MAX_AUTO_TURNS ? 0 : 1;
    const owed = loaded ? MAX_TURNS : Math.max(0, (last?.owed ?? 0) - spent);
    const [from, tail] = [parent ? shorten(parent) : null, (this.tail ?? []).map(shorten)];
    this.links = [...this.links.slice(-MAX_AUTO_TURNS), { id, at, stored, from, tail, owed, sinceLoad }];
    this.tail = null;
  }
}
