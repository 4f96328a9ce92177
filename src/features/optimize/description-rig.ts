import { listedDescription, parseFrontmatter } from '../../agents/claude/frontmatter.ts';
import { FIRES, STAYS_QUIET } from '../../core/domain/optimization.ts';
import type { TriggerRun, TriggerSpec } from '../../core/domain/triggers.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { triggerSpecs } from '../triggers/measure.ts';
import { triggerStage } from '../triggers/stage.ts';
import { fullEstimate, openTriggerTests } from '../triggers/tests.ts';
import { type Means, type Rig, repeatNumber, type Seen, type Undertaking } from './rig.ts';

/** This many errors in a row count as an outage rather than as a few missing results. */
const MOST_ERRORS = 4;

function seenIn({ prompt, should }: TriggerSpec, run: TriggerRun): Seen | null {
  if (run.outcome === 'error') return null;
  const right = should === (run.outcome === 'fired');
  const instead = run.rivals.length > 0 ? ` The model took ${run.rivals.join(', ')}.` : '';
  const fault = should ? `The skill should have been loaded, and was not.${instead}` : 'The skill was loaded, wrongly.';
  const id = should ? FIRES : STAYS_QUIET;
  return {
    results: [{ id, counts: 'accuracy', weight: 1, critical: false, share: Number(right) }],
    effort: null,
    lesson: { from: 'a trial', request: prompt, faults: right ? [] : [fault] },
  };
}

/** The tasks are the suite's trigger prompts. A prompt's text is also its task id. */
export async function descriptionRig(workspace: Workspace, undertaking: Undertaking, means: Means): Promise<Rig> {
  const { optimization, material } = undertaking;
  const there = { ...workspace, paths: { ...workspace.paths, cwd: optimization.project } };
  const stage = await triggerStage(there, await locateSkill(there, optimization.file));
  const { model, timeoutMs } = optimization.settings;
  const tests = openTriggerTests(there, means.budget, { run: means.triggerRun, timeoutMs });
  const specsOf = (text: string, firstRepeat: number): TriggerSpec[] => {
    const description = listedDescription(parseFrontmatter(text));
    return triggerSpecs(stage, material.triggers, { description, repeats: 1, models: [model], firstRepeat });
  };
  let errors = 0;
  return {
    commit: null,
    stop: tests.stop,
    stopped: tests.stopped,
    close: tests.close,
    async terms() {
      const { calls, usd } = fullEstimate(specsOf(optimization.original, 0));
      const payer = await tests.payer();
      const obstacle = tests.stopped()?.message ?? null;
      return { usd: usd / calls, payer, obstacle, battle: null, warnings: stage.warnings };
    },
    async observe(probe) {
      const spec = specsOf(probe.text, repeatNumber(optimization, probe)).find(({ prompt }) => prompt === probe.task);
      const run = spec && (await tests.run(spec));
      errors = run?.outcome === 'error' ? errors + 1 : 0;
      if (run?.outcome === 'error' && errors >= MOST_ERRORS) tests.stop({ kind: 'outage', message: run.problem });
      return spec && run ? seenIn(spec, run) : null;
    },
  };
}
