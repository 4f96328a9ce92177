import { asArray, asRecord, asText } from '../../core/base/json.ts';
import type { Step } from '../../core/domain/execution.ts';
import type { TaskChange } from '../../core/domain/job-progress.ts';
import type { AgentTool } from '../agent.ts';

/** Shell calls and patches are stored with Claude Code's input keys, so that one check fits both agents. */
export const CODEX_TOOLS: readonly AgentTool[] = [
  { name: 'exec_command', kind: 'shell', field: 'command', syntax: 'posix', aliases: ['Bash'] },
  { name: 'apply_patch', kind: 'edit', field: 'file_path', aliases: ['Edit'] },
  { name: 'apply_patch_add', kind: 'write', field: 'file_path', aliases: ['Write', 'apply_patch'] },
  { name: 'spawn_agent', kind: 'sub-agent', field: 'message', aliases: ['Agent', 'Task'] },
  { name: 'web_search', kind: 'web', field: 'query', aliases: ['WebSearch'] },
  { name: 'request_user_input', kind: 'question', aliases: ['AskUserQuestion'] },
  { name: 'update_plan', kind: 'todo', aliases: ['TodoWrite'] },
];

export function readPlanChange({ name, input, failed }: Step & { readonly kind: 'tool' }): TaskChange | null {
  if (name !== 'update_plan' || failed) return null;
  const tasks = asArray(asRecord(input).plan)
    .map(asRecord)
    .map(({ step, status }): TaskChange['tasks'][number] => ({
      id: asText(step) ?? '',
      state: status === 'pending' ? 'pending' : status === 'in_progress' ? 'started' : 'done',
    }));
  return { action: 'replace', tasks };
}
