import type { PastExecution } from '../../core/domain/compose-execution.ts';
import type { Execution, RunSpan } from '../../core/domain/execution.ts';
import type { Incident } from '../../core/domain/incident.ts';
import { mergeJudgedIncidents } from '../../core/domain/judged-incidents.ts';
import { checksIncidents, type Suite } from '../../core/domain/suite.ts';
import { loadExecution } from '../store/executions.ts';
import { loadRevisionBody } from '../store/revisions.ts';
import { listSkillsLoadedBefore, listStoredRuns, type StoredRun } from '../store/run-summaries.ts';
import { loadJudgedIncidents } from '../store/second-looks.ts';
import type { Store } from '../store/store.ts';
import type { ReceivedSkill } from './detector.ts';
import { findIncidents } from './find-incidents.ts';

/** The incidents of an execution from the history, going by the text that each skill had at the time. */
export function findStoredIncidents(store: Store, execution: Execution): Incident[] {
  const ids = new Set([execution.id, ...execution.steps.flatMap((step) => step.handedTo ?? [])]);
  const runs = listStoredRuns(store, [...ids]);
  const own = runs.find(({ id }) => id === execution.id);
  if (own === undefined) return [];
  const describe = ({ skill, revision, folder }: StoredRun): ReceivedSkill => ({
    name: skill,
    folder,
    text: (revision && loadRevisionBody(store, skill, revision)) ?? '',
  });
  return findIncidents(execution, {
    ...describe(own),
    loaded: runs.filter((run) => run !== own).map(describe),
    loadedBefore: listSkillsLoadedBefore(store, own),
  });
}

/**
 * `findStoredIncidents`, with what a judge found on a second look. That look was at the whole job, so an execution of
 * fewer turns gets only the rules' incidents.
 */
export function findAllIncidents(
  store: Store,
  execution: Execution,
  turns: RunSpan,
): { readonly incidents: Incident[]; readonly secondLook?: true } {
  const incidents = findStoredIncidents(store, execution);
  const judged = turns === 'auto' ? loadJudgedIncidents(store, execution.id) : null;
  return judged ? { incidents: mergeJudgedIncidents(incidents, judged), secondLook: true } : { incidents };
}

/** A past execution as a suite's assertions need it: over its turns, and with incidents if one of them asks. */
export function loadExecutionToGrade(
  store: Store,
  id: string,
  { turns, assertions }: Pick<Suite, 'turns' | 'assertions'>,
  now: number,
  withBefore: boolean = true,
): PastExecution | null {
  const execution = loadExecution(store, id, { turns, now, withBefore });
  if (execution === null || !assertions.some(checksIncidents)) return execution;
  return { ...execution, incidents: findStoredIncidents(store, execution) };
}
