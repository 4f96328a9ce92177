import pLimit from 'p-limit';
import { claudePayer, headlessObstacle, NOT_LOGGED_IN } from '../../agents/claude/headless.ts';
import { estimateUsd } from '../../agents/claude/prices.ts';
import { askClaude } from '../../agents/claude/structured.ts';
import { MINUTE } from '../../core/base/time.ts';
import { failedAnswer, type ModelAnswer, type ModelFailure, type ModelRequest } from '../../core/domain/model.ts';
import type { Config } from '../../core/system/config.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Workspace } from '../store/workspace.ts';
import type { Budget } from './budget.ts';
import { askCommand } from './model-command.ts';

const AT_ONCE = 4;
const TIMEOUT_MS = 5 * MINUTE;
/** How many failures in a row end the calls. One outage or bad reply may be due to that request alone. */
const PATIENCE: Readonly<Record<ModelFailure['kind'], number>> = {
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
  /** Tells models apart, in messages and in caches. */
  readonly name: string;
  /** In US dollars. */
  estimate(request: ModelRequest): number;
  /** To follow "paid by". Null when it cannot be called, and `stopped` then says why. */
  payer(): Promise<string | null>;
  /** Call it as often at once as you like: it queues, and stays within the budget. */
  ask(request: ModelRequest): Promise<ModelAnswer>;
  /** Why it is no longer called, if so. */
  stopped(): ModelFailure | null;
}

interface Route {
  readonly name: string;
  readonly pricedAs: string;
  /** Who pays, or why it cannot be called. */
  prepare(): Promise<{ readonly payer: string } | { readonly obstacle: string }>;
  send(request: ModelRequest, estimate: number): Promise<ModelAnswer>;
}

export function configuredModel({ judge }: Config): ModelChoice {
  return judge.command === null ? { kind: 'claude', model: judge.model } : { kind: 'command', command: judge.command };
}

function claudeRoute(paths: Paths, model: string): Route {
  return {
    name: `Claude (${model})`,
    pricedAs: model,
    prepare: async () => {
      const obstacle = await headlessObstacle(paths);
      const payer = obstacle === null ? await claudePayer(paths) : null;
      return payer === null ? { obstacle: obstacle ?? NOT_LOGGED_IN } : { payer };
    },
    send: (request, estimate) => askClaude(paths, model, request, { timeoutMs: TIMEOUT_MS, timeoutCostUsd: estimate }),
  };
}

function commandRoute(paths: Paths, command: string): Route {
  return {
    name: `the command "${command}"`,
    pricedAs: 'sonnet',
    prepare: async () => ({ payer: "whatever account it uses (counted at Sonnet's prices unless it reports costUsd)" }),
    send: (request, estimate) => askCommand(paths, command, request, { timeoutMs: TIMEOUT_MS, usualCostUsd: estimate }),
  };
}

function noModel(): Model {
  const failure: ModelFailure = { kind: 'unavailable', message: 'The judge is switched off (--judge none).' };
  return {
    name: 'no model',
    estimate: () => 0,
    payer: async () => null,
    ask: async () => ({ ok: false, failure, costUsd: 0 }),
    stopped: () => failure,
  };
}

function estimateFor(pricedAs: string, { system, prompt, schema, answerTokens = 1000 }: ModelRequest): number {
  // Code and logs run to about three bytes a token, and the client adds some text of its own.
  const inputTokens = Buffer.byteLength(system + prompt + JSON.stringify(schema)) / 3 + 1000;
  return estimateUsd(pricedAs, inputTokens, answerTokens);
}

/** Nothing is started until the model is needed. */
export function openModel({ paths }: Workspace, choice: ModelChoice, budget: Budget): Model {
  if (choice.kind === 'none') return noModel();
  const route = choice.kind === 'claude' ? claudeRoute(paths, choice.model) : commandRoute(paths, choice.command);
  // One at a time until a call has worked, so that a broken set-up is tried once and not four times.
  const queue = pLimit(1);
  let stopped: ModelFailure | null = null;
  let failures: ModelFailure['kind'][] = [];
  let prepared: Promise<string | null> | undefined;

  const prepare = async (): Promise<string | null> => {
    if (budget.leftUsd() === 0) {
      stopped = { kind: 'over-budget', message: budget.refusal() };
      return null;
    }
    const found = await route.prepare();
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
    const estimate = estimateFor(route.pricedAs, request);
    const answer =
      (await budget.spend(route.name, estimate, () => route.send(request, estimate))) ??
      failedAnswer('over-budget', budget.refusal());
    if (answer.ok) {
      failures = [];
      queue.concurrency = AT_ONCE;
    } else {
      const { kind } = answer.failure;
      failures.push(kind);
      if (failures.filter((earlier) => earlier === kind).length >= PATIENCE[kind]) stopped ??= answer.failure;
    }
    return answer;
  };

  return {
    name: route.name,
    estimate: (request) => estimateFor(route.pricedAs, request),
    payer,
    ask: (request) => queue(ask, request),
    stopped: () => stopped,
  };
}
