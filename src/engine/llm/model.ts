import pLimit from 'p-limit';
import { askClaude } from '../../agents/claude/headless/ask-claude.ts';
import { type Availability, checkClaudeAvailability } from '../../agents/claude/headless/client.ts';
import { estimateUsd } from '../../agents/claude/headless/estimate-call.ts';
import { MINUTE } from '../../core/base/time.ts';
import { failedAnswer, type ModelAnswer, type ModelFailure, type ModelRequest } from '../../core/domain/model-call.ts';
import type { Config } from '../../core/system/config.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Workspace } from '../store/workspace.ts';
import type { Budget } from './budget.ts';
import { askJudgeCommand } from './judge-command.ts';

const MAX_CONCURRENT_CALLS = 4;
const TIMEOUT_MS = 5 * MINUTE;
/** A guess at what three searches and the pages that they lead to add to a call. */
const WEB_RESEARCH = { input: 40_000, output: 2000, feesUsd: 0.03 };
/** How many failures in a row stop further calls. One outage or bad reply may be caused by that request alone. */
const MAX_FAILURES_IN_A_ROW: Readonly<Record<ModelFailure['kind'], number>> = {
  unavailable: 1,
  'over-budget': 1,
  outage: 3,
  unreadable: 8,
};

export type ModelChoice =
  | { readonly kind: 'claude'; readonly model: string }
  | { readonly kind: 'command'; readonly command: string }
  | { readonly kind: 'none' };

/** The one way to get structured output, for judging, drafting, reviewing and revising. Open one per command or audit. */
export interface Model {
  /** Identifies the model in messages and cache keys. */
  readonly name: string;
  /** It can answer a `web` request. */
  readonly hasWeb?: boolean;
  /** In US dollars. */
  estimate(request: ModelRequest): number;
  /** The words that follow "paid by". Null if the model cannot be called; `stopped` then says why. */
  payer(): Promise<string | null>;
  /** Safe to call concurrently: calls are queued and stay within the budget. */
  ask(request: ModelRequest): Promise<ModelAnswer>;
  /** The failure that stopped further calls, if any. */
  stopped(): ModelFailure | null;
}

interface ModelBackend {
  readonly name: string;
  readonly pricedAs: string;
  prepare(): Promise<Availability>;
  send(request: ModelRequest, estimate: number, capUsd: number): Promise<ModelAnswer>;
}

export function getConfiguredModel({ judge }: Config): ModelChoice {
  return judge.command === null ? { kind: 'claude', model: judge.model } : { kind: 'command', command: judge.command };
}

function createBackend(paths: Paths, choice: Exclude<ModelChoice, { kind: 'none' }>): ModelBackend {
  if (choice.kind === 'claude') {
    return {
      name: `Claude (${choice.model})`,
      pricedAs: choice.model,
      prepare: () => checkClaudeAvailability(paths),
      send: (request, usd, capUsd) =>
        askClaude(paths, choice.model, request, { timeoutMs: TIMEOUT_MS, timeoutCostUsd: usd, capUsd }),
    };
  }
  return {
    name: `the command "${choice.command}"`,
    pricedAs: 'sonnet',
    prepare: async () => ({ payer: "whatever account it uses (counted at Sonnet's prices unless it reports costUsd)" }),
    send: (request, usd) =>
      askJudgeCommand(paths, choice.command, request, { timeoutMs: TIMEOUT_MS, estimateUsd: usd }),
  };
}

function createDisabledModel(): Model {
  const failure: ModelFailure = { kind: 'unavailable', message: 'The judge is switched off (--judge none).' };
  return {
    name: 'no model',
    estimate: () => 0,
    payer: async () => null,
    ask: async () => ({ ok: false, failure, costUsd: 0 }),
    stopped: () => failure,
  };
}

function estimateRequestUsd(
  pricedAs: string,
  { system, prompt, schema, answerTokens = 1000, web }: ModelRequest,
): number {
  // Code and logs run to about three bytes a token, and the client adds some text of its own.
  const inputTokens = Buffer.byteLength(system + prompt + JSON.stringify(schema)) / 3 + 1000;
  if (!web) return estimateUsd(pricedAs, inputTokens, answerTokens);
  return (
    WEB_RESEARCH.feesUsd + estimateUsd(pricedAs, inputTokens + WEB_RESEARCH.input, answerTokens + WEB_RESEARCH.output)
  );
}

/** Nothing is started until the model is needed. */
export function openModel({ paths }: Workspace, choice: ModelChoice, budget: Budget): Model {
  if (choice.kind === 'none') return createDisabledModel();
  const backend = createBackend(paths, choice);
  // One at a time until a call has worked, so that a broken set-up is tried once and not four times.
  const queue = pLimit(1);
  let stopped: ModelFailure | null = null;
  let failures: ModelFailure['kind'][] = [];
  let prepared: Promise<string | null> | undefined;

  const prepare = async (): Promise<string | null> => {
    if (budget.leftUsd() === 0) {
      stopped = { kind: 'over-budget', message: budget.refusalMessage() };
      return null;
    }
    const found = await backend.prepare();
    if ('payer' in found) return found.payer;
    stopped = { kind: 'unavailable', message: found.obstacle };
    return null;
  };
  const payer = (): Promise<string | null> => {
    prepared ??= prepare();
    return prepared;
  };

  const ask = async (request: ModelRequest): Promise<ModelAnswer> => {
    await payer();
    if (stopped) return { ok: false, failure: stopped, costUsd: 0 };
    const estimate = estimateRequestUsd(backend.pricedAs, request);
    const kind = request.web ? `${backend.name} on the web` : backend.name;
    const answer =
      (await budget.spend(kind, estimate, ({ usd }) => backend.send(request, estimate, usd + budget.leftUsd()))) ??
      failedAnswer('over-budget', budget.refusalMessage());
    if (answer.ok) {
      failures = [];
      queue.concurrency = MAX_CONCURRENT_CALLS;
    } else {
      const { kind } = answer.failure;
      failures.push(kind);
      if (failures.filter((earlier) => earlier === kind).length >= MAX_FAILURES_IN_A_ROW[kind])
        stopped ??= answer.failure;
    }
    return answer;
  };

  return {
    name: backend.name,
    hasWeb: choice.kind === 'claude',
    estimate: (request) => estimateRequestUsd(backend.pricedAs, request),
    payer,
    ask: (request) => queue(ask, request),
    stopped: () => stopped,
  };
}
