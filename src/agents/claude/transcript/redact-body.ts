import type { Redact } from '../../../core/redact/redact.ts';

const [MAX_CACHED, MAX_CACHED_LENGTH] = [500, 30_000];

/** A cache: every run of a skill gets the same text, apart from the arguments at its end. */
const redacted = new Map<string, string>();

export function redactBody(body: string, redact: Redact): string {
  if (body.length > MAX_CACHED_LENGTH) return redact(body);
  const argumentsStart = body.lastIndexOf('\n\nARGUMENTS: ');
  const text = argumentsStart < 0 ? body : body.slice(0, argumentsStart);
  if (redacted.size >= MAX_CACHED) redacted.clear();
  const clean = redacted.get(text) ?? redact(text);
  redacted.set(text, clean);
  return clean + redact(body.slice(text.length));
}
