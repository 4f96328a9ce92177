import type { RunEnding } from './execution.ts';
import type { Turn } from './turn.ts';

/**
 * How a run ended, from its last turn. Only a closing reply completes it. A usage limit or a lost connection is an
 * `error`, which each agent's parser recognises: see `usage-limit-or-outage.ts` for Claude Code.
 */
export function findEnding(turn: Turn, followed: boolean, recent: boolean): RunEnding {
  if (turn.last === 'interrupted' || turn.last === 'error') return turn.last;
  if (turn.last === 'replied') return 'completed';
  // Esc before any reply leaves no marker, only the next prompt.
  if (followed) return turn.last === 'silent' ? 'interrupted' : 'unfinished';
  return recent ? 'running' : 'unfinished';
}
