import { digest } from '../../core/base/digest.ts';
import type { CostEstimate, ModelFailure, ModelRequest } from '../../core/domain/model-call.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { findReply, saveReply } from '../store/model-replies.ts';
import type { Workspace } from '../store/workspace.ts';
import type { Model } from './model.ts';

export interface ModelQuestion<T> {
  readonly request: ModelRequest;
  /** Returns null for an unusable reply. Such a reply is not cached, so asking again gets a new one. */
  readonly read: (value: unknown) => T | null;
  /** Added to the cache key, so that repeats of one request each get their own reply. */
  readonly take?: string;
  /** Asks again, and caches the new reply in place of the old one. */
  readonly fresh?: boolean;
}

export type ModelReply<T> =
  | { readonly ok: true; readonly value: T; readonly kept: boolean }
  | { readonly ok: false; readonly failure: ModelFailure };

/** Caches a model's replies about one skill. A cached reply is returned even when the model cannot be called. */
export interface ReplyCache {
  /** The cost of the questions that have no cached reply. */
  estimate(questions: readonly ModelQuestion<unknown>[]): CostEstimate;
  ask<T>(question: ModelQuestion<T>): Promise<ModelReply<T>>;
}

/** `skill` is the canonical name: erasing any of its executions erases the replies, which may quote them. */
export function openReplyCache({ store, now }: Workspace, model: Model, skill: string): ReplyCache {
  const cacheKey = ({ request: { system, prompt, schema }, take = '' }: ModelQuestion<unknown>): string =>
    digest(model.name, skill, system, prompt, JSON.stringify(schema), take);
  const findCached = <T>(question: ModelQuestion<T>): T | null => {
    const text = question.fresh ? undefined : findReply(store, cacheKey(question));
    return text === undefined ? null : question.read(JSON.parse(text));
  };
  return {
    estimate(questions) {
      const unpaid = questions.filter((question) => findCached(question) === null);
      return { calls: unpaid.length, usd: sumBy(unpaid, ({ request }) => model.estimate(request)) };
    },
    async ask(question) {
      const known = findCached(question);
      if (known !== null) return { ok: true, value: known, kept: true };
      const answer = await model.ask(question.request);
      if (!answer.ok) return { ok: false, failure: answer.failure };
      const value = question.read(answer.value);
      if (value === null) {
        const message = `The reply of ${model.name} was not in the shape that was asked for. Run the command again.`;
        return { ok: false, failure: { kind: 'unreadable', message } };
      }
      saveReply(store, { key: cacheKey(question), skill, at: now(), value: JSON.stringify(answer.value) });
      return { ok: true, value, kept: false };
    },
  };
}
