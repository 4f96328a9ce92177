import { DEFAULT_REPEATS } from '../../src/core/domain/battle.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_TARGET_GAIN,
  promotedText,
  type SearchState,
} from '../../src/core/domain/optimization.ts';
import { COMPARED_RUNS, compareRealUse } from '../../src/features/optimize/real-use.ts';
import type { SearchDeps } from '../../src/features/optimize/search/deps.ts';
import type { TrialObservation } from '../../src/features/optimize/search/scores.ts';
import { runSearch } from '../../src/features/optimize/search/search.ts';
import { splitTasks } from '../../src/features/optimize/search/split.ts';
import { type Random, seededRandom } from '../../test/support/random.ts';
import type { Figure } from './figure.ts';

const RUNS = 1000;

interface Situation {
  readonly criterion: number;
  readonly heldOut: boolean;
  /** From -1 to 1, drawn once for each task. */
  readonly luck: number;
}

interface Design {
  /** The original's chance of meeting a criterion on a task of middling difficulty. */
  readonly rate?: number;
  /** How much harder and easier the outermost tasks are. */
  readonly spread?: number;
  readonly tasks?: number;
  /** A trial meets all its criteria or none. */
  readonly together?: boolean;
  /** One criterion and no effort, as when a description is tested. */
  readonly triggering?: boolean;
  /** What the one variant that differs adds to a criterion's chance. Its descendants inherit that. */
  readonly effect?: (situation: Situation) => number;
  /** The round in which it is proposed, once, beside two that change nothing. */
  readonly round?: number;
  /** Its replies and tool calls, against the original's. */
  readonly effort?: number;
}

interface Run {
  readonly result: SearchState;
  readonly trials: number;
}

/** A variant's text lists its ancestors, and `!` marks the variant that differs. */
async function run(random: Random, design: Design): Promise<Run> {
  const { rate = 0.5, spread = 0.1, tasks = 10, together, triggering, effect, round = 1, effort = 1 } = design;
  const ids = Array.from({ length: tasks }, (_, task) => `${task}`);
  const split = splitTasks(
    ids.map((id) => ({ id })),
    Math.floor(random() * 1e9),
  );
  const lucks = ids.map(() => 2 * random() - 1);
  let trials = 0;
  const lab: SearchDeps<TrialObservation> = {
    async observe({ text, task }) {
      trials++;
      const [differs, shared] = [text.includes('!'), random()];
      const usual = rate - spread + (2 * spread * Number(task)) / (tasks - 1);
      const results = (triggering ? [0] : [0, 1, 2, 3]).map((criterion) => {
        const situation = { criterion, heldOut: split.heldOut.includes(task), luck: lucks[Number(task)] ?? 0 };
        const met = (together ? shared : random()) < usual + ((differs && effect?.(situation)) || 0);
        return { id: `${criterion}`, counts: 'accuracy' as const, weight: 1, critical: false, share: Number(met) };
      });
      const about = (amount: number): number => Math.round(amount * (differs ? effort : 1) * (0.5 + random()));
      return { results, effort: triggering ? null : { replyLength: about(1000), toolCalls: about(8) } };
    },
    propose: async ({ parent, tried }) =>
      // It comes last, so that it never wins a tie.
      ['a', 'b', effect && tried.length + 1 === round ? '!' : 'c'].map((mark) => ({
        dimension: 'clarity',
        edits: [],
        text: `${parent} ${tried.length}${mark}`,
      })),
    newlyFailing: async () => [],
    stopped: () => null,
  };
  const settings = { ...split, repeats: DEFAULT_REPEATS, rounds: DEFAULT_ROUNDS, target: DEFAULT_TARGET_GAIN };
  return { result: await runSearch(lab, 'original', settings), trials };
}

function share(
  name: string,
  runs: readonly Run[],
  holds: (result: SearchState) => boolean,
  bound?: Partial<Figure>,
): Figure {
  return { name, value: (100 * runs.filter(({ result }) => holds(result)).length) / runs.length, unit: '%', ...bound };
}

function medianTrials(name: string, runs: readonly Run[]): Figure {
  return { name, value: runs.map(({ trials }) => trials).sort((a, b) => a - b)[runs.length >> 1] ?? 0, unit: 'runs' };
}

/** Checks after every run, which is more often than real audits do. */
function realUseConfirmationRate(name: string, random: Random, after: number, bound: Partial<Figure> = {}): Figure {
  const scores = (rate: number): number[] =>
    Array.from({ length: COMPARED_RUNS }, () => 25 * [0, 1, 2, 3].filter(() => random() < rate).length);
  const hits = Array.from({ length: RUNS }, () => [scores(0.5), scores(after)] as const).filter(([earlier, later]) =>
    later.some((_, run) => compareRealUse(earlier, later.slice(0, run + 1))?.verdict === 'borne-out'),
  );
  return { name, value: (100 * hits.length) / RUNS, unit: '%', ...bound };
}

export async function simulateOptimizer(): Promise<Figure[]> {
  const random = seededRandom(1);
  const simulate = async (design: Design): Promise<Run[]> => {
    const runs: Run[] = [];
    while (runs.length < RUNS) runs.push(await run(random, design));
    return runs;
  };
  const promotes = (result: SearchState): boolean => promotedText(result) !== null;
  const finds = (result: SearchState): boolean => promotedText(result)?.includes('!') ?? false;
  const rare = { atMost: 5 };
  const falsePromotionRate = async (name: string, design: Design, bound: Partial<Figure> = rare): Promise<Figure> =>
    share(name, await simulate(design), promotes, bound);
  const detectionRate = async (name: string, design: Design, atLeast?: number): Promise<Figure> =>
    share(name, await simulate({ effect: () => 0.25, ...design }), finds, { atLeast });

  const [equal, better] = [await simulate({}), await simulate({ effect: () => 0.25 })];
  const overfitted = ({ heldOut }: Situation): number => (heldOut ? 0 : 0.35);
  const confirmed = equal.filter(({ result }) => result.confirmation !== null);
  const holdsZero = ({ confirmation }: SearchState): boolean => {
    const [low = 1, high = 1] = confirmation?.interval ?? [];
    return low <= 0 && high >= 0;
  };
  return [
    share('Promoted, with no variant any better', equal, promotes, rare),
    await falsePromotionRate('The same with tasks from 10% to 90%', { spread: 0.4 }),
    await falsePromotionRate('The same when criteria fail together', { together: true }),
    await falsePromotionRate('The same with both', { spread: 0.4, together: true }),
    await falsePromotionRate('The same with 4 tasks', { tasks: 4 }),
    await falsePromotionRate('The same for a description', { triggering: true }),
    await falsePromotionRate('Promoted, with a variant that is better on the training tasks alone', {
      effect: overfitted,
    }),
    await falsePromotionRate('The same when criteria fail together', { effect: overfitted, together: true }),
    await falsePromotionRate('Promoted, with a variant that uses a tenth as much and falls from 90 to 80', {
      rate: 0.9,
      effect: () => -0.1,
      effort: 0.1,
    }),
    share(
      'A variant promoted that adds 35 points to three criteria and takes 45 from one',
      await simulate({ rate: 0.55, effect: ({ criterion }) => (criterion === 0 ? -0.45 : 0.35) }),
      finds,
    ),
    await falsePromotionRate(
      'Promoted, with a variant that moves each task by up to 25 points either way',
      { effect: ({ luck }) => 0.25 * luck },
      {},
    ),
    share('The 95% interval of the reported gain holds a true gain of 0', confirmed, holdsZero, { atLeast: 93 }),
    share('A variant 25 points better found: 75 against 50', better, finds, { atLeast: 90 }),
    await detectionRate('The same at 90 against 65', { rate: 0.65 }, 90),
    await detectionRate('The same with tasks from 5% to 75%', { rate: 0.4, spread: 0.35 }, 90),
    await detectionRate('The same when it is proposed only in round 2', { round: 2 }),
    await detectionRate('The same with 4 tasks', { tasks: 4 }),
    await detectionRate('The same when criteria fail together', { together: true }),
    await detectionRate('The same for a description', { triggering: true }),
    await detectionRate('A variant 10 points better found', { effect: () => 0.1 }),
    medianTrials('Median trials in a run with no variant any better', equal),
    medianTrials('Median trials in a run with one 25 points better', better),
    realUseConfirmationRate('An audit ever says "borne out" when real runs are no better', random, 0.5, rare),
    realUseConfirmationRate('The same when they are 25 points better', random, 0.75),
  ];
}
