import { digest } from '../../../core/base/digest.ts';
import { asText } from '../../../core/base/json.ts';
import { formatExchange } from '../../../core/domain/turn-exchange.ts';
import { parseRecordTime } from '../../record-fields.ts';
import { chooseStorageLevel } from '../../stored-turns.ts';
import type { ParserContext, ParserState, TranscriptParser } from '../../transcript-format.ts';
import { parseEntry } from './entry.ts';
import { parseTranscriptPath, readAgentMeta, type TranscriptPath } from './files.ts';
import { IndirectUseFinder } from './indirect-uses.ts';
import { MessageQueue, needsQueue } from './message-queue.ts';
import { parseEvent } from './parse-event.ts';
import { RequestRecorder } from './requests.ts';
import { parseListing } from './skill-listing.ts';
import { agentLink, callLink, promptLink, taskLink } from './sub-agent-links.ts';
import type { ResolvedEntry } from './turn-attempts.ts';
import { type ChainLink, TurnChain } from './turn-chain.ts';
import { type TurnOptions, TurnParser } from './turn-parser.ts';

/** Stored as JSON, so its keys cannot be renamed. */
export interface ClaudeParserState extends ParserState {
  readonly lastAt: number | null;
  readonly turns: readonly ChainLink[];
  /** Some versions mark a timer's prompt only by a record before it. */
  readonly timerFired?: boolean;
  /** For each skill name, the id of the attempt that last showed its text. */
  readonly shown: readonly (readonly [string, string])[];
}

export const INITIAL_STATE: ClaudeParserState = { openedAt: null, lastAt: null, turns: [], shown: [] };

/** Groups a transcript's records into turns. A sub-agent whose records are in the same file gets a turn of its own. */
export class ClaudeTranscriptParser implements TranscriptParser<ResolvedEntry> {
  unclaimedLinks: readonly string[] = [];
  private turn: TurnParser | null = null;
  private request: RequestRecorder | null = null;
  private readonly agents = new Map<string, TurnParser>();
  /** Claude Code 1.x writes sub-agents' records into the main file. This maps each record to its sub-agent. */
  private readonly chains = new Map<string, string>();
  private readonly queue = new MessageQueue();
  private version: string | null = null;
  private readonly turns: TurnChain;
  /** The turn before the open one, or null if an earlier read had it. */
  private earlier: { readonly request: string; readonly reply: string } | null = null;
  private readonly name: TranscriptPath;
  /** The session of the last record that named one. */
  private session: string;
  private readonly indirectUses: IndirectUseFinder;
  private readonly shown: Map<string, string>;
  private readonly progress: { -readonly [Key in keyof ClaudeParserState]: ClaudeParserState[Key] };

  constructor(
    private readonly context: ParserContext,
    state: ClaudeParserState,
  ) {
    this.name = parseTranscriptPath(context.path);
    this.session = this.name.session;
    this.indirectUses = new IndirectUseFinder(context);
    this.progress = { ...state };
    this.turns = new TurnChain(state.turns);
    this.shown = new Map(state.shown);
  }

  get state(): ClaudeParserState {
    return { ...this.progress, turns: this.turns.links, shown: [...this.shown] };
  }

  get turnEnded(): boolean {
    return this.name.agent === null && this.turn?.work.hasEnded !== false;
  }

  parse(record: Record<string, unknown>): ResolvedEntry | null {
    if (this.progress.openedAt === null) this.progress.openedAt = parseRecordTime(record);
    this.indirectUses.inspect(record, this.session);
    const chain = record.isSidechain === true && this.name.agent === null ? this.findChain(record) : null;
    const delivered = record.type === 'queue-operation' && needsQueue(this.version) ? this.queue.apply(record) : null;
    if (record.subtype === 'scheduled_task_fire') this.progress.timerFired = true;
    const entry = parseEntry(delivered ?? (this.progress.timerFired ? { turnOrigin: 'scheduled', ...record } : record));
    if (entry === null && chain === null && record.parentUuid && typeof record.uuid === 'string')
      this.turns.addRecord(record.uuid, false);
    if (entry === null || this.context.seen.has(entry.uuid)) return null;
    if (this.queue.isRepeated(entry.event, delivered !== null)) return null;
    this.version = entry.version ?? this.version;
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
    this.progress.timerFired &&= false;
    this.context.output.addActivity(session, entry.cwd, at);
    if (event.kind === 'listing') {
      if (this.name.agent !== null) return;
      const listed = parseListing(event.content, event.names);
      this.context.output.addListing({ id: digest(entry.uuid), session, project: entry.cwd, at, listed });
    } else if (relayed) {
      const links = [agentLink(relayed.agent, session), ...(relayed.toolUseId ? [callLink(relayed.toolUseId)] : [])];
      this.addToAgent(entry, relayed.agent, links);
    } else if (chain !== null) {
      this.addToAgent(entry, chain, [
        agentLink(chain, session),
        ...(event.kind === 'prompt' ? [taskLink(event.text, session)] : []),
      ]);
    } else {
      if (this.turn) this.turn.add(entry);
      else this.turn = this.name.agent === null ? this.openTurn(entry) : this.openAgentFile(entry, this.name.agent);
      this.request?.add(entry);
      if (entry.parent) this.turns.addRecord(entry.uuid, event.kind === 'reply');
    }
  }

  private open(entry: ResolvedEntry, options: Omit<TurnOptions, 'shown' | 'redact'>): TurnParser {
    return new TurnParser(entry, { shown: this.shown, redact: this.context.redact, ...options });
  }

  private openTurn(entry: ResolvedEntry): TurnParser {
    this.request = new RequestRecorder(entry);
    const replaces = this.turns.open(entry.parent);
    const last = this.turns.links.at(-1);
    const keep = chooseStorageLevel(last);
    const options = { id: digest('turn', entry.uuid), keep, agent: null } as const;
    if (last && last.owed > 0) return this.open(entry, { previous: last.id, replaces, ...options });
    // A stored turn is not quoted, because the quote would outlive its erasure.
    if (!last || last.stored || replaces) return this.open(entry, { previous: null, ...options });
    const known = this.earlier;
    const read = (): string => (known ? formatExchange(known.request, known.reply) : this.readEarlierTurn());
    return this.open(entry, { previous: null, earlier: { at: last.at, read }, ...options });
  }

  private readEarlierTurn(): string {
    let [request, reply] = ['', ''];
    this.context.readEarlierTurn((record) => {
      const event = record.isSidechain === true ? null : parseEvent(record);
      if (event?.kind === 'prompt') request ||= event.text;
      if (event?.kind === 'typed') request ||= event.line;
      if (event?.kind !== 'reply' || event.state === 'error') return;
      reply = event.blocks.findLast((block) => block.kind === 'text')?.text ?? reply;
    });
    return formatExchange(request, reply);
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
      const keep = this.turn?.work.capturing ? 'all' : 'nothing';
      const id = agentLink(agent, entry.session);
      this.agents.set(agent, this.open(entry, { id, previous: null, keep, agent: { type: null, links } }));
    }
  }

  /** Ends the open turn, and with it the sub-agents that it relayed. */
  closeTurn(next?: ResolvedEntry): void {
    for (const agent of this.agents.values()) agent.close(this.context.output, false);
    this.agents.clear();
    this.chains.clear();
    if (!this.turn) return;
    if (next && next.parent !== undefined && next.parent === this.turn.parent) this.turn.work.abandon();
    this.turns.close(this.turn.close(this.context.output, next !== undefined), this.turn.parent);
    const request = this.request?.finish(this.turn.id);
    if (request) this.context.output.addRequest(request);
    this.queue.clear();
    this.earlier = { request: this.turn.request, reply: this.turn.work.closingText };
    this.turn = null;
  }
}
