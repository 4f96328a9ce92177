import { digest } from '../core/base/digest.ts';

/** An attempt's id, from the id of its tool call or typed line. A hook line gives the same id for the same call. */
export function attemptId(key: string): string {
  return digest('attempt', key);
}
