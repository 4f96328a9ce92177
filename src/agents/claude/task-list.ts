import { asRecord, asText } from '../../core/base/json.ts';
import type { Step } from '../../core/domain/execution.ts';
import type { TaskChange, TaskState } from '../../core/domain/job-progress.ts';

function parseState(status: unknown): TaskState {
  return status === 'pending' ? 'pending' : status === 'in_progress' ? 'started' : 'done';
}

/** Older versions rewrite the whole list with TodoWrite. Newer ones create and update numbered tasks. */
export function readTaskChange({ name, input, output, failed }: Step & { readonly kind: 'tool' }): TaskChange | null {
  if (failed) return null;
  const { todos, taskId, status } = asRecord(input);
  if (name === 'TodoWrite' && Array.isArray(todos)) {
    const tasks = todos
      .map(asRecord)
      .map((todo) => ({ id: asText(todo.content) ?? '', state: parseState(todo.status) }));
    return { action: 'replace', tasks };
  }
  if (name === 'TaskUpdate' && status !== undefined) {
    return { action: 'update', tasks: [{ id: String(taskId), state: parseState(status) }] };
  }
  const id = name === 'TaskCreate' ? /#(\w+)/.exec(output)?.[1] : undefined;
  return id === undefined ? null : { action: 'create', tasks: [{ id, state: 'pending' }] };
}
