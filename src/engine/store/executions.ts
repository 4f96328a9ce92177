import { readCallEffect } from '../../agents/registry/tools.ts';
import { composeExecution, type PastExecution } from '../../core/domain/compose-execution.ts';
import type { RunSpan } from '../../core/domain/execution.ts';
import type { StoredTurn, TurnSource } from '../../core/domain/run-collector.ts';
import type { Turn } from '../../core/domain/turn.ts';
import { decompressSharedJson } from './compress-json.ts';
import type { Store } from './store.ts';

interface TurnRow {
  readonly id: string;
  readonly content: Buffer;
}

function toTurn({ id, content }: TurnRow): StoredTurn {
  return { id, ...decompressSharedJson<Turn>(content) };
}

interface LoadOptions {
  readonly turns?: RunSpan;
  readonly now: number;
  /** False saves reading the turn before the run, for callers that do not look at `Execution.before`. */
  readonly withBefore?: boolean;
}

function turnSource(store: Store, withBefore: boolean): TurnSource {
  return {
    readCall: readCallEffect,
    after(turn) {
      const sql = 'select id, content from turns where previous = ? order by at, id';
      const following = store.statement<TurnRow>(sql).all(turn.id).map(toTurn);
      // After a forked session a turn has two successors, and the earlier one is the user's own next message.
      return following.find(({ id }) => !following.some(({ replaces }) => replaces === id)) ?? null;
    },
    before(turn) {
      if (!withBefore) return null;
      const sql = 'select id, content from turns where id = (select previous from turns where id = ?)';
      const row = store.statement<TurnRow>(sql).get(turn.id);
      return row ? toTurn(row) : null;
    },
    linked(links) {
      const sql = `select id, content from turns where id in
        (select turn from links where wanted = 0 and link in (select value from json_each(?))) order by at, id`;
      return store.statement<TurnRow>(sql).all(JSON.stringify(links)).map(toTurn);
    },
  };
}

/** What happened after an invocation, over `turns` user turns. Null when it was not captured, or has been erased. */
export function loadExecution(
  store: Store,
  invocation: string,
  { turns = 1, now, withBefore = true }: LoadOptions,
): PastExecution | null {
  const row = store
    .statement<TurnRow & { at: number; model: string | null }>(
      `select turns.id, content, attempts.at, model from attempts join turns on turns.id = attempts.turn
       where attempts.id = ?`,
    )
    .get(invocation);
  if (!row) return null;
  return composeExecution(
    { id: invocation, at: row.at, model: row.model, turn: toTurn(row) },
    turnSource(store, withBefore),
    turns,
    now,
  );
}
