import { groupBy } from '../../core/base/maps.ts';
import type { RequestTally } from '../../core/domain/missed-job.ts';
import { countSessions, type PastRequest } from './request-history.ts';

const MAX_EXAMPLES = 3;
const MAX_COMMANDS = 3;

/** `commands` has a name once for each prompt that led to it. */
export function tallyRequests(
  requests: readonly PastRequest[],
  commands: readonly string[],
  phrases: readonly string[],
): RequestTally {
  const newestFirst = requests.toSorted((a, b) => b.at - a.at);
  const byCount = [...groupBy(commands, (name) => name).values()].sort((a, b) => b.length - a.length);
  return {
    prompts: requests.length,
    sessions: countSessions(requests),
    firstAt: newestFirst.at(-1)?.at ?? 0,
    lastAt: newestFirst[0]?.at ?? 0,
    commands: byCount.slice(0, MAX_COMMANDS).map(([name]) => name),
    phrases,
    examples: newestFirst
      .slice(0, MAX_EXAMPLES)
      .map(({ at, session, project, text }) => ({ at, session, project, text })),
  };
}
