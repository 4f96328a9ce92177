import { isRecord } from '../../../core/base/json.ts';
import { type Redact, redactStrings } from '../../../core/redact/redact.ts';

/** Only in a tool's input does a key say that its value is secret. Our own keys may be ids, such as `no-secret`. */
function redactValue(value: unknown, redact: Redact): unknown {
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map((item) => redactValue(item, redact));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    (key === 'input' ? redactStrings : redactValue)(item, redact),
  ]);
  return Object.fromEntries(entries);
}

/** A stored value, or one field of it, after redaction. Undefined when that changes nothing. */
export function redactStoredJson(value: unknown, redact: Redact, field?: string): unknown {
  const clean =
    field && isRecord(value) ? { ...value, [field]: redactValue(value[field], redact) } : redactValue(value, redact);
  return JSON.stringify(clean) === JSON.stringify(value) ? undefined : clean;
}
