import { estimateUsd, findUsualModel } from '../../agents/claude/headless/estimate-call.ts';
import { digest } from '../../core/base/digest.ts';
import type { Tokens } from '../../core/domain/execution.ts';
import { DEFAULT_MODEL, type EstimateBasis, type Trial, type TrialSpec } from '../../core/domain/trial.ts';
import { median } from '../../core/stats/median.ts';
import { sumBy } from '../../core/stats/sum.ts';
import type { Store } from '../store/store.ts';
import { findLatestRunModel, listTrialCosts, type TrialCost } from '../store/trials.ts';

/** A guess at a short task of a few tool calls. The input is mostly what any new session starts with. */
const TYPICAL_TOKENS = { input: 20_000, output: 2000 };
const RECENT_TRIALS = 10;

/** The tokens of the skills' real runs, by the contender's name. */
export type PastRuns = ReadonlyMap<string, readonly Tokens[]>;

export interface TrialEstimate {
  readonly usd: number;
  readonly basis: EstimateBasis['from'];
  /** The model whose prices it uses. */
  readonly model: string;
}

/** Stays the same when the skill is edited. */
const skillKey = ({ contender }: TrialSpec): string => digest(contender.file ?? contender.source);
const taskKey = ({ task }: TrialSpec): string => digest(task.id, task.prompt);
const priceTypicalTrial = (model: string): number => estimateUsd(model, TYPICAL_TOKENS.input, TYPICAL_TOKENS.output);

/** What later estimates need of a trial. Null for one that reported no cost. */
export function toTrialCost(spec: TrialSpec, { execution, costUsd }: Trial): TrialCost | null {
  const model = execution.model ?? spec.model;
  return costUsd > 0 ? { skill: skillKey(spec), task: taskKey(spec), askedFor: spec.model, model, usd: costUsd } : null;
}

/** The earlier trials that are most like this one, newest first. */
function findSimilarTrials(costs: readonly TrialCost[], spec: TrialSpec): TrialCost[] {
  const [skill, task] = [skillKey(spec), taskKey(spec)];
  const own = costs.filter((cost) => cost.skill === skill);
  const choices = [
    own.filter((cost) => cost.task === task),
    // The baseline's other tasks come from unrelated battles.
    spec.contender.text === null ? [] : own,
    costs.filter((cost) => cost.task === task),
  ];
  return (choices.find(({ length }) => length > 0) ?? []).slice(0, RECENT_TRIALS);
}

/** Reads the store once, at the first estimate: the budget corrects for a miss itself, and must not do it twice. */
export function createTrialEstimator(store: Store, pastRuns: PastRuns = new Map()): (spec: TrialSpec) => TrialEstimate {
  let costs: readonly TrialCost[] | undefined;
  const resolveModel = (askedFor: string): string =>
    costs?.find((cost) => cost.askedFor === askedFor)?.model ??
    (askedFor === DEFAULT_MODEL ? findUsualModel(findLatestRunModel(store)) : askedFor);

  return (spec) => {
    costs ??= listTrialCosts(store);
    const { contender, task } = spec;
    const model = resolveModel(spec.model);
    const similar = findSimilarTrials(costs, spec);
    if (similar.length > 0) {
      const relative = sumBy(similar, (cost) => cost.usd / priceTypicalTrial(cost.model));
      return { usd: (priceTypicalTrial(model) * relative) / similar.length, basis: 'trials', model };
    }
    const startTokens = TYPICAL_TOKENS.input + ((contender.text?.length ?? 0) + task.prompt.length) / 3;
    // A contender that has never run does the same job as its rivals.
    const runs = pastRuns.get(contender.name) ?? [...pastRuns.values()].flat();
    const usd = median(
      runs.map(({ input, cacheWrite, cacheRead, output }) =>
        estimateUsd(model, startTokens + input + cacheWrite, output, cacheRead),
      ),
    );
    return usd === null
      ? { usd: estimateUsd(model, startTokens, TYPICAL_TOKENS.output), basis: 'guess', model }
      : { usd, basis: 'runs', model };
  };
}
