import { describe, expect, test } from 'vitest';
import { promotedText } from '../../../../src/core/domain/optimization.ts';
import { compareRealUse } from '../../../../src/features/optimize/real-use.ts';
import type { ProposalContext, TrialRequest } from '../../../../src/features/optimize/search/deps.ts';
import {
  buildScorecard,
  createTaskScorer,
  type TrialObservation,
} from '../../../../src/features/optimize/search/scores.ts';
import { estimateTrialCount, runSearch } from '../../../../src/features/optimize/search/search.ts';
import { splitTasks } from '../../../../src/features/optimize/search/split.ts';

/** A letter for each assertion: met, unmet, or `-` for not applicable. */
function observation(outcomes: string, replyLength = 100, critical = false): TrialObservation {
  const results = [...outcomes].map((outcome, index) => ({
    ...{ id: `a${index}`, counts: 'accuracy' as const, weight: 1, critical },
    share: outcome === '-' ? null : Number(outcome === 'm'),
  }));
  return { results, effort: { replyLength, toolCalls: replyLength / 10 } };
}

const SETTINGS = { training: ['t1', 't2', 't3'], heldOut: ['h1', 'h2'], repeats: 3, rounds: 5, target: 10 };

async function scriptedSearch(
  script: (trialRequest: TrialRequest) => TrialObservation,
  rounds: string[][],
  given = {},
  failing: string[] = [],
) {
  const [trialRequests, contexts] = [[] as TrialRequest[], [] as ProposalContext<TrialObservation>[]];
  const deps = {
    async observe(trialRequest: TrialRequest) {
      trialRequests.push(trialRequest);
      return script(trialRequest);
    },
    async propose(context: ProposalContext<TrialObservation>) {
      contexts.push(context);
      return (rounds[context.tried.length] ?? []).map((text) => ({ dimension: 'steps', edits: [], text }));
    },
    newlyFailing: async (_parent: string, variant: string) => (failing.includes(variant) ? ['no-secrets'] : []),
    stopped: () => null,
  };
  const result = await runSearch(deps, 'uuuu', { ...SETTINGS, ...given });
  return { ...result, trialRequests, contexts, fates: result.rounds.map((round) => round.map(({ fate }) => fate)) };
}

const asWritten = ({ text }: TrialRequest) => observation(text);

test('the split holds out 40% of each category, by seed and not by order', () => {
  const tasks = Array.from({ length: 15 }, (_, n) => ({ id: `${n < 5 ? 'a' : 'b'}${n}`, category: n < 5 ? 'a' : 'b' }));
  const held = (seed: number, some = tasks) => splitTasks(some, seed).heldOut.toSorted().join();
  for (const seed of [1, 2, 3]) expect(held(seed).replace(/[^ab]/g, '')).toBe('aabbbb');
  expect(held(1, tasks.toReversed())).toBe(held(1));
  expect(held(2)).not.toBe(held(1));
  expect(Object.values(splitTasks(tasks.slice(0, 2), 1)).map((side) => side.length)).toEqual([1, 1]);
});

describe('scores', () => {
  const score = createTaskScorer([observation('mmmm')]);
  test('a less correct trial scores lower than a more correct one, however short it is', () => {
    expect(score(observation(`${'m'.repeat(99)}u`, 0)).overall).toBeLessThan(
      score(observation('m'.repeat(100), 1e6)).overall!,
    );
  });
  test('half the effort of the original earns all the efficiency points', () => {
    expect([100, 50].map((length) => score(observation('mmmm', length)).overall)).toEqual([90, 100]);
  });
  test('leaving out the work that an assertion is about fails that assertion', () => {
    expect(score(observation('m---')).passRate).toBe(25);
    expect(createTaskScorer([observation('m---')])(observation('m---')).passRate).toBe(100);
  });
  test('consistency is agreement between repeats', () => {
    const of = (...trials: string[]) =>
      buildScorecard(new Map([['t', trials.map((one) => score(observation(one)))]])).consistency;
    expect([of('muuu', 'muuu'), of('mmmm', 'uuuu'), of('mmmm')]).toEqual([100, 0, null]);
  });
});

describe('a search', () => {
  test('takes the best variant, stops at the target, and costs what the plan says', async () => {
    const result = await scriptedSearch(asWritten, [['muuu', 'mmuu', 'uuuu-']]);
    expect(result.fates).toEqual([['outscored', 'accepted', 'no-gain']]);
    expect([result.ended, promotedText(result), result.confirmation?.gain]).toEqual(['target', 'mmuu', 40]);
    expect(result.trialRequests.length).toBe(estimateTrialCount(SETTINGS, 3).least);
    expect(result.rounds[0]![1]!.transitions.filter(({ task }) => task === 'h1').map(({ change }) => change)).toEqual([
      ...['improved', 'improved', 'kept-failing', 'kept-failing'],
    ]);
  });

  test('with one repeat it cannot know the noise, and the plan counts on a large confirmation', async () => {
    const { trialRequests } = await scriptedSearch(asWritten, [['mmmm']], { repeats: 1, rounds: 1 });
    expect([trialRequests.length, estimateTrialCount({ ...SETTINGS, repeats: 1 }, 1).least]).toEqual([130, 130]);
  });

  test('stops after two rounds in a row without progress, or at the last round', async () => {
    const rounds = [['uuuu-'], ['muuu'], ['muuu'], ['umuu'], ['mmmm']];
    const stalled = await scriptedSearch(asWritten, rounds, { target: 90 });
    expect([stalled.ended, stalled.fates.flat()]).toEqual(['stalled', ['no-gain', 'accepted', 'invalid', 'no-gain']]);
    expect((await scriptedSearch(asWritten, rounds, { target: 90, rounds: 2 })).ended).toBe('rounds');
  });

  test('reports the gain of new held-out trials, not a lucky gain from the search', async () => {
    const result = await scriptedSearch(
      ({ text, stage }) => observation(stage === 'search' ? text : 'uuuu'),
      [['mmmm']],
    );
    expect([result.best, promotedText(result), result.confirmation?.gain]).toEqual(['mmmm', null, 0]);
    const confirming = result.trialRequests.filter(({ stage }) => stage === 'confirmation');
    expect(new Set(confirming.map(({ task }) => task))).toEqual(new Set(SETTINGS.heldOut));
  });

  test('promotes no gain under five points, however sure', async () => {
    const script = ({ text, stage }: TrialRequest) =>
      observation(stage === 'search' ? text : `${text === 'mmmm' ? 'm' : 'u'}${'u'.repeat(19)}`);
    expect((await scriptedSearch(script, [['mmmm']])).confirmation).toMatchObject({ verdict: 'too-small', gain: 4 });
  });

  test('takes a shorter variant that is equally correct, but never a less correct one', async () => {
    const script = ({ text, task, repeat }: TrialRequest) =>
      observation(
        text === 'sloppy' && task === 't1' && repeat === 0 ? 'mmmu' : 'mmmm',
        { sloppy: 10, brief: 60 }[text],
      );
    const result = await scriptedSearch(script, [['sloppy', 'brief']]);
    expect([result.fates[0], promotedText(result)]).toEqual([['less-correct', 'accepted'], 'brief']);
  });

  test('rejects a variant that newly fails a critical question', async () => {
    const { fates } = await scriptedSearch(asWritten, [['mmmm', 'mmuu']], {}, ['mmmm']);
    expect(fates).toEqual([['critical', 'accepted']]);
  });

  const breaking = (repeats: number[], critical = false) =>
    scriptedSearch(
      ({ text, task, repeat, stage }) => {
        const broken = text === 'mmmm' && task === 'h2' && stage === 'search' && repeats.includes(repeat);
        return observation(text.slice(0, 3) + (broken ? 'u' : 'm'), 100, critical);
      },
      [['mmmm']],
    );

  test('rejects a held-out regression that comes twice, without telling the reviser of it', async () => {
    const { rounds, contexts } = await breaking([0, 1, 2, 3, 4, 5]);
    expect(rounds[0]).toMatchObject([{ fate: 'regressed', causes: ['a3 on h2'] }]);
    expect(JSON.stringify(contexts.map((told) => [told.tried, [...told.training.keys()]]))).not.toMatch(/h\d|a3/);
  });

  test('ignores a regression that does not repeat, but rejects a critical one that does', async () => {
    expect((await breaking([0, 1, 2], true)).fates[0]).toEqual(['accepted']);
    expect((await breaking([0, 1, 3, 4], true)).fates[0]).toEqual(['regressed']);
  });

  test('promotes nothing that breaks an assertion in the confirmation', async () => {
    const script = ({ text, stage }: TrialRequest) =>
      observation(text === 'uuuu' ? 'uuum' : stage === 'search' ? 'mmmm' : 'mmmu');
    expect((await scriptedSearch(script, [['mmmm']])).confirmation).toMatchObject({
      verdict: 'regressed',
      regressed: ['a3'],
    });
  });
});

test('real use confirms a gain only when it is significant, and waits for enough runs', () => {
  const runs = (met: number, unmet: number) => [...Array(met).fill(100), ...Array(unmet).fill(0)];
  const verdicts = [runs(9, 0), runs(10, 0), runs(6, 4), runs(5, 5), runs(18, 12)].map(
    (after) => compareRealUse(runs(10, 10), after)?.verdict,
  );
  expect(verdicts).toEqual(['too-few-runs', 'borne-out', 'too-few-runs', 'not-borne-out', 'not-borne-out']);
  expect([compareRealUse(runs(1, 1), runs(10, 0)), compareRealUse(runs(9, 0), runs(10, 0))]).toEqual([null, null]);
});
