import { isDiff } from '../../../core/base/strings.ts';
import { MAX_TEXT, OUTPUT_LIMITS } from '../../turn-steps.ts';

/** Reports and the user's answers exist nowhere else. What a file holds, or an edit echoes, says little about a run. */
const LIMITS = new Map<string, number>([
  ...['Agent', 'Task', 'TaskOutput', 'Skill', 'Workflow', 'AskUserQuestion'].map((tool) => [tool, MAX_TEXT] as const),
  ...['Read', 'Glob', 'Grep'].map((tool) => [tool, OUTPUT_LIMITS.lookup] as const),
  ...['Edit', 'MultiEdit', 'Write', 'NotebookEdit'].map((tool) => [tool, OUTPUT_LIMITS.edit] as const),
]);

/** How many characters of a call's output are stored. */
export function toolOutputLimit(tool: string, failed: boolean, output: string): number {
  return Math.max(
    LIMITS.get(tool) ?? (isDiff(output) ? OUTPUT_LIMITS.diff : OUTPUT_LIMITS.usual),
    failed ? OUTPUT_LIMITS.failed : 0,
  );
}
