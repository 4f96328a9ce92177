import { digest } from '../../../core/base/digest.ts';
import { asText } from '../../../core/base/json.ts';
import { MAX_TURNS } from '../../../core/domain/execution.ts';
import type { ParserContext, ParserState, TranscriptParser } from '../../transcript-format.ts';
import { parseEntry, parseRecordTime } from './entry.ts';
import { parseTranscriptPath, readAgentMeta, type TranscriptPath } from './files.ts';
import { parseListing } from './skill-listing.ts';
import { agentLink, callLink, promptLink, taskLink } from './sub-agent-links.ts';
import type { ResolvedEntry } from './turn-attempts.ts';
import { type TurnOptions, TurnParser } from './turn-parser.ts';

/** Stored as JSON, so its keys cannot be renamed. */
export interface ClaudeParserState extends ParserState {
  readonly lastAt: number | null;
  /** The stored turn before this one. */
  readonly previous: string | null;
  /** How many more turns an earlier invocation can span, plus one for the message that follows them. */
  readonly owed: number;
  /** For each skill name, the id of the attempt that last showed its text. */
  readonly shown: readonly (readonly [string, string])[];
}

export const INITIAL_STATE: ClaudeParserState = { openedAt: null, lastAt: null, previous: null, owed: 0, shown: [] };

/** Groups a transcript's records into turns. A sub-agent whose records are in the same file gets a turn of its own. */
export class ClaudeTranscriptParser implements TranscriptParser<ResolvedEntry> {
  unclaimedLinks: readonly string[] = [];
  private turn: TurnParser | null = null;
  private readonly agents = new Map<string, TurnParser>();
  /** Claude Code 1.x writes sub-agents' records into the main file. This maps each record to its sub-agent. */
  private readonly chains = new Map<string, string>();
  private readonly name: TranscriptPath;
  /** The session of the last record that named one. */
  private session: string;
  private readonly shown: Map<string, string>;
  private readonly progress: { -readonly [Key in keyof ClaudeParserState]: ClaudeParserState[Key] };

  constructor(
    private readonly context: ParserContext,
    state: ClaudeParserState,
  ) {
    this.name = parseTranscriptPath(context.path);
    this.session = this.name.session;
    this.progress = { ...state };
    this.shown = new Map(state.shown);
  }

  get state(): ClaudeParserState {
    return { ...this.progress, shown: [...this.shown] };
  }

  get turnEnded(): boolean {
    return this.name.agent === null && this.turn?.last !== 'silent' && this.turn?.last !== 'working';
  }

  parse(record: Record<string, unknown>): ResolvedEntry | null {
    if (this.progress.openedAt === null) this.progress.openedAt = parseRecordTime(record);
    const chain = record.isSidechain === true && this.name.agent === null ? this.findChain(record) : null;
    const entry = parseEntry(record);
    if (entry === null || this.context.seen.has(entry.uuid)) return null;
    const at = entry.at ?? this.progress.lastAt ?? this.context.modifiedAt;
    // Copying every entry would cost a tenth of the import.
    entry.at = at;
    entry.session ??= this.session;
    this.session = entry.session;
    entry.chain = chain;
    return entry as ResolvedEntry;
  }

  private findChain(record: Record<string, unknown>): string {
    const uuid = asText(record.uuid) ?? '';
    const chain = asText(record.agentId) ?? this.chains.get(asText(record.parentUuid) ?? '') ?? uuid;
    this.chains.set(uuid, chain);
    return chain;
  }

  classify(entry: ResolvedEntry): 'starts-turn' | 'continues-turn' | 'outside-turn' {
    if (entry.event.kind === 'listing') return 'outside-turn';
    return this.startsTurn(entry) ? 'starts-turn' : 'continues-turn';
  }

  private startsTurn(entry: ResolvedEntry): boolean {
    if (this.name.agent !== null || entry.relayed || entry.chain !== null) return false;
    return this.turn ? !this.turn.continuesWith(entry) : entry.event.kind === 'prompt' || entry.event.kind === 'typed';
  }

  add(entry: ResolvedEntry): void {
    const { event, relayed, chain, session, at } = entry;
    this.context.seen.add(entry.uuid);
    this.progress.lastAt = at;
    this.context.output.addActivity(session, entry.cwd, at);
    if (event.kind === 'listing') {
      if (this.name.agent !== null) return;
      this.context.output.addListing({ id: digest(entry.uuid), at, listed: parseListing(event.content, event.names) });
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

  private open(entry: ResolvedEntry, options: Omit<TurnOptions, 'shown' | 'redact'>): TurnParser {
    return new TurnParser(entry, { ...options, shown: this.shown, redact: this.context.redact });
  }

  private openTurn(entry: ResolvedEntry): TurnParser {
    const { owed, previous } = this.progress;
    const keep = owed > 1 ? 'all' : owed === 1 ? 'request' : 'nothing';
    const id = digest('turn', entry.uuid);
    return this.open(entry, { id, previous: owed > 0 ? previous : null, keep, agent: null });
  }

  private openAgentFile(entry: ResolvedEntry, agent: string): TurnParser {
    const { type, toolUseId } = readAgentMeta(this.context.path);
    const id = agentLink(agent, entry.session);
    const links = [id];
    if (toolUseId) links.push(callLink(toolUseId));
    if (entry.promptId && (entry.event.kind === 'injected' || this.name.inWorkflow))
      links.push(promptLink(entry.promptId));
    const keep = this.context.claimed ? 'all' : 'nothing';
    const turn = this.open(entry, { id, previous: null, keep, agent: { type, links } });
    this.unclaimedLinks = turn.isComplete ? [] : links;
    return turn;
  }

  private addToAgent(entry: ResolvedEntry, agent: string, links: readonly string[]): void {
    const known = this.agents.get(agent);
    if (known) known.add(entry);
    else {
      const keep = this.turn?.capturing ? 'all' : 'nothing';
      const id = agentLink(agent, entry.session);
      this.agents.set(agent, this.open(entry, { id, previous: null, keep, agent: { type: null, links } }));
    }
  }

  /** Ends the open turn, and with it the sub-agents that it relayed. */
  closeTurn(): void {
    for (const agent of this.agents.values()) agent.close(this.context.output);
    this.agents.clear();
    this.chains.clear();
    if (!this.turn) return;
    const loaded = this.turn.close(this.context.output);
    this.progress.previous = this.turn.id;
    this.progress.owed = loaded ? MAX_TURNS : Math.max(0, this.progress.owed - 1);
    this.turn = null;
  }
}
