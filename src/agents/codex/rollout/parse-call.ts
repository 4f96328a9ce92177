import { asArray, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { quoteForPosix } from '../../../core/base/strings.ts';
import { tryOr } from '../../../core/base/user-error.ts';
import type { CallEvent } from './event.ts';

type Payload = Record<string, unknown>;

/** The shell tool has had all these names. Its calls are stored under today's. */
const SHELL_TOOLS = new Set(['exec_command', 'shell_command', 'shell', 'local_shell', 'container.exec']);

export const isShellTool = (name: string): boolean => SHELL_TOOLS.has(name);

/** A command line, from a string or from a list of words such as `bash -lc LINE`. */
function toCommandLine(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).map(String);
  const isWrapped = words.length > 2 && /^(-l?c|-command|\/c)$/i.test(words.at(-2) ?? '');
  return isWrapped ? (words.at(-1) ?? '') : words.map(quoteForPosix).join(' ');
}

function toShellCall(id: string, command: unknown, folder: unknown): CallEvent {
  const place = asText(folder);
  const workdir = place?.startsWith('file://')
    ? tryOr(place, () => decodeURIComponent(place)).replace(/^file:\/\/(\/(?=\w:))?/, '')
    : place;
  return { kind: 'call', id, name: 'exec_command', input: { command: toCommandLine(command), workdir } };
}

/** Null for an item that is not a call. */
export function parseCall(item: Payload): CallEvent | null {
  const [id, name] = [asText(item.call_id) ?? asText(item.id) ?? '', asText(item.name) ?? ''];
  const action = asRecord(item.action);
  if (item.type === 'local_shell_call') return toShellCall(id, action.command, action.working_directory);
  if (item.type === 'web_search_call') {
    const input = { query: action.query ?? action.url ?? '' };
    return { kind: 'call', id, name: 'web_search', input, outcome: { output: '', failed: item.status === 'failed' } };
  }
  if (item.type === 'custom_tool_call') return { kind: 'call', id, name, input: { input: asText(item.input) ?? '' } };
  if (item.type !== 'function_call') return null;
  const input = asRecord(parseJson(asText(item.arguments) ?? ''));
  if (isShellTool(name)) return toShellCall(id, input.cmd ?? input.command, input.workdir);
  const server = asText(item.namespace)?.match(/^mcp__.*[^_]/)?.[0];
  return { kind: 'call', id, name: server ? `${server}__${name}` : name, input };
}

/** The client's report of a command that has ended. Inside a script it is the only record of the call. */
export function parseEndedCommand(item: Payload): CallEvent | null {
  if (item.source === 'user_shell') return null;
  const exitCode = typeof item.exit_code === 'number' ? item.exit_code : 0;
  const output = asText(item.aggregated_output) ?? '';
  return {
    ...toShellCall(asText(item.call_id) ?? asText(item.id) ?? '', item.command, item.cwd),
    outcome: {
      output,
      failed: exitCode !== 0 || item.status === 'failed' || item.status === 'declined',
      ...(exitCode !== 0 && { exitCode }),
      ...(item.status === 'declined' && { blocked: { by: 'user', reason: '' } }),
    },
  };
}

/** The same for a patch, whose changes are put back into the form in which the model wrote them. */
export function parseEndedPatch(item: Payload): CallEvent {
  const patch = Object.entries(asRecord(item.changes)).map(([file, change]) => {
    const { type, content, unified_diff } = asRecord(change);
    if (type === 'add') return `*** Add File: ${file}\n${(asText(content) ?? '').trimEnd().replace(/^/gm, '+')}`;
    return `*** ${type === 'delete' ? 'Delete' : 'Update'} File: ${file}\n${asText(unified_diff) ?? ''}`;
  });
  return {
    kind: 'call',
    id: asText(item.call_id) ?? asText(item.id) ?? '',
    name: 'apply_patch',
    input: { input: patch.join('\n') },
    outcome: {
      output: asText(item.stderr) ?? '',
      failed: item.success === false || item.status === 'failed' || item.status === 'declined',
      ...(item.status === 'declined' && { blocked: { by: 'user', reason: '' } }),
    },
  };
}
