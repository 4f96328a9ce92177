import { digest } from '../core/base/digest.ts';

/** The id of the attempt that a tool call or a typed line is. A hook line arrives at the same from its `tool_use_id`. */
export function attemptId(key: string): string {
  return digest('attempt', key);
}
