import type { AttemptRoute, AttemptStatus } from '../../../core/domain/invocation.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { attemptId } from '../../attempt-id.ts';
import type { ParsedAttempt } from '../../transcript-format.ts';
import type { TranscriptEntry } from './entry.ts';
import { redactBody } from './redact-body.ts';
import { isRefusal, isReloadNotice, isRepeatNotice, splitLoadedBody } from './skill-calls.ts';
import type { ToolResult } from './tool-result.ts';

/** An entry whose time and session are known, from itself or from the records before it. */
export type ResolvedEntry = TranscriptEntry & { readonly at: number; readonly session: string };

const MAX_ERROR = 500;
/** The text of a longer skill is not stored, and its revision stays unknown. */
const MAX_BODY = 2_000_000;

/** Follows the attempts of one turn from the call or command to the result and the text that was loaded. */
export class TurnAttempts {
  readonly found: ParsedAttempt[] = [];
  /** By the id of the call or record that made them. */
  private readonly byKey = new Map<string, ParsedAttempt>();
  /** Loaded since the model last spoke. Their text comes next, if at all. */
  private justLoaded: ParsedAttempt[] = [];

  constructor(
    private readonly turn: { readonly id: string; readonly hasRequest: boolean },
    /** For each name, the attempt that last showed its text in this transcript. */
    private readonly shown: Map<string, string>,
    private readonly redact: Redact,
  ) {}

  add(
    entry: ResolvedEntry,
    key: string,
    asked: { name: string; args?: string },
    route: AttemptRoute,
    status: AttemptStatus,
  ): ParsedAttempt {
    const known = this.byKey.get(key);
    if (known) return known;
    const attempt: ParsedAttempt = {
      id: attemptId(key),
      called: this.redact(asked.name.slice(0, 300)),
      args: this.redact((asked.args ?? '').slice(0, MAX_BODY)),
      route,
      status,
      at: entry.at,
      session: entry.session,
      project: entry.cwd,
      version: entry.version,
      promptId: entry.promptId,
      turn: this.turn.id,
      hasRequest: this.turn.hasRequest,
      folder: null,
      body: null,
      repeats: null,
      attributed: null,
      model: null,
      fork: null,
      error: null,
    };
    this.byKey.set(key, attempt);
    this.found.push(attempt);
    if (status === 'loaded') this.justLoaded.push(attempt);
    return attempt;
  }

  /** Old versions follow the model's call with the same lines that typing the command would write. */
  isEcho(name: string): boolean {
    return this.justLoaded.some(
      ({ route, called, body }) =>
        route === 'model' && body === null && withoutPluginPrefix(called) === withoutPluginPrefix(name),
    );
  }

  addResult(result: ToolResult, fork: string | null): void {
    const attempt = this.byKey.get(result.id);
    if (attempt?.status !== 'pending') return;
    if (result.failed) {
      const refused = result.record.toolDenialKind !== undefined || isRefusal(result.output);
      this.fail(attempt, refused ? 'refused' : 'broken', result.output);
      return;
    }
    attempt.status = 'loaded';
    attempt.fork = fork;
    if (fork === null) this.justLoaded.push(attempt);
    if (isRepeatNotice(result.output)) this.setBody(attempt, result.output);
  }

  fail(attempt: ParsedAttempt, status: AttemptStatus, message: string): void {
    attempt.status = status;
    attempt.error = this.redact(message.slice(0, 20 * MAX_ERROR)).slice(0, MAX_ERROR);
  }

  /** Takes injected text as the body of the skill that it belongs to, if there is one. */
  addInjectedText(text: string, toolUseId: string | null): void {
    if (isReloadNotice(text)) return;
    const attempt = toolUseId ? this.byKey.get(toolUseId) : this.justLoaded.findLast(({ route }) => route !== 'agent');
    if (attempt?.status === 'loaded' && attempt.body === null && attempt.repeats === null) this.setBody(attempt, text);
  }

  setBody(attempt: ParsedAttempt, body: string): void {
    if (isRepeatNotice(body)) {
      attempt.repeats = this.shown.get(attempt.called) ?? null;
      return;
    }
    const { folder, text } = splitLoadedBody(body);
    attempt.folder = folder;
    attempt.body = text.length > MAX_BODY ? null : redactBody(text, this.redact);
    this.shown.set(attempt.called, attempt.id);
  }

  /** A cabinet member that also loads its skill is counted once, by that load. */
  finish(): readonly ParsedAttempt[] {
    const loaded = this.found.filter(({ route, status }) => route !== 'agent' && status === 'loaded');
    for (const attempt of this.found) {
      const isSame = ({ called }: ParsedAttempt): boolean =>
        withoutPluginPrefix(called) === withoutPluginPrefix(attempt.called);
      if (attempt.route === 'agent' && loaded.some(isSame)) attempt.status = 'local';
    }
    return this.found;
  }

  /** The model's first words after a load tell which model ran the skill, and under what name. */
  noteReply(model: string | null, skill: string | null): void {
    for (const attempt of this.justLoaded) {
      attempt.model ??= model;
      attempt.attributed = skill;
    }
    this.justLoaded = [];
  }
}
