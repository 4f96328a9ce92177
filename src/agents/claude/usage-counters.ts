import { asCount, asRecord } from '../../core/base/json.ts';
import type { InvocationCount } from '../../core/domain/invocation.ts';
import { type ReportProblem, readJsonFile } from './settings/json-file.ts';

/** Claude Code's own lifetime count for each skill, from .claude.json. */
export function readUsageCounters(claudeJson: string, complain: ReportProblem): InvocationCount[] {
  return Object.entries(asRecord(readJsonFile(claudeJson, complain).skillUsage)).flatMap(([skill, counter]) => {
    const { usageCount, lastUsedAt } = asRecord(counter);
    const tally = { skill, folder: null, project: null, count: asCount(usageCount), lastAt: asCount(lastUsedAt) };
    return tally.count > 0 && tally.lastAt > 0 ? tally : [];
  });
}
