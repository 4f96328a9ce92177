import { isRecord, parseJson } from '../../../core/base/json.ts';
import { errorMessage } from '../../../core/base/user-error.ts';
import { readText } from '../../../core/system/read-text.ts';

/** Reports something that could not be read, as a sentence, so that the caller can continue with the rest. */
export type ReportProblem = (problem: string) => void;

/** .claude.json can reach tens of megabytes. */
const MAX_JSON_BYTES = 128 * 1024 * 1024;

/**
 * Reads one of Claude Code's JSON files. A missing file counts as empty. So does an unreadable one, which is reported.
 */
export function readJsonFile(file: string, complain: ReportProblem): Record<string, unknown> {
  try {
    const value = parseJson(readText(file, MAX_JSON_BYTES)?.trim() || '{}');
    if (isRecord(value)) return value;
    complain(`${file} is not a valid JSON object, so it was left out. Look for a comment or a stray comma.`);
  } catch (error) {
    complain(errorMessage(error));
  }
  return {};
}
