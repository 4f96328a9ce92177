import type { Redact } from '../../../core/redact/redact.ts';

const [MAX_CACHED, MAX_CACHED_LENGTH] = [500, 30_000];

/**
 * A cache: every run of a skill gets the same text, apart from the arguments at its end. The key is the text's length
 * and its end, because hashing all of it takes nearly as long as redacting it.
 */
const redacted = new Map<string, { readonly text: string; readonly clean: string }>();

export function redactBody(body: string, redact: Redact): string {
  if (body.length > MAX_CACHED_LENGTH) return redact(body);
  const argumentsStart = body.lastIndexOf('\n\nARGUMENTS: ');
  const text = argumentsStart < 0 ? body : body.slice(0, argumentsStart);
  if (redacted.size >= MAX_CACHED) redacted.clear();
  const key = text.length + text.slice(-40);
  const known = redacted.get(key);
  const clean = known?.text === text ? known.clean : redact(text);
  redacted.set(key, { text, clean });
  return clean + redact(body.slice(text.length));
}
