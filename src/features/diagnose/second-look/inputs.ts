import { digest } from '../../../core/base/digest.ts';
import type { PastExecution } from '../../../core/domain/compose-execution.ts';
import { hashExecutionContent } from '../../../engine/grade/grade-key.ts';
import { loadExecution } from '../../../engine/store/executions.ts';
import { loadRevisionBody } from '../../../engine/store/revisions.ts';
import { listStoredRuns } from '../../../engine/store/run-summaries.ts';
import { findSecondLookState } from '../../../engine/store/second-looks.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';

/** What a judge is shown for a second look at one run. All of it was redacted when it was stored. */
export interface SecondLookInputs {
  /** The whole job, whatever a suite's `turns` say. */
  readonly execution: PastExecution;
  readonly skill: string;
  /** The skill's text as the run had it. Empty when that is not stored. */
  readonly text: string;
  /** Changes with the judge, the run and the user's reaction. */
  readonly key: string;
  readonly state: ReturnType<typeof findSecondLookState>;
}

/** Null for a run that is not stored, has not finished, or has nothing to read. */
export function loadSecondLookInputs(
  { store, now }: Pick<Workspace, 'store' | 'now'>,
  judge: string,
  id: string,
): SecondLookInputs | null {
  const run = listStoredRuns(store, [id])[0];
  const execution = loadExecution(store, id, { turns: 'auto', now: now() });
  if (!run || !execution || execution.ended === 'running') return null;
  if (!execution.steps.some(({ kind }) => kind === 'say' || kind === 'tool')) return null;
  const key = digest(judge, hashExecutionContent(execution), execution.next ?? '');
  const text = (run.revision && loadRevisionBody(store, run.skill, run.revision)) ?? '';
  return { execution, skill: run.skill, text, key, state: findSecondLookState(store, id, key) };
}
