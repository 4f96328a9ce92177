/** Typed by the user as /name, called by the model, or preloaded by an agent's `skills:`. */
export type InvocationRoute = 'typed' | 'model' | 'preload';

/** The id of the agent that hooks report on, that trials run in, and whose settings `retire` changes. */
export const MAIN_AGENT = 'claude';

/** One successful load of a skill. */
export interface Invocation {
  readonly id: string;
  /** The canonical name. */
  readonly skill: string;
  readonly route: InvocationRoute;
  /** The id of the agent that loaded it. */
  readonly agent: string;
  readonly at: number;
  readonly session: string | null;
  /** The folder that the agent was working in. */
  readonly project: string | null;
  /** The skill's folder as the transcript gave it, which tells copies of one name apart. Often unknown. */
  readonly folder: string | null;
  readonly revision: string | null;
  readonly model: string | null;
  readonly clientVersion: string | null;
  /** Whether its execution is stored. */
  readonly captured: boolean;
  /** A change counter for the invocation and its execution. Results derived from them are cached until it grows. */
  readonly stamp: number;
}

/** Invocations of one name from one folder in one project, with one text. */
export interface InvocationCount {
  readonly skill: string;
  readonly folder: string | null;
  readonly project: string | null;
  readonly revision?: string | null;
  /** Absent where only the main agent can be meant, as in its hooks' telemetry. */
  readonly agent?: string;
  readonly count: number;
  readonly lastAt: number;
}

export type UseTotal = Pick<InvocationCount, 'count' | 'lastAt'>;

/** Undefined when none of them is an invocation. */
export function countUses(uses: readonly UseTotal[]): UseTotal | undefined {
  let [count, lastAt] = [0, -Infinity];
  for (const use of uses) if (use.count > 0) [count, lastAt] = [count + use.count, Math.max(lastAt, use.lastAt)];
  return count > 0 ? { count, lastAt } : undefined;
}

/** The stretch of time that the stored history covers. */
export interface HistorySpan {
  readonly from: number | null;
  readonly to: number | null;
  readonly sessions: number;
}

/** How often an agent listed a skill to the model, with its description or as a bare name. */
export interface ListingCount {
  readonly agent: string;
  readonly skill: string;
  readonly described: number;
  readonly bare: number;
  readonly lastDescribedAt: number | null;
  readonly lastBareAt: number | null;
}

/** Attempts at one name that broke while loading. Refusals and unknown names are not among them. */
export interface LoadFailure {
  readonly skill: string;
  readonly count: number;
  readonly lastAt: number;
  /** The error and the project of the last one. */
  readonly message: string;
  readonly project?: string | null;
}

/** `changelog` for `docs-kit:changelog`. */
export function withoutPluginPrefix(skill: string): string {
  return skill.slice(skill.lastIndexOf(':') + 1);
}

/** Ids are shown by their first digits, and commands take any unambiguous start. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** The skills that one listing offered the model. */
export interface SkillListing {
  readonly described: readonly string[];
  /** Over the listing's budget, Claude Code keeps a skill's name and drops its description. */
  readonly bare: readonly string[];
}

/**
 * What became of an attempt to load a skill. Only `loaded` is an invocation. `broken` failed while loading, `refused`
 * was unknown or denied, `local` is a built-in command, and `pending` awaits its result or its forked sub-agent.
 */
export type AttemptStatus = 'loaded' | 'broken' | 'refused' | 'local' | 'pending';

/** `agent` is a cabinet member's run as a sub-agent, which has an execution and is no invocation. */
export type AttemptRoute = InvocationRoute | 'agent';

/** How many of the uses each agent made, by its id. */
export function countUsesByAgent(uses: readonly Pick<InvocationCount, 'agent' | 'count'>[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { agent = MAIN_AGENT, count } of uses) if (count > 0) counts[agent] = (counts[agent] ?? 0) + count;
  return counts;
}
