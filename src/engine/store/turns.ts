import { MAX_AUTO_TURNS } from '../../core/domain/execution.ts';
import { READER_VERSION } from './sources.ts';
import type { Store } from './store.ts';

export interface TurnRow {
  readonly id: string;
  readonly previous: string | null;
  readonly session: string;
  readonly project: string | null;
  readonly at: number;
  /** Grows with the records that went into it. Of two versions of a turn, the fuller is kept. */
  readonly weight: number;
  /** Another turn follows it in its file, so it was not cut short. */
  readonly followed: boolean;
  /** When the exchange that it quotes as `before` began. */
  readonly quotesFrom: number | null;
  readonly content: Uint8Array;
  /** The links of the sub-agents that it started. */
  readonly wants: readonly string[];
  /** For a sub-agent's turn, the links by which its parent can refer to it. */
  readonly answers: readonly string[];
}

/** The text that a forked sub-agent opened with. */
export interface ForkRow {
  readonly link: string;
  readonly turn: string;
  readonly project: string | null;
  readonly at: number;
  readonly loaded: Uint8Array;
}

export function hasTurn(store: Store, id: string): boolean {
  return store.statement('select 1 from turns where id = ?').get(id) !== undefined;
}

/**
 * Tells whether it changed what is stored. A newer reader may end a turn earlier, so its version of a whole turn from
 * the same file wins even if it is lighter. That of a shortened file or copy does not.
 */
export function saveTurn(store: Store, turn: TurnRow, precedence: string): boolean {
  const { changes } = store
    .statement(
      `insert into turns values (?, ?, ?, ?, ?, ?, ?, ${READER_VERSION}) on conflict (id) do update set
         previous = coalesce(excluded.previous, previous), project = excluded.project, weight = excluded.weight,
         precedence = excluded.precedence, content = excluded.content, reader = excluded.reader
       where excluded.weight > weight or (excluded.weight = weight and excluded.precedence < precedence)
         or (excluded.reader > reader and (excluded.weight = weight or (? and excluded.precedence = precedence)))`,
    )
    .run(turn.id, turn.previous, turn.project, turn.at, turn.weight, precedence, turn.content, Number(turn.followed));
  const link = store.statement('insert or ignore into links values (?, ?, ?)');
  for (const wanted of turn.wants) link.run(wanted, 1, turn.id);
  for (const answered of turn.answers) link.run(answered, 0, turn.id);
  return changes > 0;
}

export function saveFork(store: Store, fork: ForkRow): void {
  store.statement('insert or replace into forks values (?, ?, ?)').run(fork.link, fork.turn, fork.loaded);
}

/** Stamps every attempt whose execution can include one of these turns: as a later turn, or as a sub-agent. */
export function stampExecutions(store: Store, turns: readonly string[], stamp: number): void {
  if (turns.length === 0) return;
  store
    .statement(
      `with recursive changed (id) as materialized (select value from json_each(?)), reach (id, steps) as (
         select id, 0 from changed
         union
         select previous, steps + 1 from reach join turns using (id) where previous is not null and steps < ${MAX_AUTO_TURNS}
           and previous not in changed
         union
         select parent.turn, steps from reach
         cross join links child on child.turn = reach.id and child.wanted = 0
         cross join links parent on parent.link = child.link and parent.wanted = 1
       )
       update attempts set stamp = ? where turn in (select id from reach)`,
    )
    .run(JSON.stringify(turns), stamp);
}
