import { escapeRegExp } from '../../../core/base/pattern.ts';
import { isCorrection } from '../../../core/domain/correction.ts';
import type { Execution } from '../../../core/domain/execution.ts';
import type { Incident, IncidentKind } from '../../../core/domain/incident.ts';
import { type Habit, listHabits } from './habits.ts';

const COMPLAINT_KINDS: readonly IncidentKind[] = ['rejected', 'corrected', 'interrupted'];

/** The first trouble of each cause, and everything that the user objected to. */
export function listRunTroubles({ incidents = [] }: Execution): Incident[] {
  const own = incidents.filter((each) => each.trouble && each.own);
  return own.filter((each) => each.byUser || own.find(({ cause }) => cause === each.cause) === each);
}

/** Whether the user refused, stopped or corrected the run. */
export function hasComplaint(run: Execution): boolean {
  return isCorrection(run.next ?? '') || listRunTroubles(run).some(({ kind }) => COMPLAINT_KINDS.includes(kind));
}

/** Returns a test for whether the user has refused a call with this habit, or has said not to do it. */
export function createRefusalFinder(
  runs: readonly Execution[],
  memories: readonly string[],
): (habit: Habit) => boolean {
  const refused = runs.flatMap((run) => {
    const stopped = listRunTroubles(run).flatMap(({ kind, step }) => (kind === 'interrupted' ? step : []));
    const steps = run.steps.filter(
      (step, index) => step.kind === 'tool' && (step.blocked?.by === 'user' || stopped.includes(index)),
    );
    return listHabits({ ...run, steps }).map(({ does }) => does);
  });
  const said = runs.flatMap((run) => [
    run.next ?? '',
    ...run.steps.flatMap((step) => (step.kind === 'user' ? step.text : [])),
    ...listRunTroubles(run).flatMap(({ byUser, quote }) => (byUser ? quote : [])),
  ]);
  return ({ does, cue }) => {
    const name = escapeRegExp(cue).replace(/^git /, '(git )?');
    const ban = new RegExp(`\\b(don['’]?t|do not|never|stop)\\b(?! forget| skip)[^.,;!?\\n]{0,30}\\b${name}`, 'i');
    return refused.includes(does) || [...said, ...memories].some((words) => ban.test(words));
  };
}
