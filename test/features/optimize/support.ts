import type { Variant } from '../../../src/core/domain/optimization.ts';
import type { TrialSpec } from '../../../src/core/domain/trial.ts';
import { locateSkill } from '../../../src/engine/catalog/locate-skill.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { type ModelChoice, openModel } from '../../../src/engine/llm/model.ts';
import type { OptimizerDeps } from '../../../src/features/optimize/job.ts';
import { type OptimizationRequest, prepareOptimizationJob } from '../../../src/features/optimize/prepare-job.ts';
import type { Reviser, RevisionRequest } from '../../../src/features/optimize/reviser.ts';
import { runOptimization } from '../../../src/features/optimize/run.ts';
import { newHome } from '../../support/home.ts';
import { scriptedRunner } from '../battle/support.ts';

export const ROUNDS = { id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } };
export const BODY = '# Totals\n\nAdd up the lines.\n\nReply with the total.';
const THINGS = ['invoices', 'refunds', 'wages', 'receipts', 'tips'];
export const TASKS = THINGS.map((id) => ({ id, prompt: `Sum ${id}.`, confirmed: true }));

export const adding = (replace: string, dimension = 'steps'): Variant => ({
  dimension,
  edits: [{ label: `Lesson ${replace.length}`, find: '', replace }],
});
export const FIX = adding('Say how you round.');
export const isFixed = ({ contender }: TrialSpec) => contender.text!.includes('Say how you round.');

/** A home with the skill `round`, which meets its one assertion once it has `FIX`. */
export async function newOptimizerHome(suite: object = {}, now = Date.now) {
  const home = newHome();
  const skill = home.skill('round', { body: BODY });
  home.write(`${skill.folder}/assertions.yaml`, { assertions: [ROUNDS], tasks: TASKS, ...suite });
  const workspace = await home.workspace(now);
  const runner = scriptedRunner((spec) => (isFixed(spec) ? 'ROUNDED.' : 'Is fine.'));
  const revisionRequests: RevisionRequest[] = [];
  const scriptedReviser = (rounds: Variant[][]): Reviser => ({
    name: 'a script',
    payer: async () => 'nobody',
    estimate: () => 0,
    async revise(revisionRequest) {
      revisionRequests.push(revisionRequest);
      return rounds[revisionRequest.tried.length] ?? [];
    },
  });
  type Options = Partial<OptimizationRequest & Omit<OptimizerDeps, 'judge'>> & {
    name?: string;
    rounds?: Variant[][];
    capUsd?: number;
    judge?: ModelChoice;
  };
  const prepare = async (options: Options = {}) => {
    const { name = 'round', rounds = [[FIX]], capUsd = 100, judge = { kind: 'none' } } = options;
    await catchUp(workspace);
    const { budget = openBudget(workspace, { capUsd }) } = options;
    const settings = { judging: judge.kind === 'none' ? { judge: 'none' as const } : {}, ...options.settings };
    const located = await locateSkill(workspace, name);
    const job = await prepareOptimizationJob(workspace, located, { part: 'body', ...options, settings });
    const deps = {
      runner,
      reviser: scriptedReviser(rounds),
      ...options,
      budget,
      judge: openModel(workspace, judge, budget),
    };
    return [workspace, job, deps] as const;
  };
  const optimize = async (options?: Options) => runOptimization(...(await prepare(options)));
  return { home, skill, workspace, runner, revisionRequests, prepare, optimize };
}
