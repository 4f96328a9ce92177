import { parseListing } from '../../../agents/claude/skill-listing.ts';
import { entryOf, timeOf } from '../../../agents/claude/transcript-entry.ts';
import { nameOfTranscript, readAgentMeta, type TranscriptName } from '../../../agents/claude/transcript-files.ts';
import { digest } from '../../../core/base/digest.ts';
import { asText } from '../../../core/base/json.ts';
import { MAX_TURNS } from '../../../core/domain/execution.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { emptyHarvest, type Harvest } from '../harvest.ts';
import { agentLink, callLink, promptLink, taskLink } from '../links.ts';
import type { SeenRecords } from '../seen-records.ts';
import type { PlacedEntry } from './turn-attempts.ts';
import { type TurnOptions, TurnReader } from './turn-reader.ts';

/** All that reading on from a turn's start needs to know of what came before. It holds no one's text. */
export interface Carry {
  /** The time of the file's first record. A copy of a session was opened later than its original. */
  readonly openedAt: number | null;
  readonly lastAt: number | null;
  /** The stored turn before this one. */
  readonly previous: string | null;
  /** How many more turns an earlier invocation can span, plus one for the message that follows them. */
  readonly owed: number;
  readonly shown: readonly (readonly [string, string])[];
}

export const NO_CARRY: Carry = { openedAt: null, lastAt: null, previous: null, owed: 0, shown: [] };

/** Sorts a transcript's records into turns, and those of sub-agents that it holds into theirs. */
export class TranscriptReader {
  readonly harvest: Harvest = emptyHarvest();
  /** For a sub-agent's file that was not stored whole: the links by which an execution could still claim it. */
  unclaimed: readonly string[] = [];
  private turn: TurnReader | null = null;
  private readonly agents = new Map<string, TurnReader>();
  /** Version 1 threads sub-agents through the main file: the opening record that each record goes back to. */
  private readonly chains = new Map<string, string>();
  private readonly name: TranscriptName;
  /** That of the last record that named one. */
  private session: string;
  private readonly shown: Map<string, string>;
  private readonly state: { -readonly [Key in keyof Carry]: Carry[Key] };

  constructor(
    private readonly file: { readonly path: string; readonly claimed: boolean; readonly changedAt: number },
    carry: Carry,
    private readonly seen: SeenRecords,
    private readonly redact: Redact,
  ) {
    this.name = nameOfTranscript(file.path);
    this.session = this.name.session;
    this.state = { ...carry };
    this.shown = new Map(carry.shown);
  }

  get carry(): Carry {
    return { ...this.state, shown: [...this.shown] };
  }

  /** Whether the open turn has ended, so that whatever prompt comes next starts a new one. */
  get settled(): boolean {
    return this.name.agent === null && this.turn?.last !== 'silent' && this.turn?.last !== 'working';
  }

  /** What a record means. Null if it means nothing, or repeats one that the file already had. */
  prepare(record: Record<string, unknown>): PlacedEntry | null {
    if (this.state.openedAt === null) this.state.openedAt = timeOf(record);
    const chain = record.isSidechain === true && this.name.agent === null ? this.chainOf(record) : null;
    const entry = entryOf(record);
    if (entry === null || this.seen.has(entry.uuid)) return null;
    const at = entry.at ?? this.state.lastAt ?? this.file.changedAt;
    // Copying every entry would cost a tenth of the import.
    entry.at = at;
    entry.session ??= this.session;
    this.session = entry.session;
    entry.chain = chain;
    return entry as PlacedEntry;
  }

  private chainOf(record: Record<string, unknown>): string {
    const uuid = asText(record.uuid) ?? '';
    const chain = asText(record.agentId) ?? this.chains.get(asText(record.parentUuid) ?? '') ?? uuid;
    this.chains.set(uuid, chain);
    return chain;
  }

  /** Whether the entry is a prompt that starts a new turn of the main thread. */
  startsTurn(entry: PlacedEntry): boolean {
    if (this.name.agent !== null || entry.relayed || entry.chain !== null) return false;
    return this.turn ? !this.turn.continuesWith(entry) : entry.event.kind === 'prompt' || entry.event.kind === 'typed';
  }

  add(entry: PlacedEntry): void {
    const { event, relayed, chain, session, at } = entry;
    this.seen.add(entry.uuid);
    this.observe(entry);
    if (event.kind === 'listing') {
      if (this.name.agent !== null) return;
      this.harvest.listings.push({ id: digest(entry.uuid), at, listed: parseListing(event.content, event.names) });
    } else if (relayed) {
      const links = [agentLink(relayed.agent, session), ...(relayed.toolUseId ? [callLink(relayed.toolUseId)] : [])];
      this.addToAgent(entry, relayed.agent, links);
    } else if (chain !== null) {
      this.addToAgent(entry, chain, [
        agentLink(chain, session),
        ...(event.kind === 'prompt' ? [taskLink(event.text, session)] : []),
      ]);
    } else if (this.turn) this.turn.add(entry);
    else this.turn = this.name.agent === null ? this.openTurn(entry) : this.openAgentFile(entry, this.name.agent);
  }

  private observe({ session, cwd, at }: PlacedEntry): void {
    this.state.lastAt = at;
    const known = this.harvest.sessions.get(session) ?? { id: session, project: cwd, firstAt: at, lastAt: at };
    known.project ??= cwd;
    known.firstAt = Math.min(known.firstAt, at);
    known.lastAt = Math.max(known.lastAt, at);
    this.harvest.sessions.set(session, known);
  }

  private open(entry: PlacedEntry, options: Omit<TurnOptions, 'shown' | 'redact'>): TurnReader {
    return new TurnReader(entry, { ...options, shown: this.shown, redact: this.redact });
  }

  private openTurn(entry: PlacedEntry): TurnReader {
    const { owed, previous } = this.state;
    const keep = owed > 1 ? 'all' : owed === 1 ? 'request' : 'nothing';
    return this.open(entry, {
      id: digest('turn', entry.uuid),
      previous: owed > 0 ? previous : null,
      keep,
      agent: null,
    });
  }

  private openAgentFile(entry: PlacedEntry, agent: string): TurnReader {
    const { type, toolUseId } = readAgentMeta(this.file.path);
    const id = agentLink(agent, entry.session);
    const links = [id];
    if (toolUseId) links.push(callLink(toolUseId));
    if (entry.promptId && (entry.event.kind === 'injected' || this.name.inWorkflow))
      links.push(promptLink(entry.promptId));
    const turn = this.open(entry, {
      id,
      previous: null,
      keep: this.file.claimed ? 'all' : 'nothing',
      agent: { type, links },
    });
    this.unclaimed = turn.whole ? [] : links;
    return turn;
  }

  private addToAgent(entry: PlacedEntry, agent: string, links: readonly string[]): void {
    const known = this.agents.get(agent);
    if (known) known.add(entry);
    else {
      const keep = this.turn?.inExecution ? 'all' : 'nothing';
      const id = agentLink(agent, entry.session);
      this.agents.set(agent, this.open(entry, { id, previous: null, keep, agent: { type: null, links } }));
    }
  }

  /** Ends the open turn, and with it the sub-agents that it relayed. */
  closeTurn(): void {
    for (const agent of this.agents.values()) agent.close(this.harvest);
    this.agents.clear();
    this.chains.clear();
    if (!this.turn) return;
    const loaded = this.turn.close(this.harvest);
    this.state.previous = this.turn.id;
    this.state.owed = loaded ? MAX_TURNS : Math.max(0, this.state.owed - 1);
    this.turn = null;
  }
}
