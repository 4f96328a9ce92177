import { DAY } from '../../src/core/base/time.ts';
import { type AssertionObservation, findDecline } from '../../src/core/domain/decline.ts';
import { MAIN_AGENT } from '../../src/core/domain/invocation.ts';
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
  const held = earlier.map(Number);
  for (const [index, next] of later.entries()) {
    held.push(Number(next));
    // Only a bad run can raise an alarm, and only a good one clear it.
    if (next !== raised && (runCusum(held, expect) !== null) === raised) return index + 1;
  }
  return Number.POSITIVE_INFINITY;
}

interface Streaks {
  /** The number of runs in a session. */
  readonly length: (failed: boolean) => number;
  /** Whether runs are marked with their session. Without that, each counts as independent. */
  readonly hasSessions?: boolean;
}

/** Sessions in which every run goes the same way. */
function drawStreaks(
  random: Random,
  runs: number,
  rate: (run: number) => number,
  { length, hasSessions = true }: Streaks,
): AssertionObservation[] {
  const observations: AssertionObservation[] = [];
  for (let day = 0; observations.length < runs; day++) {
    const held = random() < rate(observations.length);
    for (let left = length(!held); left > 0; left--) {
      const id = `${observations.length}`;
      const session = hasSessions ? `${day}` : id;
      const run = {
        id,
        session,
        at: day * DAY,
        agent: MAIN_AGENT,
        revision: null,
        model: null,
        clientVersion: null,
        project: null,
      };
      observations.push({ run, held });
    }
  }
  return observations.slice(0, runs);
}

/** The number of runs at which the alarm first comes on, asking after each failure. Infinite if it never does. */
function countRunsToAlarm(observations: readonly AssertionObservation[]): number {
  const raises = ({ held }: AssertionObservation, index: number): boolean =>
    !held && findDecline('a', 0.95, observations.slice(0, index + 1)) !== null;
  return observations.findIndex(raises) + 1 || Number.POSITIVE_INFINITY;
}

/** The same for runs that come in streaks of up to four in a session. */
export function simulateStreaks(skills: number = 1000, seed: number = 1): Figure[] {
  const random = seededRandom(seed);
  const upToFour = (): number => 1 + Math.floor(4 * random());
  const falseAlarms = (name: string, streaks: Streaks, atMost?: number): Figure => ({
    name,
    value: simulatePercent(skills, () =>
      Array.from({ length: ASSERTIONS }).some(() =>
        Number.isFinite(countRunsToAlarm(drawStreaks(random, RUNS, () => 0.95, streaks))),
      ),
    ),
    unit: '%',
    atMost,
  });
  const dropping = (run: number): number => (run < RUNS_BEFORE_DROP ? 0.95 : 0.5);
  return [
    falseAlarms(`False alarm within ${RUNS} runs, in streaks of one to four`, { length: upToFour }, 5),
    falseAlarms('The same when each failure is tried four times', { length: (failed) => (failed ? 4 : 1) }, 5),
    falseAlarms('Streaks of one to four, if each run had its own session', { length: upToFour, hasSessions: false }),
    {
      name: 'Median runs to confirm a drop from 95% to 50%, in streaks',
      value: simulateMedian(
        skills,
        () => countRunsToAlarm(drawStreaks(random, RUNS, dropping, { length: upToFour })) - RUNS_BEFORE_DROP,
      ),
      unit: 'runs',
    },
  ];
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
