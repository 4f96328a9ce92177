import { asText } from '../../../core/base/json.ts';
import type { CallOutcome } from '../../turn-steps.ts';
import { parseCallResult, unwrapScriptOutput } from './call-result.ts';
import type { CallEvent, TimedEvent } from './event.ts';
import { resolveRecordedPath } from './recorded-paths.ts';
import { scanScript } from './scan-script.ts';

/** A call with what became of it. `outcome` is missing until its result is written. */
export interface JoinedCall extends Omit<CallEvent, 'outcome'> {
  readonly at: number;
  outcome?: CallOutcome;
  endedAt?: number;
  /** For a script: the commands and patches that the client reported while it ran. */
  inner?: JoinedCall[];
  /** It stands for several commands of a script, and a failure may be any one's. */
  readonly isSeveral?: boolean;
}

export type TurnItem = Exclude<TimedEvent, { readonly kind: 'call' | 'result' }> | JoinedCall;

/** The process or script whose further output a call only waits for. */
function findPolled({ name, input }: CallEvent): string | null {
  if (name === 'wait') return `script ${input.cell_id}`;
  return name === 'write_stdin' && !input.chars ? `process ${input.session_id}` : null;
}

/** Gives each call its result. A long command is one call, however often the model polled it. */
function joinResults(events: readonly TimedEvent[]): TurnItem[] {
  const items: TurnItem[] = [];
  const [byId, running] = [new Map<string, JoinedCall>(), new Map<string, JoinedCall>()];
  const ended = new Set<JoinedCall>();
  let script: JoinedCall | undefined;
  for (const event of events) {
    if (event.kind === 'result') {
      const call = byId.get(event.id);
      if (!call) continue;
      const { outcome, running: id } = parseCallResult(event.text);
      // Where the client has reported the end of a command, a late poll adds nothing.
      if (ended.has(call)) continue;
      const earlier = call.endedAt === undefined ? '' : (call.outcome?.output ?? '');
      Object.assign(call, { outcome: { ...outcome, output: earlier + outcome.output }, endedAt: event.at });
      if (id !== null) running.set(`${call.inner ? 'script' : 'process'} ${id}`, call);
      else if (call === script) script = undefined;
    } else if (event.kind === 'prompt') {
      // Some versions record a prompt in both the old form and the new.
      const last = items.at(-1);
      if (last?.kind !== 'prompt' || last.text !== event.text) items.push(event);
    } else if (event.kind !== 'call') items.push(event);
    else if (event.outcome && event.name !== 'web_search') {
      const call = byId.get(event.id);
      if (!call) script?.inner?.push({ ...event });
      else if (call.endedAt !== undefined && call.name === 'exec_command' && !call.outcome?.failed)
        ended.add(Object.assign(call, { outcome: event.outcome }));
    } else if (event.id === '' || !byId.has(event.id)) {
      const polled = running.get(findPolled(event) ?? '');
      const call: JoinedCall = polled ?? { ...event, ...(event.name === 'exec' && { inner: [] }) };
      byId.set(event.id, call);
      if (!polled) items.push(call);
      if (call.inner) script = call;
    }
  }
  return items;
}

/** One call for each file, as other agents edit. */
function splitPatch(call: JoinedCall, cwd: string | null): JoinedCall[] {
  const [, ...parts] = (asText(call.input.input) ?? '').split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  if (parts.length === 0) return [call];
  return parts.map((part) => {
    const [head = '', ...lines] = part.split('\n');
    const file_path = resolveRecordedPath(cwd, head.slice(head.indexOf(':') + 1).trim());
    const marked = (mark: string): string =>
      lines.flatMap((line) => (line[0] === mark ? line.slice(1) : [])).join('\n');
    if (head.startsWith('Add')) return { ...call, name: 'apply_patch_add', input: { file_path, content: marked('+') } };
    const change = head.startsWith('Delete') ? { deleted: true } : { old_string: marked('-'), new_string: marked('+') };
    return { ...call, input: { file_path, ...change } };
  });
}

/** In code mode the model calls its tools from JavaScript. Older versions record only the script and what it printed. */
function splitScript(script: JoinedCall): JoinedCall[] {
  const { inner = [], ...call } = script;
  const { commands, workdir, patches, callsOthers } = scanScript(asText(call.input.input) ?? '');
  const has = (name: string): boolean => inner.some((each) => each.name === name);
  const outcome = call.outcome && unwrapScriptOutput(call.outcome);
  const command = commands.join('\n');
  const shell =
    command && !has('exec_command')
      ? [{ ...call, name: 'exec_command', input: { command, workdir }, outcome, isSeveral: commands.length > 1 }]
      : [];
  const patched = call.outcome && (call.outcome.failed ? call.outcome : { output: '', failed: false });
  const edits = (has('apply_patch') ? [] : patches).map((input) => ({
    ...call,
    name: 'apply_patch',
    input: { input },
    outcome: patched,
  }));
  const parts = [...edits, ...inner.map((each) => ({ ...each, at: call.at })), ...shell];
  return parts.length === 0 || (callsOthers && shell.length === 0) ? [...parts, call] : parts;
}

/** A turn's events, with every command and every edit as a call of its own. */
export function listTurnItems(events: readonly TimedEvent[], cwd: string | null): TurnItem[] {
  return joinResults(events)
    .flatMap((item): TurnItem[] => (item.kind === 'call' && item.inner ? splitScript(item) : [item]))
    .flatMap((item): TurnItem[] =>
      item.kind === 'call' && item.name === 'apply_patch' ? splitPatch(item, cwd) : [item],
    );
}
