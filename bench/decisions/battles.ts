import { newAssertion } from '../../src/core/domain/suite.ts';
import { scoreTrial } from '../../src/core/domain/trial-score.ts';
import type { TaskScores } from '../../src/core/stats/permutation-test.ts';
import { planInterimTests, runInterimTest } from '../../src/features/battle/early-stopping.ts';
import { estimateDetectableGap, mean, scoreInterval } from '../../src/features/battle/statistics.ts';
import { findWinner } from '../../src/features/battle/winner.ts';
import { type Random, seededRandom } from '../../test/support/random.ts';
import type { Figure } from './figure.ts';

const BATTLES = 4000;

interface Design {
  /** Each contender's chance of meeting a criterion on a task of middling difficulty. */
  readonly rates: readonly number[];
  readonly tasks?: number;
  readonly repeats?: number;
  /** A trial meets all its criteria or none. */
  readonly together?: boolean;
  /** As with --repeats. */
  readonly inFull?: boolean;
}

const CRITERIA = {
  assertions: ['a', 'b', 'c', 'd'].map((id) => newAssertion({ id, text: id })),
  facts: [],
  soft: [],
};

function trialScore(random: Random, rate: number, together: boolean): number {
  const shared = random();
  const grades = CRITERIA.assertions.map(({ id }) => {
    const outcome = (together ? shared : random()) < rate ? ('met' as const) : ('unmet' as const);
    return { assertion: id, outcome, quote: null, reason: '' };
  });
  return scoreTrial(CRITERIA, grades).score ?? 0;
}

/** Tasks run evenly from 10 points harder to 10 points easier, for every contender alike. */
function simulateBattle(random: Random, { rates, tasks = 5, repeats = 3, together = false }: Design): TaskScores[] {
  return rates.map((rate) =>
    Array.from({ length: tasks }, (_, task) =>
      Array.from({ length: repeats }, () => trialScore(random, rate - 0.1 + (0.2 * task) / (tasks - 1), together)),
    ),
  );
}

interface Result {
  readonly all: readonly TaskScores[];
  readonly winner: number | null;
  /** The share of the planned trials that ran. */
  readonly used: number;
}

/** Stops at the first interim test that says so, as a battle without --repeats does. The last contender is the baseline. */
function decide(all: readonly TaskScores[], { tasks = 5, repeats = 3, inFull }: Design): Result {
  for (const test of inFull ? [] : planInterimTests({ contenders: all.length, tasks, repeats })) {
    const soFar = all.map((scores) => scores.map((trials) => trials.slice(0, test.rounds)));
    if (runInterimTest(test, repeats, soFar, soFar.slice(-1)) !== null)
      return { all: soFar, winner: findWinner(soFar, test.falseWinRate), used: test.rounds / repeats };
  }
  return { all, winner: findWinner(all), used: 1 };
}

export function simulateBattles(battles: number = BATTLES): Figure[] {
  const figure = (
    name: string,
    design: Design,
    measure: (result: Result) => boolean | number,
    bound: Partial<Figure> = {},
  ): Figure => {
    // Each figure starts from the same seed, so that adding one changes no other.
    const random = seededRandom(1);
    const values = Array.from({ length: battles }, () =>
      Number(measure(decide(simulateBattle(random, design), design))),
    );
    return { name, value: 100 * mean(values), unit: '%', ...bound };
  };
  const anyWinner = ({ winner }: Result): boolean => winner !== null;
  const firstWins = ({ winner }: Result): boolean => winner === 0;
  const saved = ({ used }: Result): number => 1 - used;
  const covers =
    (truth: number) =>
    ({ all: [scores = []] }: Result): boolean => {
      const [low, high] = scoreInterval(scores);
      return low <= truth && truth <= high;
    };
  const apart = (points: number, middle: number = 62.5): number[] => [
    (middle + points / 2) / 100,
    (middle - points / 2) / 100,
  ];
  const statedGap = (tasks: number, contenders: number): Figure => {
    const gap = estimateDetectableGap({ contenders, tasks, repeats: 3 }) ?? 100;
    // Scores vary most around 50.
    const [best = 0, rest = 0] = apart(gap, 50);
    const rates = [best, ...Array<number>(contenders - 1).fill(rest)];
    const name = `The plan's gap found, criteria together: ${contenders} contenders, ${tasks} tasks, ${gap} points`;
    return figure(name, { rates, tasks, together: true }, firstWins, likely);
  };
  const [rare, likely, equals] = [{ atMost: 5 }, { atLeast: 75 }, apart(0)];
  return [
    figure('A winner between two equals', { rates: equals }, anyWinner, rare),
    figure('The same, run in full', { rates: equals, inFull: true }, anyWinner, rare),
    figure('The same with 3 tasks', { rates: equals, tasks: 3 }, anyWinner, rare),
    figure('The same with 10 tasks', { rates: equals, tasks: 10 }, anyWinner, rare),
    figure('The same when criteria fail together', { rates: equals, together: true }, anyWinner, rare),
    figure('A winner among four equals', { rates: [...equals, ...equals] }, anyWinner, rare),
    figure(
      'A winner between two equals that are both far ahead of a third',
      { rates: [0.75, 0.75, 0.25] },
      anyWinner,
      rare,
    ),
    figure('Trials saved for a 50-point gap', { rates: apart(50) }, saved, { atLeast: 25 }),
    figure('The same with 3 tasks', { rates: apart(50), tasks: 3 }, saved),
    figure('The same when criteria fail together', { rates: apart(50), together: true }, saved),
    figure('Trials saved between equals', { rates: equals }, saved, { atLeast: 0 }),
    statedGap(3, 2),
    statedGap(5, 2),
    statedGap(10, 2),
    statedGap(3, 3),
    statedGap(5, 4),
    figure('A 25-point gap found: 90 against 65', { rates: [0.9, 0.65] }, firstWins, likely),
    figure('A 25-point gap found: 62.5 against 37.5, the hardest', { rates: apart(25, 50) }, firstWins, likely),
    figure('A 25-point gap found: 75 against 50', { rates: apart(25) }, firstWins, likely),
    figure('The same, run in full', { rates: apart(25), inFull: true }, firstWins, likely),
    figure('The same when criteria fail together', { rates: apart(25), together: true }, firstWins),
    figure('The same against three others at 50', { rates: [0.75, 0.5, 0.5, 0.5] }, firstWins),
    figure('A 10-point gap found', { rates: apart(10) }, firstWins),
    figure('The 95% interval holds a true score of 60', { rates: [0.6] }, covers(60), { atLeast: 93 }),
    figure('The same at 90, when criteria fail together', { rates: [0.9], together: true }, covers(90), {
      atLeast: 93,
    }),
    figure('The same against 65, in a battle that may stop early', { rates: [0.9, 0.65], together: true }, covers(90)),
  ];
}
