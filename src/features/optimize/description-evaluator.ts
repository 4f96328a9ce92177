import { listedDescription, parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { SHOULD_NOT_TRIGGER_ID, SHOULD_TRIGGER_ID } from '../../core/domain/optimization.ts';
import type { TriggerRun, TriggerSpec } from '../../core/domain/triggers.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { buildTriggerSpecs } from '../triggers/measure.ts';
import { estimateUncachedTriggerRuns, openTriggerTests } from '../triggers/runs.ts';
import { loadTriggerSetup } from '../triggers/setup.ts';
import { cacheRepeatNumber, type OptimizationJob, type OptimizerDeps, type VariantEvaluator } from './job.ts';
import type { EvaluatedTrial } from './lessons.ts';

/** This many errors in a row count as an outage rather than as a few missing results. */
const MAX_ERRORS_IN_A_ROW = 4;

function evaluateTriggerRun({ prompt, should }: TriggerSpec, run: TriggerRun): EvaluatedTrial | null {
  if (run.outcome === 'error') return null;
  const right = should === (run.outcome === 'fired');
  const instead = run.rivals.length > 0 ? ` The model took ${run.rivals.join(', ')}.` : '';
  const fault = should ? `The skill should have been loaded, and was not.${instead}` : 'The skill was loaded, wrongly.';
  const id = should ? SHOULD_TRIGGER_ID : SHOULD_NOT_TRIGGER_ID;
  return {
    results: [{ id, counts: 'accuracy', weight: 1, critical: false, share: Number(right) }],
    effort: null,
    lesson: { from: 'a trial', request: prompt, faults: right ? [] : [fault] },
  };
}

/** The tasks are the suite's trigger prompts. A prompt's text is also its task id. */
export async function openDescriptionEvaluator(
  workspace: Workspace,
  job: OptimizationJob,
  deps: OptimizerDeps,
): Promise<VariantEvaluator> {
  const { optimization, inputs } = job;
  const projectWorkspace = { ...workspace, paths: { ...workspace.paths, cwd: optimization.project } };
  const setup = await loadTriggerSetup(projectWorkspace, await locateSkill(projectWorkspace, optimization.file));
  const { model, timeoutMs } = optimization.settings;
  const tests = openTriggerTests(projectWorkspace, deps.budget, { run: deps.triggerRun, timeoutMs });
  const buildSpecs = (text: string, firstRepeat: number): TriggerSpec[] => {
    const description = listedDescription(parseFrontmatter(text));
    return buildTriggerSpecs(setup, inputs.triggers, { description, repeats: 1, models: [model], firstRepeat });
  };
  let errors = 0;
  return {
    ...tests,
    commit: null,
    async planTrial() {
      const { calls, usd } = estimateUncachedTriggerRuns(buildSpecs(optimization.original, 0));
      const payer = await tests.payer();
      const obstacle = tests.stopped()?.message ?? null;
      return { usd: usd / calls, payer, obstacle, battle: null, warnings: setup.warnings };
    },
    async observe(trial) {
      const specs = buildSpecs(trial.text, cacheRepeatNumber(optimization, trial));
      const spec = specs.find(({ prompt }) => prompt === trial.task);
      const run = spec && (await tests.run(spec));
      errors = run?.outcome === 'error' ? errors + 1 : 0;
      if (run?.outcome === 'error' && errors >= MAX_ERRORS_IN_A_ROW)
        tests.stop({ kind: 'outage', message: run.problem });
      return spec && run ? evaluateTriggerRun(spec, run) : null;
    },
  };
}
