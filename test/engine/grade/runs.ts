import type { Json } from '../../../src/core/base/json.ts';
import { type Execution, NO_TOKENS, type Step } from '../../../src/core/domain/execution.ts';

export const say = (text: string): Step => ({ kind: 'say', text });
export const tool = (name: string, input: Json, output = 'ok', failed = false): Step => ({
  kind: 'tool',
  name,
  input,
  output,
  failed,
});
export const bash = (command: string, output = 'ok', failed = false) => tool('Bash', { command }, output, failed);

export function run(steps: Step[], rest: Partial<Execution> = {}): Execution {
  const usual = { id: 'run-1', at: 0, request: 'Commit the fix', model: null, durationMs: 1, next: null, branch: null };
  return { ...usual, steps, tokens: NO_TOKENS, ownTokens: NO_TOKENS, ended: 'completed', ...rest };
}
