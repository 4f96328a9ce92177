import { describeUserError } from '../../../core/base/user-error.ts';
import type { Assessment } from '../../../core/domain/assessment.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import type { AssessmentTarget } from '../../assess/target.ts';
import { updateDeclineBattle } from './queue.ts';

/** Adds the battle for a decline. If none can be queued it only warns, since the assessment is still worth showing. */
export async function addDeclineBattle(
  workspace: Workspace,
  target: AssessmentTarget,
  assessment: Assessment,
  warn: (message: string) => void,
): Promise<Assessment> {
  // A partial assessment must neither queue a battle nor call off one that a whole one queued.
  if (assessment.agent || assessment.deniedProject) return assessment;
  try {
    return { ...assessment, battle: await updateDeclineBattle(workspace, target, assessment) };
  } catch (error) {
    warn(`No battle was queued. ${describeUserError(error)}`);
    return assessment;
  }
}
