import { getOrCreate } from '../base/maps.ts';
import { MINUTE } from '../base/time.ts';
import { type InvocationRoute, withoutPluginPrefix } from './invocation.ts';

/** One invocation as a hook logged it. */
export interface HookLine {
  /** The same for every line that logs the same invocation, if the line has enough detail to tell. */
  readonly id: string;
  readonly skill: string;
  readonly route: InvocationRoute;
  readonly at: number;
  readonly session: string | null;
  readonly project: string | null;
  readonly prompt: string | null;
  /** Whether it carries an id that a transcript has too. Lines from the older shell hooks do not. */
  readonly exact: boolean;
}

/** Any record of an attempt that a line without ids can be matched to. */
export interface KnownAttempt {
  readonly id: string;
  readonly names: readonly string[];
  readonly at: number;
  readonly session: string | null;
}

/** A hook can fire well after the time in the transcript, because a permission prompt or a forked skill comes between. */
export const JOIN_WINDOW_MS = 15 * MINUTE;
const JOIN_WINDOW_WITHOUT_SESSION_MS = 2 * MINUTE;

/** Finds the lines that duplicate a known attempt: same name and session, nearest in time, at most one line per attempt. */
export function matchHookLinesByTime(lines: readonly HookLine[], witnesses: readonly KnownAttempt[]): Set<HookLine> {
  const slotOf = (at: number): number => Math.floor(at / JOIN_WINDOW_MS);
  const nearby = new Map<string, KnownAttempt[]>();
  for (const witness of witnesses) {
    for (const name of new Set(witness.names.map(withoutPluginPrefix)))
      getOrCreate(nearby, `${slotOf(witness.at)} ${name}`, () => []).push(witness);
  }
  const pairs = lines.flatMap((line) =>
    [-1, 0, 1]
      .flatMap((shift) => nearby.get(`${slotOf(line.at) + shift} ${withoutPluginPrefix(line.skill)}`) ?? [])
      .map((witness) => ({ line, witness, gap: Math.abs(witness.at - line.at) }))
      .filter(({ witness, gap }) =>
        line.session === null || witness.session === null
          ? gap <= JOIN_WINDOW_WITHOUT_SESSION_MS
          : gap <= JOIN_WINDOW_MS && witness.session === line.session,
      ),
  );
  pairs.sort((a, b) => a.gap - b.gap || (a.line.id + a.witness.id < b.line.id + b.witness.id ? -1 : 1));

  const joined = new Set<HookLine>();
  const taken = new Set<string>();
  for (const { line, witness } of pairs) {
    if (joined.has(line) || taken.has(witness.id)) continue;
    joined.add(line);
    taken.add(witness.id);
  }
  return joined;
}
