import { randomUUID } from 'node:crypto';
import type { Battle } from '../../../src/core/domain/battle.ts';
import { NO_TOKENS } from '../../../src/core/domain/execution.ts';
import { newAssertion, type Task } from '../../../src/core/domain/suite.ts';
import { BASELINE, type Contender, type StopReason, type TrialSpec } from '../../../src/core/domain/trial.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { type ModelChoice, openModel } from '../../../src/engine/llm/model.ts';
import type { Runner } from '../../../src/engine/trials/runner.ts';
import { createBattle } from '../../../src/features/battle/battles.ts';
import { runBattle } from '../../../src/features/battle/run.ts';
import type { Home } from '../../support/home.ts';

export const ROUNDS = newAssertion({ id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } });

export function task(id: string, given: Partial<Task> = {}): Task {
  const prompt = `Round the totals, ${id}.`;
  return { id, prompt, truth: [], confirmed: true, assertions: [], commands: [], commit: null, ...given };
}

export function contender(name: string, given: Partial<Contender> = {}): Contender {
  return { ...BASELINE, name, source: name, text: `METHOD-${name}`, revision: name, ...given };
}

export function commitAll(home: Home) {
  home.git('init', '-qb', 'main');
  home.git('add', '.');
  home.git('commit', '-qm', 'Work', '--allow-empty');
}

/** Stands in for the client. The script gives a trial's reply, its failure, or a stop. */
export function scriptedRunner(script: (spec: TrialSpec) => string | { failure: string } | StopReason, costUsd = 0.1) {
  const runs: TrialSpec[] = [];
  const runner: Runner = {
    prepare: async () => ({ payer: 'nobody' }),
    cleanUp: async () => {},
    async run(spec) {
      runs.push(spec);
      const reply = script(spec);
      if (typeof reply === 'object' && 'kind' in reply) return { stop: reply, costUsd: 0 };
      const failure = typeof reply === 'string' ? null : reply.failure;
      const execution = {
        ...{ id: randomUUID(), at: Date.now(), request: spec.task.prompt, model: spec.model, durationMs: 1000 },
        ...{ tokens: NO_TOKENS, ownTokens: NO_TOKENS, next: null, branch: null },
        steps: [{ kind: 'say' as const, text: typeof reply === 'string' ? reply : 'ROUNDED, but' }],
        ended: failure === null ? ('completed' as const) : ('error' as const),
      };
      return { execution, failure, folderGrades: [], denied: [], costUsd };
    },
  };
  return Object.assign(runner, { runs });
}

/** By default `careful` and the baseline on three tasks, in the home's project. */
export async function arena(home: Home) {
  const workspace = await home.workspace();
  const means = (capUsd = 100, choice: ModelChoice = { kind: 'none' }) => {
    const budget = openBudget(workspace, { capUsd });
    return { budget, judge: openModel(workspace, choice, budget) };
  };
  return {
    workspace,
    means,
    battle: (given: Partial<Parameters<typeof createBattle>[1]> = {}) =>
      createBattle(workspace, {
        contenders: [contender('careful'), BASELINE],
        assertions: [ROUNDS],
        tasks: ['one', 'two', 'three'].map((id) => task(id)),
        suiteFile: null,
        project: home.project,
        ...given,
      }),
    run: (battle: Battle, runner?: Runner, ...paying: Parameters<typeof means>) =>
      runBattle(workspace, battle, { ...means(...paying), runner }),
  };
}
