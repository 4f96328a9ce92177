import v8 from 'node:v8';
import { ownsProcess } from './process-owner.ts';

/**
 * Call it before starting threads. V8 compiles hot code on threads of its own, which then compete with ours for the
 * cores. Without inlining it has less to compile, and our code is no slower.
 */
export function turnOffInlining(): void {
  if (ownsProcess()) v8.setFlagsFromString('--no-turbo-inlining');
}
