import { newAssertion } from '../../src/core/domain/suite.ts';
import { scoreTrial } from '../../src/core/domain/trial-score.ts';
import type { TaskScores } from '../../src/core/stats/permutation-test.ts';
import { estimateDetectableGap, findWinner, scoreInterval } from '../../src/features/battle/statistics.ts';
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

export function simulateBattles(): Figure[] {
  const random = seededRandom(1);
  const figure = (
    name: string,
    design: Design,
    holds: (all: TaskScores[]) => boolean,
    bound: Partial<Figure> = {},
  ): Figure => {
    const hits = Array.from({ length: BATTLES }, () => holds(simulateBattle(random, design))).filter(Boolean).length;
    return { name, value: (100 * hits) / BATTLES, unit: '%', ...bound };
  };
  const anyWinner = (all: TaskScores[]): boolean => findWinner(all) !== null;
  const firstWins = (all: TaskScores[]): boolean => findWinner(all) === 0;
  const covers =
    (truth: number) =>
    ([scores = []]: TaskScores[]): boolean => {
      const [low, high] = scoreInterval(scores);
      return low <= truth && truth <= high;
    };
  const apart = (points: number): number[] => [0.625 + points / 200, 0.625 - points / 200];
  const stated = estimateDetectableGap({ contenders: 2, tasks: 3, repeats: 3 }, CRITERIA.assertions.length) ?? 100;
  const rare = { atMost: 5 };
  return [
    figure('A winner between two equals', { rates: apart(0) }, anyWinner, rare),
    figure('A winner among four equals', { rates: [...apart(0), ...apart(0)] }, anyWinner, rare),
    figure(
      'A winner between two equals whose criteria fail together',
      { rates: apart(0), together: true },
      anyWinner,
      rare,
    ),
    figure(
      'A winner between two equals that are both far ahead of a third',
      { rates: [0.75, 0.75, 0.25] },
      anyWinner,
      rare,
    ),
    figure('A 25-point gap found: 90 against 65', { rates: [0.9, 0.65] }, firstWins, { atLeast: 75 }),
    figure('A 25-point gap found: 62.5 against 37.5, the hardest', { rates: [0.625, 0.375] }, firstWins, {
      atLeast: 75,
    }),
    figure('A 25-point gap found: 75 against 50', { rates: apart(25) }, firstWins, { atLeast: 75 }),
    figure('The same when criteria fail together', { rates: apart(25), together: true }, firstWins),
    figure('The same against three others at 50', { rates: [0.75, 0.5, 0.5, 0.5] }, firstWins),
    figure('A 10-point gap found', { rates: apart(10) }, firstWins),
    figure(
      `The gap that the plan states for 3 tasks (${stated} points) found`,
      { rates: apart(stated), tasks: 3 },
      firstWins,
    ),
    figure('The 95% interval holds a true score of 60', { rates: [0.6] }, covers(60), { atLeast: 93 }),
    figure('The same at 90, when criteria fail together', { rates: [0.9], together: true }, covers(90), {
      atLeast: 93,
    }),
  ];
}
