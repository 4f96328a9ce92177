import type { Json } from '../../core/base/json.ts';

export const STRING_SCHEMA = { type: 'string' };

export function arraySchema(items: Json): Json {
  return { type: 'array', items };
}

/** An object with exactly these keys, as structured output requires. */
export function objectSchema(properties: Readonly<Record<string, Json>>): Json {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
