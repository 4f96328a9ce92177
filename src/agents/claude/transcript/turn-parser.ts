import type { Turn } from '../../../core/domain/turn.ts';
import { endsOnQuestion, MAX_BEFORE, MAX_DEPENDENT_REQUEST } from '../../../core/domain/turn-exchange.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { type EndedTurn, type StorageLevel, weighTurn } from '../../stored-turns.ts';
import type { ParsedAttempt, TranscriptOutput } from '../../transcript-format.ts';
import { TurnStepsBuilder } from '../../turn-steps.ts';
import type { ReplyBlock, TranscriptEvent } from './event.ts';
import { findCabinetMember, parsePlainCommand, parseSkillCall, splitLoadedBody } from './skill-calls.ts';
import { agentLink, linkCall, promptLink } from './sub-agent-links.ts';
import { type ResolvedEntry, TurnAttempts } from './turn-attempts.ts';
import { TurnWork } from './turn-work.ts';

export interface TurnOptions {
  readonly id: string;
  readonly previous: string | null;
  /** The turn that followed `previous` until the user rewound. */
  readonly replaces?: string;
  /** The exchange before, if that turn is not stored. */
  readonly earlier?: { readonly at: number; read(): string };
  readonly keep: StorageLevel;
  /** For a sub-agent: its type, and the links by which its parent can refer to it. */
  readonly agent: { readonly type: string | null; readonly links: readonly string[] } | null;
  readonly shown: Map<string, string>;
  readonly redact: Redact;
}

/** Reads one turn of the main thread, or all of one sub-agent. */
export class TurnParser {
  readonly id: string;
  /** That of its prompt. */
  readonly parent: ResolvedEntry['parent'];
  readonly work: TurnWork;
  /** Whether every step so far is stored. */
  isComplete: boolean;
  private readonly attempts: TurnAttempts;
  private readonly steps: TurnStepsBuilder;
  /** An earlier read of the growing file may have stored this turn, so it must be stored again to stay up to date. */
  private mayBeStored = false;
  request = '';
  private promptId: string | null;
  private lastAt: number;
  private records = 0;
  /** A prompt that reads `/name`, which is a forked skill unless the model answers it. */
  private possibleFork: ParsedAttempt | null = null;
  private localCommand: ParsedAttempt | null = null;
  private forkBody: string | null = null;

  constructor(
    private readonly opening: ResolvedEntry,
    private readonly options: TurnOptions,
  ) {
    const { event } = opening;
    this.id = options.id;
    this.parent = opening.parent;
    this.promptId = opening.promptId;
    this.lastAt = opening.at;
    this.steps = new TurnStepsBuilder(options.redact);
    this.work = new TurnWork(this.steps);
    const hasRequest = event.kind === 'prompt' || event.kind === 'typed';
    this.attempts = new TurnAttempts({ id: options.id, hasRequest }, options.shown, options.redact);
    if (event.kind === 'typed') this.request = event.line;
    else if (event.kind === 'prompt' || event.kind === 'report') this.request = event.text;
    else if (event.kind === 'injected' && options.agent) {
      this.forkBody = event.text;
      // For a skill that the fork loads in turn, this text is the request that led to it.
      this.request = splitLoadedBody(event.text).text.trim();
    }

    this.work.capturing = options.keep === 'all' || this.forkBody !== null;
    if (options.agent) this.openAgent(options.agent.type);
    else this.openPrompt();
    this.isComplete = this.work.capturing;
    if (event.kind !== 'prompt') this.add(opening);
  }

  private openAgent(type: string | null): void {
    const name = this.forkBody === null ? findCabinetMember(type, this.request) : null;
    if (name !== null) this.startExecution(this.attempts.add(this.opening, this.id, { name }, 'agent', 'loaded'));
  }

  private openPrompt(): void {
    const { event, uuid, promptId } = this.opening;
    const command = event.kind === 'prompt' ? parsePlainCommand(event.text) : null;
    if (command === null || promptId === null) return;
    this.possibleFork = this.attempts.add(this.opening, uuid, command, 'typed', 'pending');
    this.possibleFork.fork = promptLink(promptId);
    this.startExecution(this.possibleFork);
    this.steps.linkLoad(this.possibleFork.id, this.possibleFork.fork);
  }

  private startExecution(attempt: ParsedAttempt): void {
    this.work.capturing = true;
    this.mayBeStored = true;
    this.steps.addLoad({ load: attempt.id });
  }

  /** Whether a prompt or a typed skill belongs to this turn, as the second of `/a /b` does, or starts the next. */
  continuesWith({ event, promptId }: ResolvedEntry): boolean {
    if (event.kind === 'report') return !this.isAboutOtherWork(event.task);
    if (event.kind !== 'typed') return event.kind !== 'prompt';
    if (this.work.last !== 'silent') return this.work.last === 'working' && this.attempts.isEcho(event.name);
    return this.opening.event.kind === 'typed' && promptId !== null && promptId === this.opening.promptId;
  }

  /** A report that wakes the model carries on the turn that started its task, and no other. */
  private isAboutOtherWork(task: string | null): boolean {
    const isForked = this.attempts.found.some(({ fork }) => fork !== null);
    return this.work.capturing && this.work.hasEnded && task !== null && !isForked && !this.steps.hasStarted(task);
  }

  add(entry: ResolvedEntry): void {
    const { event } = entry;
    this.promptId = entry.promptId ?? this.promptId;
    if (event.kind === 'local' || event.kind === 'local-output') this.addLocal(entry, event);
    else if (event.kind === 'injected') this.attempts.addInjectedText(event.text, event.toolUseId);
    else if (event.kind === 'compaction') this.work.addCompaction(event.automatic);
    else if (event.kind === 'user-command') this.work.addUserCommand(event.text);
    else if (event.kind === 'retry') this.work.addRetry();
    else this.addWork(entry);
    this.records++;
  }

  private addLocal(entry: ResolvedEntry, event: TranscriptEvent & { kind: 'local' | 'local-output' }): void {
    if (event.kind === 'local') {
      this.localCommand = this.attempts.add(entry, entry.uuid, event, 'typed', 'local');
      return;
    }
    const command = this.localCommand ?? (this.possibleFork?.status === 'pending' ? this.possibleFork : null);
    if (command && event.error !== null) this.attempts.fail(command, 'broken', event.error);
    else if (command && command === this.possibleFork && event.forkedAgent !== null) {
      command.status = 'loaded';
      command.fork = agentLink(event.forkedAgent, entry.session);
      this.steps.linkLoad(command.id, command.fork);
    }
    // Output is the sign that Claude Code, and not the model, took the command.
    if (command === this.possibleFork) this.possibleFork = null;
    this.localCommand = null;
  }

  private addWork(entry: ResolvedEntry): void {
    const { event } = entry;
    this.lastAt = Math.max(this.lastAt, entry.at);
    if (event.kind === 'reply') this.addReply(entry, event);
    else if (event.kind === 'interrupt') this.work.addInterrupt();
    else if (event.kind === 'prompt' || event.kind === 'aside' || event.kind === 'report') {
      this.work.addMessage(event, this.options.agent !== null);
    } else if (event.kind === 'results') {
      for (const result of event.results) {
        const link = result.agent === null ? null : agentLink(result.agent, entry.session);
        this.attempts.addResult(result, link);
        this.work.addResult(result, link, entry.at);
      }
    } else if ((event.kind === 'typed' || event.kind === 'preload') && !this.attempts.isEcho(event.name)) {
      const attempt = this.attempts.add(entry, entry.uuid, event, event.kind, 'loaded');
      this.startExecution(attempt);
      if (event.kind === 'preload' && event.body !== '') this.attempts.setBody(attempt, event.body);
    }
  }

  private addReply(entry: ResolvedEntry, reply: TranscriptEvent & { kind: 'reply' }): void {
    if (this.possibleFork) {
      this.possibleFork.status = 'local';
      this.possibleFork.fork = null;
      this.possibleFork = null;
      this.work.capturing = this.options.keep === 'all';
    }
    this.work.startReply(reply);
    this.attempts.noteReply(reply.model, reply.skill);
    for (const block of reply.blocks) {
      if (block.kind === 'call') this.addCall(entry, block, reply.model);
      else this.work.addText(block.text);
    }
    this.work.endReply(reply, entry);
  }

  private addCall(entry: ResolvedEntry, call: ReplyBlock & { kind: 'call' }, model: string | null): void {
    const { id, name, input } = call;
    const skill = parseSkillCall(name, input);
    const attempt = skill && this.attempts.add(entry, id, skill, 'model', 'pending');
    if (attempt) [attempt.model, this.work.capturing] = [model, true];
    if (!this.work.capturing) return;
    const links = linkCall(call, entry.session, this.promptId);
    this.steps.addCall(id, name, input, entry.at, { load: attempt?.id, links });
  }

  /** Sends what was found to the output, and returns what later turns depend on. */
  close(output: TranscriptOutput, followed: boolean): EndedTurn {
    const { id, agent, keep, previous, replaces, earlier, redact } = this.options;
    const { at, session, cwd, branch, event } = this.opening;
    const found = this.attempts.finish();
    for (const attempt of found) output.addAttempt(attempt);
    if (agent && this.forkBody !== null) {
      const { folder, text } = splitLoadedBody(this.forkBody);
      const skill = { folder, body: redact(text) };
      for (const link of agent.links) output.addFork({ link, turn: this.id, project: cwd, at }, skill);
    }
    const loads = found.some(({ status, fork }) => status === 'loaded' || fork !== null);
    if (!loads && !this.mayBeStored && keep === 'nothing' && this.forkBody === null)
      return { id, at, stored: false, loaded: false, prolongs: false };

    this.work.finish();
    const promptBy = event.kind === 'report' ? 'notification' : 'by' in event ? event.by : undefined;
    const before = loads && this.request.length <= MAX_DEPENDENT_REQUEST ? earlier?.read() : undefined;
    const turn: Turn = {
      request: this.steps.redactAndCut(this.request),
      promptBy,
      before: before ? this.steps.redactAndCut(before, MAX_BEFORE) : undefined,
      replaces,
      at,
      lastAt: this.lastAt,
      branch,
      agent: agent && (agent.type ?? 'agent'),
      ...this.steps.finish(),
      last: this.work.last,
    };
    const weight = weighTurn(this.records, keep);
    const quotesFrom = before && earlier ? earlier.at : null;
    const answers = agent?.links ?? [];
    output.addTurn(turn, { id, previous, session, project: cwd, weight, followed, quotesFrom, answers });
    const prolongs = keep === 'all' && (promptBy !== undefined || endsOnQuestion(turn));
    return { id, at, stored: true, loaded: loads, prolongs };
  }
}
