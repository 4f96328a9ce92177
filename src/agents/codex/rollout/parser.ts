import { digest } from '../../../core/base/digest.ts';
import { formatExchange } from '../../../core/domain/turn-exchange.ts';
import { parseRecordTime } from '../../record-fields.ts';
import { countOwedTurns } from '../../stored-turns.ts';
import type { ParserContext, ParserState, TranscriptParser } from '../../transcript-format.ts';
import type { RolloutEvent, ThreadFacts, TimedEvent } from './event.ts';
import { findThreadId, readThreadFacts } from './files.ts';
import { OfferedSkills, parseListingEntries } from './listing.ts';
import { parseRecord } from './parse-record.ts';
import { type EarlierTurn, listThreadLinks, storeTurn } from './store-turn.ts';

/** Stored as JSON, so its keys cannot be renamed. It names no folder or branch, which would outlive `forget`. */
export interface RolloutState extends ParserState {
  /** The thread whose history this one starts with: its own id, unless it is a fork that copies another. */
  readonly origin: string | null;
  readonly turns: number;
  readonly earlier: EarlierTurn | null;
  readonly model: string | null;
  readonly totalTokens: number;
}

export const INITIAL_ROLLOUT_STATE: RolloutState = {
  openedAt: null,
  origin: null,
  turns: 0,
  earlier: null,
  model: null,
  totalTokens: 0,
};

type Entry = TimedEvent & { readonly ordinal?: number };

interface OpenTurn {
  /** Codex's id for it. Null in old versions, where a prompt starts the turn. */
  readonly key: string | null;
  readonly at: number;
  readonly recordsEnd: boolean;
  /** A fork's copy of one of its parent's turns. */
  readonly isCopy: boolean;
  readonly events: TimedEvent[];
}

/** A fork's copied records are all written as it opens. */
const COPYING_MS = 1000;

/** These start with the time, so they sort by age. */
const isTimeOrdered = (id: string | null): id is string => /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-/.test(id ?? '');

function describeExchange(events: readonly (RolloutEvent | null)[]): string {
  const request = events.find((event) => event?.kind === 'prompt');
  const reply = events.findLast((event) => event?.kind === 'say');
  return formatExchange(request?.text ?? '', reply?.text ?? '');
}

/** Groups a rollout's records into turns. A turn is worked out as a whole, once it is closed. */
export class RolloutParser implements TranscriptParser<Entry> {
  /** Reports and the user's own commands can follow the end of a turn, so the last turn is always read again. */
  readonly turnEnded = false;
  state: RolloutState;
  private facts: ThreadFacts | null;
  private cwd: string | null = null;
  private turn: OpenTurn | null = null;
  /** Null if an earlier read had the turn before the open one. */
  private earlierExchange: string | null = null;
  private lastAt: number | null = null;
  private readonly offered: OfferedSkills;

  constructor(
    private readonly context: ParserContext,
    state: RolloutState,
  ) {
    this.state = state;
    const isResumed = state.openedAt !== null;
    this.facts = isResumed ? readThreadFacts(context.path) : null;
    this.offered = new OfferedSkills(isResumed ? context.path : null);
  }

  private get thread(): ThreadFacts {
    const unknown = { cwd: null, version: null, branch: null, agent: null, isFork: false, base: null };
    return this.facts ?? { ...unknown, id: findThreadId(this.context.path), firstOwnOrdinal: 0 };
  }

  get unclaimedLinks(): readonly string[] {
    return this.context.claimed ? [] : listThreadLinks(this.thread);
  }

  private update(change: Partial<RolloutState>): void {
    this.state = { ...this.state, ...change };
  }

  parse(record: Record<string, unknown>): Entry | null {
    const event = parseRecord(record);
    if (event === null) return null;
    this.lastAt = parseRecordTime(record) ?? this.lastAt;
    // Copying every event would cost a tenth of the import.
    const entry = event as RolloutEvent & { at: number; ordinal?: number };
    entry.at = this.lastAt ?? this.context.modifiedAt;
    if (typeof record.ordinal === 'number') entry.ordinal = record.ordinal;
    return entry;
  }

  classify(entry: Entry): 'starts-turn' | 'continues-turn' | 'outside-turn' {
    const { turn } = this;
    if (entry.kind === 'start')
      return entry.turn === null || entry.turn !== turn?.key ? 'starts-turn' : 'continues-turn';
    if (entry.kind !== 'prompt') return 'continues-turn';
    const isOver = turn?.recordsEnd !== true || turn.events.some(({ kind }) => kind === 'complete');
    return isOver ? 'starts-turn' : 'continues-turn';
  }

  add(entry: Entry): void {
    if (this.state.openedAt === null) this.update({ openedAt: entry.at });
    if (entry.kind === 'thread') this.addThread(entry.facts);
    else if (entry.kind === 'listing') this.addListing(entry.text, entry.at);
    else if (entry.kind === 'context') {
      this.cwd = entry.cwd ?? this.cwd;
      this.update({ model: entry.model ?? this.state.model });
    } else if (entry.kind !== 'tokens' || entry.total !== this.state.totalTokens) {
      if (entry.kind === 'tokens') this.update({ totalTokens: entry.total });
      if (entry.kind !== 'input' && entry.kind !== 'tokens') this.turn ??= this.openTurn(entry);
      this.turn?.events.push(entry);
    }
  }

  /** A fork repeats its parent's first record after its own, and a resumed thread may repeat its own. */
  private addThread(facts: ThreadFacts): void {
    if (this.facts === null && facts.base !== null) this.offered.unread = this.context.path;
    this.facts ??= facts;
    if (this.state.turns === 0 && this.turn === null) this.update({ origin: facts.id });
  }

  private addListing(text: string, at: number): void {
    const entries = parseListingEntries(text);
    this.offered.add(entries);
    const { id: session, agent, cwd } = this.thread;
    if (agent || entries.length === 0) return;
    const namesOf = (described: boolean): string[] => [
      ...new Set(entries.flatMap(({ name, isDescribed }) => (isDescribed === described ? name : []))),
    ];
    const listed = { described: namesOf(true), bare: namesOf(false) };
    const id = digest(this.state.origin ?? session, text);
    this.context.output.addListing({ id, session, project: cwd, at, listed });
  }

  /** A copy has new timestamps, and is known by its place in the file, its time, or an id that is older than the fork's. */
  private openTurn(entry: Entry): OpenTurn {
    const key = entry.kind === 'start' ? entry.turn : null;
    const { id, isFork, firstOwnOrdinal } = this.thread;
    const isOlder = isFork && isTimeOrdered(id) && isTimeOrdered(key) && key < id;
    const isFromStart = isFork && entry.kind !== 'start' && entry.at - (this.state.openedAt ?? 0) < COPYING_MS;
    const isCopy = isOlder || isFromStart || (entry.ordinal ?? Infinity) < firstOwnOrdinal;
    return { key, at: entry.at, recordsEnd: entry.kind === 'start', isCopy, events: [] };
  }

  private readEarlierExchange(): string {
    if (this.earlierExchange !== null) return this.earlierExchange;
    const events: (RolloutEvent | null)[] = [];
    this.context.readEarlierTurn((record) => events.push(parseRecord(record)));
    return describeExchange(events);
  }

  closeTurn(next?: Entry): void {
    const { turn, thread, state } = this;
    if (!turn) return;
    const exchange = describeExchange(turn.events);
    if (!turn.isCopy) {
      const { model, earlier, origin, turns } = state;
      const cwd = this.cwd ?? thread.cwd;
      const prompt = turn.events.find((event) => event.kind === 'prompt');
      // Where a turn has no unique id, a copy that went unnoticed still gets the same one as its original.
      const place = [origin ?? thread.id, `${turns}`, prompt?.text ?? ''];
      const id = digest('turn', ...(isTimeOrdered(turn.key) ? [turn.key] : place));
      const readEarlierExchange = (): string => this.readEarlierExchange();
      const read = { ...turn, id, thread, model, cwd, earlier, readEarlierExchange, followed: next !== undefined };
      const ended = storeTurn(read, this.offered, this.context);
      if (ended) this.update({ earlier: { id, at: turn.at, stored: ended.stored, ...countOwedTurns(earlier, ended) } });
      for (const { at } of [turn, turn.events.at(-1) ?? turn])
        this.context.output.addActivity(thread.agent?.parent ?? thread.id, thread.cwd, at);
    }
    this.update({ turns: state.turns + 1 });
    [this.turn, this.earlierExchange] = [null, turn.isCopy ? '' : exchange];
  }
}
