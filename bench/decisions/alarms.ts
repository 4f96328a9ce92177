import { decideVerdict, isBelowHealthy, summarizeVerdicts } from '../../src/core/domain/verdict.ts';
import { runCusum } from '../../src/core/stats/cusum.ts';
import { type Random, seededRandom } from '../../test/support/random.ts';
import type { Figure } from './figure.ts';

const ASSERTIONS = 6;
const RUNS = 260;
const RUNS_BEFORE_DROP = 30;

function drawRuns(random: Random, runs: number, rate: number): boolean[] {
  return Array.from({ length: runs }, () => random() < rate);
}

function simulatePercent(skills: number, happens: () => boolean): number {
  return (100 * Array.from({ length: skills }, happens).filter(Boolean).length) / skills;
}

function simulateMedian(skills: number, measure: () => number): number {
  return Array.from({ length: skills }, measure).sort((a, b) => a - b)[skills >> 1] as number;
}

/** How many of `later` it takes until the alarm is as wanted, asking after each run. Infinite if it never is. */
function runsUntil(raised: boolean, earlier: readonly boolean[], later: readonly boolean[], expect: number): number {
  const held = [...earlier];
  for (const [index, next] of later.entries()) {
    held.push(next);
    // Only a bad run can raise an alarm, and only a good one clear it.
    if (next !== raised && (runCusum(held, expect) !== null) === raised) return index + 1;
  }
  return Number.POSITIVE_INFINITY;
}

/** The alarm's error rates and delays on made-up skills with independent runs. */
export function simulateAlarms(skills: number = 4000, seed: number = 1): Figure[] {
  const random = seededRandom(seed);
  const eachAssertion = <T>(make: () => T): T[] => Array.from({ length: ASSERTIONS }, make);
  const sampleIsLow = (): boolean => {
    const met = eachAssertion(() => drawRuns(random, 5, 0.95).filter(Boolean).length);
    return isBelowHealthy(summarizeVerdicts(met.map((count) => decideVerdict(count, 5 - count, 3))).health);
  };
  const falseAlarms = (expect: number): Figure => ({
    name: `False alarm within ${RUNS} runs, six assertions steady at their expected ${Math.round(expect * 100)}%`,
    value: simulatePercent(skills, () =>
      eachAssertion(() => runsUntil(true, [], drawRuns(random, RUNS, expect), expect)).some(Number.isFinite),
    ),
    unit: '%',
    atMost: 5,
  });
  const drop = (expect: number, rate: number): Figure => ({
    name: `Median runs to confirm a drop from ${Math.round(expect * 100)}% to ${Math.round(rate * 100)}%`,
    value: simulateMedian(skills, () =>
      runsUntil(true, drawRuns(random, RUNS_BEFORE_DROP, expect), drawRuns(random, RUNS, rate), expect),
    ),
    unit: 'runs',
  });
  return [
    {
      name: 'Five-run samples below healthy, six assertions at 95%',
      value: simulatePercent(skills, sampleIsLow),
      unit: '%',
    },
    ...[0.95, 0.99, 0.8, 0.6].map(falseAlarms),
    { ...drop(0.95, 0.5), atMost: 12 },
    drop(0.95, 0),
    drop(0.99, 0.5),
    drop(0.8, 0.4),
    drop(0.6, 0.3),
    {
      name: 'Median runs to clear the alarm, back at 95% after 200 bad runs',
      value: simulateMedian(skills, () =>
        runsUntil(false, drawRuns(random, 200, 0), drawRuns(random, RUNS, 0.95), 0.95),
      ),
      unit: 'runs',
    },
    {
      name: 'Alarm wrongly cleared within 50 runs while still at 50%',
      value: simulatePercent(skills, () =>
        Number.isFinite(runsUntil(false, drawRuns(random, 4, 0), drawRuns(random, 50, 0.5), 0.95)),
      ),
      unit: '%',
    },
  ];
}
