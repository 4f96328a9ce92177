import { isDiff } from '../../../core/base/strings.ts';
import { MAX_TEXT } from '../../turn-steps.ts';

const USUAL = 2000;
const FAILED = 4000;
/** A review or a commit is judged against the diff that it saw. */
const DIFF = 8000;

/** Reports and the user's answers exist nowhere else. What a file holds, or an edit echoes, says little about a run. */
const LIMITS = new Map([
  ...['Agent', 'Task', 'TaskOutput', 'Skill', 'Workflow', 'AskUserQuestion'].map((tool) => [tool, MAX_TEXT] as const),
  ...['Read', 'Glob', 'Grep'].map((tool) => [tool, 800] as const),
  ...['Edit', 'MultiEdit', 'Write', 'NotebookEdit'].map((tool) => [tool, 300] as const),
]);

/** How many characters of a call's output are stored. */
export function toolOutputLimit(tool: string, failed: boolean, output: string): number {
  return Math.max(LIMITS.get(tool) ?? (isDiff(output) ? DIFF : USUAL), failed ? FAILED : 0);
}
