import { randomUUID } from 'node:crypto';
import { usualTool } from '../../agents/registry/tools.ts';
import { NO_TOKENS, type Step } from '../../core/domain/execution.ts';
import type { Runner } from '../../engine/trials/runner.ts';

function shellStep(command: string): Step {
  const { name, field = 'command' } = usualTool('shell');
  return { kind: 'tool', name, input: { [field]: command }, output: '', failed: false };
}

/** Simulates trials of the commit skill. Each takes the steps that its text asks for, and sometimes another. */
export function createDemoRunner(): Runner {
  const attempts = new Map<string, number>();
  return {
    prepare: async () => ({ payer: 'nobody' }),
    cleanUp: async () => {},
    async run({ contender, task, model }) {
      const attempt = (attempts.get(contender.name) ?? 0) + 1;
      attempts.set(contender.name, attempt);
      const says = (words: string): boolean => contender.text?.includes(words) ?? false;
      const steps = [
        ...(says('staged diff') || attempt % 4 === 0 ? [shellStep('git diff --staged')] : []),
        ...((says('Run the tests') ? attempt !== 5 : attempt % 3 === 0) ? [shellStep('npm test')] : []),
        shellStep(`git commit -m 'Fix it'${says('says why') || attempt % 2 === 0 ? " -m 'It was wrong.'" : ''}`),
      ];
      const execution = {
        ...{ id: randomUUID(), at: Date.now(), request: task.prompt, steps, model, durationMs: 0 },
        ...{ tokens: NO_TOKENS, ownTokens: NO_TOKENS, ended: 'completed' as const, next: null, branch: null },
      };
      return { execution, failure: null, folderGrades: [], denied: [], costUsd: 0 };
    },
  };
}
