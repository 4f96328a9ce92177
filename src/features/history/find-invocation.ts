import { attemptId } from '../../agents/attempt-id.ts';
import { UserError } from '../../core/base/user-error.ts';
import { skillCommand } from '../../core/domain/finding.ts';
import type { Invocation } from '../../core/domain/invocation.ts';
import { listAgentRuns, listInvocations } from '../../engine/store/invocations.ts';
import type { Store } from '../../engine/store/store.ts';

/** The invocation with this id or start of an id. The id of its tool call or line in the transcript works too. */
export function findInvocation(store: Store, typed: string): Invocation {
  if (typed.trim() === '') throw new UserError('The id is empty.', 'skill-health history lists the ids.');
  const startingWith = (idStart: string): Invocation[] => [
    ...listInvocations(store, { idStart }),
    ...listAgentRuns(store).filter(({ id }) => id.startsWith(idStart)),
  ];
  const [found, ...others] = [...startingWith(typed.trim().toLowerCase()), ...startingWith(attemptId(typed))];
  if (!found) {
    const isSkill = listInvocations(store, { skill: typed }).length > 0;
    const history = isSkill ? `That is a skill's name. ${skillCommand('history', typed)}` : 'skill-health history';
    throw new UserError(`No run has the id "${typed}".`, `${history} lists the ids.`);
  }
  if (others.length === 0) return found;
  const ids = [found, ...others].slice(0, 5).map(({ id }) => id);
  throw new UserError(`${others.length + 1} ids start with "${typed}".`, `Give more of it, as in ${ids.join(', ')}.`);
}
