import type { Route } from './invocation.ts';

/**
 * What became of an attempt to load a skill. Only `loaded` is an invocation. `broken` failed while loading, `refused`
 * was unknown or denied, `local` is a built-in command, and `pending` awaits its result or its forked sub-agent.
 */
export type Status = 'loaded' | 'broken' | 'refused' | 'local' | 'pending';

/** `agent` is a cabinet member's run as a sub-agent, which has an execution and is no invocation. */
export type AttemptRoute = Route | 'agent';
