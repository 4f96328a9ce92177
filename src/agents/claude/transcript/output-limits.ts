import { asRecord, asText, type Json } from '../../../core/base/json.ts';
import { isDiff } from '../../../core/base/strings.ts';
import { mayBeReferenceFile } from '../../../core/domain/reference-file.ts';
import { MAX_TEXT, OUTPUT_LIMITS } from '../../turn-steps.ts';

/** Reports and the user's answers exist nowhere else. What a file holds, or an edit echoes, says little about a run. */
const LIMITS = new Map<string, number>([
  ...['Agent', 'Task', 'TaskOutput', 'Skill', 'Workflow', 'AskUserQuestion'].map((tool) => [tool, MAX_TEXT] as const),
  ...['Read', 'Glob', 'Grep'].map((tool) => [tool, OUTPUT_LIMITS.lookup] as const),
  ...['Edit', 'MultiEdit', 'Write', 'NotebookEdit'].map((tool) => [tool, OUTPUT_LIMITS.edit] as const),
]);

/** How many characters of a call's output are stored. */
export function toolOutputLimit(tool: string, failed: boolean, output: string, input: Json = null): number {
  // A later failure is traced to the line that asked for it, and the file may have changed by the time we look.
  if (tool === 'Read' && mayBeReferenceFile(asText(asRecord(input).file_path) ?? '')) return OUTPUT_LIMITS.reference;
  return Math.max(
    LIMITS.get(tool) ?? (isDiff(output) ? OUTPUT_LIMITS.diff : OUTPUT_LIMITS.usual),
    failed ? OUTPUT_LIMITS.failed : 0,
  );
}
