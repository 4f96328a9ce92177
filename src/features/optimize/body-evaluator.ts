import type { Battle } from '../../core/domain/battle.ts';
import { BASELINE, type Trial } from '../../core/domain/trial.ts';
import type { ScoreWeights, TrialCriteria, TrialScore } from '../../core/domain/trial-score.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { createGrader } from '../../engine/grade/grader.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { gradeTrial } from '../../engine/trials/grade-trial.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { createBattle } from '../battle/battles.ts';
import { planBattle } from '../battle/plan.ts';
import { stopTrialsOnJudgeFailure } from '../battle/run-trials.ts';
import { scheduleTrials } from '../battle/trial-schedule.ts';
import { cacheRepeatNumber, type OptimizationJob, type OptimizerDeps, type VariantEvaluator } from './job.ts';
import type { EvaluatedTrial } from './lessons.ts';
import { describeUnmet, shortTranscript } from './lessons.ts';
import type { CriterionResult, TrialObservation } from './search/scores.ts';
import { toDraftContender, unpackDraft } from './variants.ts';

/** The optimizer scores completeness, but none of a battle's other soft criteria. */
export const OPTIMIZER_WEIGHTS: ScoreWeights = { truth: 1, completeness: 1, clarity: 0, uncertainty: 0 };

/** A battle of only the original, once per task. It is never stored or run: it is the template for trials. */
function templateBattle(workspace: Workspace, { optimization, inputs }: OptimizationJob): Battle {
  const { project, commit, settings } = optimization;
  const { model, tools, timeoutMs, judging } = settings;
  const battle = createBattle(workspace, {
    ...inputs,
    contenders: [inputs.contender, BASELINE],
    project,
    commit,
    settings: { repeats: 1, models: [model], tools, timeoutMs, weights: OPTIMIZER_WEIGHTS, judging },
  });
  return { ...battle, contenders: [inputs.contender], reuseSince: Number.MAX_SAFE_INTEGER };
}

function toCriterionResults(criteria: TrialCriteria, { hard, soft }: TrialScore, failed: boolean): CriterionResult[] {
  const assertionResults = hard.map(({ assertion: id, outcome, weight }): CriterionResult => {
    const { kind, critical = false } = criteria.assertions.find((assertion) => assertion.id === id) ?? {};
    const share = outcome === 'not-applicable' || outcome === 'cannot-tell' ? null : Number(outcome === 'met');
    return { id, counts: kind === 'coverage' ? 'completeness' : 'accuracy', weight, critical, share };
  });
  const ratings = failed ? criteria.soft.map(({ weight }) => ({ value: 1, weight })) : soft;
  const rated = { id: '(judged complete)', counts: 'completeness', critical: false } as const;
  return [...assertionResults, ...ratings.map(({ value, weight }) => ({ ...rated, weight, share: (value - 1) / 4 }))];
}

/** Null for a trial that was cut short, since its length would be misleading. */
function measureEffort({ execution: { steps }, failure }: Trial): TrialObservation['effort'] {
  if (failure !== null) return null;
  return {
    replyLength: sumBy(steps, (step) => (step.kind === 'say' && !step.agent ? step.text.length : 0)),
    toolCalls: steps.filter(({ kind }) => kind === 'tool').length,
  };
}

function evaluateTrial(trial: Trial, criteria: TrialCriteria, score: TrialScore): EvaluatedTrial | null {
  if (score.hard.some(({ outcome }) => outcome === 'error')) return null;
  const unmet = score.hard.filter(({ outcome }) => outcome === 'unmet');
  const faults = [
    ...unmet.map((grade) => `Not met: ${grade.text}. ${describeUnmet(grade)}`),
    ...score.soft.flatMap(({ value, justification }) => (value < 5 ? `Incomplete. ${justification}` : [])),
  ];
  return {
    results: toCriterionResults(criteria, score, trial.failure !== null),
    effort: measureEffort(trial),
    lesson: {
      from: 'a trial',
      request: trial.execution.request,
      faults,
      record: shortTranscript(trial.execution, unmet),
    },
  };
}

export async function openBodyEvaluator(
  workspace: Workspace,
  job: OptimizationJob,
  deps: OptimizerDeps,
): Promise<VariantEvaluator> {
  const { optimization, inputs } = job;
  const battle = templateBattle(workspace, job);
  const lineup = await scheduleTrials(workspace.paths, battle, deps.judge);
  const trials = openTrials(workspace, deps.budget, { since: optimization.reuseSince, runner: deps.runner });
  const grader = createGrader(workspace.store, stopTrialsOnJudgeFailure(trials, deps.judge, lineup));
  let tried: Promise<void> | undefined;
  return {
    ...trials,
    commit: lineup.checkout?.commit ?? null,
    async planTrial() {
      const plan = await planBattle(workspace, battle, deps);
      const { toRun, toJudge, payer, obstacle, warnings } = plan;
      return { usd: (toRun.usd + toJudge.usd) / plan.trials, payer, obstacle, battle: plan, warnings };
    },
    async observe(request) {
      const entry = lineup.entries.find(({ spec }) => spec.task.id === request.task);
      if (!entry) return null;
      const contender = toDraftContender(inputs.contender, unpackDraft(request.text));
      const spec = { ...entry.spec, contender, repeat: cacheRepeatNumber(optimization, request) };
      if (!trials.stored(spec)) {
        tried ??= trials.tryTasks(lineup.entries.map((each) => ({ ...each.spec, contender, repeat: spec.repeat })));
        await tried;
      }
      const trial = await trials.run(spec);
      return trial && evaluateTrial(trial, entry.criteria, await gradeTrial(grader, spec, trial, entry.criteria));
    },
  };
}
