import { attemptId } from '../../../agents/attempt-id.ts';
import { digest } from '../../../core/base/digest.ts';
import { asText } from '../../../core/base/json.ts';
import { MAX_TIME } from '../../../core/base/time.ts';
import type { HookLine } from '../../../core/domain/hook-line.ts';

const MAX_NAME = 300;

/** Accepts any unambiguous way of writing a time, so not 01/02/2026. */
function parseTime(value: unknown): number | null {
  const text = typeof value === 'number' ? String(value) : (asText(value)?.trim() ?? '');
  const number = /^\d{9,13}(\.\d+)?$/.test(text) ? Number(text) : null;
  const clear = /^\d{4}[-/.]\d\d?[-/.]\d|[a-z]{3}.*\b\d{4}\b/i.test(text);
  const at =
    number === null ? (clear ? Date.parse(text) : Number.NaN) : Math.round(number < 1e11 ? number * 1000 : number);
  return at >= 0 && at < MAX_TIME ? at : null;
}

/** What one line of telemetry logs: an invocation, some other event, or nothing that can be understood. */
export function parseHookLine(written: Record<string, unknown>): HookLine | 'other' | 'unreadable' {
  const record =
    'event' in written && 'ts' in written && 'skill' in written
      ? written
      : Object.fromEntries(Object.entries(written).map(([key, value]) => [key.trim().toLowerCase(), value]));
  if (asText(record.event)?.trim().toLowerCase() !== 'skill-invoke') return 'other';
  const skill = asText(record.skill)?.trim().replace(/^\//, '').normalize();
  const at = parseTime(record.ts);
  if (!skill || skill.length > MAX_NAME || at === null) return 'unreadable';

  const route = asText(record.source)?.toLowerCase() === 'tool' ? 'model' : 'typed';
  const session = record.session_id === 'unknown' ? null : asText(record.session_id);
  const [call, prompt] = [asText(record.tool_use_id), asText(record.prompt_id)];
  const ownId = call ? attemptId(call) : route === 'typed' && prompt ? digest('typed', prompt, skill) : null;
  const id = ownId ?? digest('line', String(at), skill, route, session ?? '');
  return { id, skill, route, at, session, project: asText(record.cwd), prompt, exact: ownId !== null };
}
