import { describe, expect, test } from 'vitest';
import { promotedText } from '../../../src/core/domain/optimization.ts';
import { climb, trialsNeeded } from '../../../src/features/optimize/search/climb.ts';
import type { Briefing, Probe } from '../../../src/features/optimize/search/lab.ts';
import { realUse } from '../../../src/features/optimize/search/real-use.ts';
import { type Observation, scorecardOf, scorerFor } from '../../../src/features/optimize/search/scores.ts';
import { splitTasks } from '../../../src/features/optimize/search/split.ts';

/** A letter for each assertion: met, unmet, or `-` for not applicable. */
function seen(outcomes: string, replyLength = 100, critical = false): Observation {
  const results = [...outcomes].map((outcome, index) => ({
    ...{ id: `a${index}`, counts: 'accuracy' as const, weight: 1, critical },
    share: outcome === '-' ? null : Number(outcome === 'm'),
  }));
  return { results, effort: { replyLength, toolCalls: replyLength / 10 } };
}

const SETTINGS = { training: ['t1', 't2', 't3'], heldOut: ['h1', 'h2'], repeats: 3, rounds: 5, target: 10 };

async function climbing(script: (probe: Probe) => Observation, rounds: string[][], given = {}, failing: string[] = []) {
  const [probes, briefings] = [[] as Probe[], [] as Briefing<Observation>[]];
  const lab = {
    async observe(probe: Probe) {
      probes.push(probe);
      return script(probe);
    },
    async propose(briefing: Briefing<Observation>) {
      briefings.push(briefing);
      return (rounds[briefing.tried.length] ?? []).map((text) => ({ dimension: 'steps', edits: [], text }));
    },
    newlyFailing: async (_parent: string, variant: string) => (failing.includes(variant) ? ['no-secrets'] : []),
    stopped: () => null,
  };
  const result = await climb(lab, 'uuuu', { ...SETTINGS, ...given });
  return { ...result, probes, briefings, fates: result.rounds.map((round) => round.map(({ fate }) => fate)) };
}

const asWritten = ({ text }: Probe) => seen(text);

test('the split holds out 40% of each category, by seed and not by order', () => {
  const tasks = Array.from({ length: 15 }, (_, n) => ({ id: `${n < 5 ? 'a' : 'b'}${n}`, category: n < 5 ? 'a' : 'b' }));
  const held = (seed: number, some = tasks) => splitTasks(some, seed).heldOut.toSorted().join();
  for (const seed of [1, 2, 3]) expect(held(seed).replace(/[^ab]/g, '')).toBe('aabbbb');
  expect(held(1, tasks.toReversed())).toBe(held(1));
  expect(held(2)).not.toBe(held(1));
  expect(Object.values(splitTasks(tasks.slice(0, 2), 1)).map((side) => side.length)).toEqual([1, 1]);
});

describe('scores', () => {
  const score = scorerFor([seen('mmmm')]);
  test('a wronger trial scores lower than a righter one, however short it is', () => {
    expect(score(seen(`${'m'.repeat(99)}u`, 0)).overall).toBeLessThan(score(seen('m'.repeat(100), 1e6)).overall!);
  });
  test('half the effort of the original earns all the points for thrift', () => {
    expect([100, 50].map((length) => score(seen('mmmm', length)).overall)).toEqual([90, 100]);
  });
  test('leaving out the work that an assertion is about does not shed it', () => {
    expect(score(seen('m---')).passRate).toBe(25);
    expect(scorerFor([seen('m---')])(seen('m---')).passRate).toBe(100);
  });
  test('consistency is agreement between repeats', () => {
    const of = (...trials: string[]) =>
      scorecardOf(new Map([['t', trials.map((one) => score(seen(one)))]])).consistency;
    expect([of('muuu', 'muuu'), of('mmmm', 'uuuu'), of('mmmm')]).toEqual([100, 0, null]);
  });
});

describe('a climb', () => {
  test('takes the best variant, stops at the target, and costs what the plan says', async () => {
    const result = await climbing(asWritten, [['muuu', 'mmuu', 'uuuu-']]);
    expect(result.fates).toEqual([['outscored', 'accepted', 'no-gain']]);
    expect([result.ended, promotedText(result), result.confirmation?.gain]).toEqual(['target', 'mmuu', 40]);
    expect(result.probes.length).toBe(trialsNeeded(SETTINGS, 3).least);
    expect(result.rounds[0]![1]!.transitions.filter(({ task }) => task === 'h1').map(({ change }) => change)).toEqual([
      ...['improved', 'improved', 'kept-failing', 'kept-failing'],
    ]);
  });

  test('with one repeat it cannot know the noise, and the plan counts on a large confirmation', async () => {
    const { probes } = await climbing(asWritten, [['mmmm']], { repeats: 1, rounds: 1 });
    expect([probes.length, trialsNeeded({ ...SETTINGS, repeats: 1 }, 1).least]).toEqual([130, 130]);
  });

  test('stops after two rounds in a row without progress, or at the last round', async () => {
    const rounds = [['uuuu-'], ['muuu'], ['muuu'], ['umuu'], ['mmmm']];
    const stalled = await climbing(asWritten, rounds, { target: 90 });
    expect([stalled.ended, stalled.fates.flat()]).toEqual(['stalled', ['no-gain', 'accepted', 'invalid', 'no-gain']]);
    expect((await climbing(asWritten, rounds, { target: 90, rounds: 2 })).ended).toBe('rounds');
  });

  test('reports the gain of new held-out trials, and so sees through luck in the search', async () => {
    const result = await climbing(({ text, stage }) => seen(stage === 'search' ? text : 'uuuu'), [['mmmm']]);
    expect([result.best, promotedText(result), result.confirmation?.gain]).toEqual(['mmmm', null, 0]);
    const confirming = result.probes.filter(({ stage }) => stage === 'confirmation');
    expect(new Set(confirming.map(({ task }) => task))).toEqual(new Set(SETTINGS.heldOut));
  });

  test('promotes no gain under five points, however sure', async () => {
    const script = ({ text, stage }: Probe) =>
      seen(stage === 'search' ? text : `${text === 'mmmm' ? 'm' : 'u'}${'u'.repeat(19)}`);
    expect((await climbing(script, [['mmmm']])).confirmation).toMatchObject({ verdict: 'too-small', gain: 4 });
  });

  test('takes a shorter variant that is as right, and never one that is less so', async () => {
    const script = ({ text, task, repeat }: Probe) =>
      seen(text === 'sloppy' && task === 't1' && repeat === 0 ? 'mmmu' : 'mmmm', { sloppy: 10, brief: 60 }[text]);
    const result = await climbing(script, [['sloppy', 'brief']]);
    expect([result.fates[0], promotedText(result)]).toEqual([['less-correct', 'accepted'], 'brief']);
  });

  test('passes over a variant that newly fails a critical question', async () => {
    const { fates } = await climbing(asWritten, [['mmmm', 'mmuu']], {}, ['mmmm']);
    expect(fates).toEqual([['critical', 'accepted']]);
  });

  const breaking = (repeats: number[], critical = false) =>
    climbing(
      ({ text, task, repeat, stage }) => {
        const broken = text === 'mmmm' && task === 'h2' && stage === 'search' && repeats.includes(repeat);
        return seen(text.slice(0, 3) + (broken ? 'u' : 'm'), 100, critical);
      },
      [['mmmm']],
    );

  test('rejects a held-out regression that comes twice, without telling the reviser of it', async () => {
    const { rounds, briefings } = await breaking([0, 1, 2, 3, 4, 5]);
    expect(rounds[0]).toMatchObject([{ fate: 'regressed', causes: ['a3 on h2'] }]);
    expect(JSON.stringify(briefings.map((told) => [told.tried, [...told.training.keys()]]))).not.toMatch(/h\d|a3/);
  });

  test('forgives a flip that does not come again, and a critical one no further', async () => {
    expect((await breaking([0, 1, 2], true)).fates[0]).toEqual(['accepted']);
    expect((await breaking([0, 1, 3, 4], true)).fates[0]).toEqual(['regressed']);
  });

  test('promotes nothing that breaks an assertion in the confirmation', async () => {
    const script = ({ text, stage }: Probe) => seen(text === 'uuuu' ? 'uuum' : stage === 'search' ? 'mmmm' : 'mmmu');
    expect((await climbing(script, [['mmmm']])).confirmation).toMatchObject({
      verdict: 'regressed',
      regressed: ['a3'],
    });
  });
});

test('real use bears a gain out only beyond chance, and is given time to', () => {
  const runs = (met: number, unmet: number) => [...Array(met).fill(100), ...Array(unmet).fill(0)];
  const verdicts = [runs(9, 0), runs(10, 0), runs(6, 4), runs(5, 5), runs(18, 12)].map(
    (after) => realUse(runs(10, 10), after)?.verdict,
  );
  expect(verdicts).toEqual(['too-few-runs', 'borne-out', 'too-few-runs', 'not-borne-out', 'not-borne-out']);
  expect([realUse(runs(1, 1), runs(10, 0)), realUse(runs(9, 0), runs(10, 0))]).toEqual([null, null]);
});
