import type { Json } from '../../core/base/json.ts';

export const TEXT = { type: 'string' };

export function listOf(items: Json): Json {
  return { type: 'array', items };
}

/** With these keys and no others, as structured output wants it. */
export function objectOf(properties: Readonly<Record<string, Json>>): Json {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
