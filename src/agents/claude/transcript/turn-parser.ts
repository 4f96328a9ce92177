import { asRecord, asText } from '../../../core/base/json.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import type { ParsedAttempt, TranscriptOutput } from '../../transcript-format.ts';
import { TurnStepsBuilder } from '../../turn-steps.ts';
import type { ReplyBlock, TranscriptEvent } from './event.ts';
import { findCabinetMember, parsePlainCommand, parseSkillCall, splitLoadedBody } from './skill-calls.ts';
import { agentLink, callLink, promptLink, taskLink } from './sub-agent-links.ts';
import { type ResolvedEntry, TurnAttempts } from './turn-attempts.ts';

/** How much of a turn is stored even if it loads no skill. From a load onwards everything is. */
const STORAGE_LEVELS = ['nothing', 'request', 'all'] as const;

export interface TurnOptions {
  readonly id: string;
  readonly previous: string | null;
  readonly keep: (typeof STORAGE_LEVELS)[number];
  /** For a sub-agent: its type, and the links by which its parent can refer to it. */
  readonly agent: { readonly type: string | null; readonly links: readonly string[] } | null;
  readonly shown: Map<string, string>;
  readonly redact: Redact;
}

/** Reads one turn of the main thread, or all of one sub-agent. */
export class TurnParser {
  readonly id: string;
  last: Turn['last'] = 'silent';
  /** Whether every step so far is stored. */
  isComplete: boolean;
  private readonly attempts: TurnAttempts;
  private readonly steps: TurnStepsBuilder;
  /** Whether steps are being stored, because they are part of an execution. */
  capturing: boolean;
  /** An earlier read of the growing file may have stored this turn, so it must be stored again to stay up to date. */
  private mayBeStored = false;
  private request = '';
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
    this.promptId = opening.promptId;
    this.lastAt = opening.at;
    this.steps = new TurnStepsBuilder(options.redact);
    const hasRequest = event.kind === 'prompt' || event.kind === 'typed';
    this.attempts = new TurnAttempts({ id: options.id, hasRequest }, options.shown, options.redact);
    if (event.kind === 'typed') this.request = event.line;
    else if (event.kind === 'prompt') this.request = event.text;
    else if (event.kind === 'injected' && options.agent) {
      this.forkBody = event.text;
      // For a skill that the fork loads in turn, this text is the request that led to it.
      this.request = splitLoadedBody(event.text).text.trim();
    }

    this.capturing = options.keep === 'all' || this.forkBody !== null;
    if (options.agent) this.openAgent(options.agent.type);
    else this.openPrompt();
    this.isComplete = this.capturing;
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
    this.capturing = true;
    this.mayBeStored = true;
    this.steps.addLoad({ load: attempt.id });
  }

  /** Whether a prompt or a typed skill belongs to this turn, as the second of `/a /b` does, or starts the next. */
  continuesWith({ event, promptId }: ResolvedEntry): boolean {
    if (event.kind !== 'typed') return event.kind !== 'prompt';
    if (this.last !== 'silent') return this.last === 'working' && this.attempts.isEcho(event.name);
    return this.opening.event.kind === 'typed' && promptId !== null && promptId === this.opening.promptId;
  }

  add(entry: ResolvedEntry): void {
    const { event } = entry;
    this.promptId = entry.promptId ?? this.promptId;
    if (event.kind === 'local' || event.kind === 'local-output') this.addLocal(entry, event);
    else if (event.kind === 'injected') this.attempts.addInjectedText(event.text, event.toolUseId);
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
    else if (event.kind === 'interrupt') this.last = 'interrupted';
    else if (event.kind === 'prompt' || event.kind === 'aside') {
      if (this.capturing) this.steps.addMessage('user', event.text);
    } else if (event.kind === 'results') {
      for (const result of event.results) {
        const link = result.agent === null ? null : agentLink(result.agent, entry.session);
        this.attempts.addResult(result, link);
        this.steps.addResult(result.id, result.output, result.failed, link);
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
      this.capturing = this.options.keep === 'all';
    }
    this.last = reply.state;
    this.attempts.noteReply(reply.model, reply.skill);
    for (const block of reply.blocks) {
      if (block.kind === 'call') this.addCall(entry, block, reply.model);
      else if (this.capturing && reply.state !== 'error') this.steps.addMessage('say', block.text);
    }
    if (this.capturing) this.steps.addTokens(reply.id ?? entry.uuid, reply.tokens, reply.blocks.length > 0);
  }

  private addCall(
    entry: ResolvedEntry,
    { id, name, input }: ReplyBlock & { kind: 'call' },
    model: string | null,
  ): void {
    const skill = parseSkillCall(name, input);
    const attempt = skill && this.attempts.add(entry, id, skill, 'model', 'pending');
    if (attempt) [attempt.model, this.capturing] = [model, true];
    if (!this.capturing) return;
    const links: string[] = [];
    if (name === 'Agent' || name === 'Task') links.push(callLink(id));
    if (name === 'Task') links.push(taskLink(asText(asRecord(input).prompt) ?? '', entry.session));
    if (name === 'Workflow' && this.promptId) links.push(promptLink(this.promptId));
    this.steps.addCall(id, name, input, { ...(attempt && { load: attempt.id }), ...(links.length > 0 && { links }) });
  }

  /** Sends what was found to the output, and returns whether a skill was loaded. */
  close(output: TranscriptOutput): boolean {
    const { agent, keep, previous, redact } = this.options;
    const { at, session, cwd, branch } = this.opening;
    const { found } = this.attempts;
    for (const attempt of found) {
      // A cabinet member that also loads its skill is counted once, by that load.
      const loadedToo = (other: ParsedAttempt): boolean =>
        other.route !== 'agent' &&
        other.status === 'loaded' &&
        withoutPluginPrefix(other.called) === withoutPluginPrefix(attempt.called);
      if (attempt.route === 'agent' && found.some(loadedToo)) attempt.status = 'local';
      output.addAttempt(attempt);
    }
    if (agent && this.forkBody !== null) {
      const { folder, text } = splitLoadedBody(this.forkBody);
      const skill = { folder, body: redact(text) };
      for (const link of agent.links) output.addFork({ link, turn: this.id, project: cwd, at }, skill);
    }
    const loads = found.some(({ status, fork }) => status === 'loaded' || fork !== null);
    if (!loads && !this.mayBeStored && keep === 'nothing' && this.forkBody === null) return false;

    const work = this.steps.finish();
    const request = this.steps.redactAndCut(this.request);
    const type = agent && (agent.type ?? 'agent');
    const turn: Turn = { request, at, lastAt: this.lastAt, branch, agent: type, ...work, last: this.last };
    const weight = this.records * STORAGE_LEVELS.length + STORAGE_LEVELS.indexOf(keep);
    output.addTurn(turn, { id: this.id, previous, session, project: cwd, weight, answers: agent?.links ?? [] });
    return loads;
  }
}
