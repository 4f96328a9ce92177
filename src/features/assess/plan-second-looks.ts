import type { Workspace } from '../../engine/store/workspace.ts';
import { type PlannedLook, planSecondLooks } from '../diagnose/second-look/plan.ts';
import type { AssessOptions } from './options.ts';
import { listSecondLookRuns } from './second-look-runs.ts';
import type { AssessmentTarget } from './target.ts';

/** The calls that `--second-look` adds to an assessment. */
export async function planSkillSecondLooks(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions & { readonly sample: number },
): Promise<PlannedLook[]> {
  const runs = await listSecondLookRuns(workspace, target, options);
  return planSecondLooks(workspace, options.judge, runs, { maxRuns: options.sample, retry: true });
}
