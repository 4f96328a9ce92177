import { expect, test } from 'vitest';
import type { TriggerRun, TriggerSpec } from '../../../src/core/domain/triggers.ts';
import { estimateRate, sampleSizeToExceed, wilsonInterval } from '../../../src/core/stats/rate.ts';
import { locateSkill } from '../../../src/engine/catalog/locate-skill.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { chooseTriggerAdvice, compareWithTriggerTargets } from '../../../src/features/triggers/advice.ts';
import { buildTriggerSpecs, measureTriggers, type TriggerSpecOptions } from '../../../src/features/triggers/measure.ts';
import { openTriggerTests } from '../../../src/features/triggers/runs.ts';
import { loadTriggerSetup } from '../../../src/features/triggers/setup.ts';
import { newHome } from '../../support/home.ts';
import { seededRandom } from '../../support/random.ts';

const ran = (fired: boolean): TriggerRun => ({ outcome: fired ? 'fired' : 'quiet', rivals: [], costUsd: 0.1 });

async function bench() {
  const home = newHome();
  home.skill('round');
  const workspace = await home.workspace();
  const loadSetup = async (typed = 'round') => loadTriggerSetup(workspace, await locateSkill(workspace, typed));
  const measure = async (
    script: (spec: TriggerSpec) => TriggerRun,
    options: TriggerSpecOptions & { capUsd?: number } = {},
  ) => {
    let calls = 0;
    const run = async (spec: TriggerSpec) => {
      calls++;
      return script(spec);
    };
    const tests = openTriggerTests(workspace, openBudget(workspace, options), { run });
    const specs = buildTriggerSpecs(await loadSetup(), { should: ['a', 'b'], shouldNot: ['c'] }, options);
    const measured = await measureTriggers(tests, specs).finally(() => tests.close());
    return { ...measured, calls, stop: tests.stopped() };
  };
  return { home, loadSetup, measure };
}

test("intervals are Wilson's, and repeats that always agree count as one prompt", () => {
  expect(wilsonInterval(0.8, 10).map((bound) => bound.toFixed(3))).toEqual(['0.490', '0.943']);
  expect(estimateRate(Array(10).fill({ hits: 3, total: 3 })).interval).toEqual(wilsonInterval(1, 10));
  expect([
    wilsonInterval(1, sampleSizeToExceed(0.9))[0] >= 0.9,
    wilsonInterval(1, sampleSizeToExceed(0.9) - 1)[0] >= 0.9,
  ]).toEqual([true, false]);
  expect(estimateRate([{ hits: 0, total: 0 }])).toMatchObject({ share: null, interval: null });
});

test.each([0, 0.5, 1])('an interval holds the true rate when %d of the prompts always go one way', (fixed) => {
  const random = seededRandom(7);
  const covered = Array.from({ length: 2000 }, () => {
    const groups = Array.from({ length: 8 }, () => {
      const chance = random() < fixed ? Number(random() < 0.8) : 0.8;
      return { hits: [0, 1, 2].filter(() => random() < chance).length, total: 3 };
    });
    const [low, high] = estimateRate(groups).interval ?? [];
    return Number(low) <= 0.8 && 0.8 <= Number(high);
  });
  expect(covered.filter(Boolean).length / 2000).toBeGreaterThan(0.93);
});

test.each([
  ['ab', 'keep'],
  ['a', 'broaden'],
  ['abc', 'narrow'],
  ['c', 'reword'],
])('firing on %s means: %s', async (prompts, advice) => {
  const measured = await (await bench()).measure(({ prompt }) => ran(prompts.includes(prompt)));
  expect(chooseTriggerAdvice(measured)).toBe(advice);
  if (advice === 'keep') expect(compareWithTriggerTargets(measured).firing).toEqual({ onTarget: true, sure: false });
});

test('the cap stops the runs, and none is paid for twice until the listing changes', async () => {
  const { home, measure } = await bench();
  const cut = await measure(() => ran(true), { capUsd: 0.25 });
  expect([cut.stop?.kind, cut.calls < 9]).toEqual(['over-budget', true]);
  expect((await measure(() => ran(true))).calls).toBe(9 - cut.calls);
  home.skill('round', { body: 'Another body.' });
  expect((await measure(() => ran(true))).calls).toBe(0);
  expect((await measure(() => ran(true), { description: 'Other words' })).calls).toBe(9);
  home.skill('rival');
  expect((await measure(() => ran(true))).calls).toBe(9);
});

test('errors give no rate and no advice, and are run again', async () => {
  const { measure } = await bench();
  const down = await measure(() => ({ outcome: 'error', problem: 'Down.', costUsd: 0 }));
  expect([down.calls, down.truePositive.share, chooseTriggerAdvice(down)]).toEqual([9, null, null]);
  expect((await measure(() => ran(true))).calls).toBe(9);
});

test('not firing counts as a miss only if something shows that the skill was offered', async () => {
  const { measure } = await bench();
  const unconfirmed = { ...ran(false), unconfirmed: true };
  expect((await measure(() => unconfirmed)).truePositive.share).toBeNull();
  const once = await measure(({ prompt }) => (prompt === 'a' ? ran(true) : unconfirmed), { firstRepeat: 3 });
  expect(once.truePositive.share).toBe(0.5);
});

test('the rivals are what the model is offered, and never another copy of the skill', async () => {
  const { home, loadSetup } = await bench();
  home.skill('round', { root: `${home.project}/.claude/skills` });
  home.skill('local', { root: `${home.project}/.claude/skills` });
  home.skill('manual', { front: 'disable-model-invocation: true\n' });
  home.skill('retired');
  home.write(home.paths.settings, { skillOverrides: { retired: 'off' } });
  const { folder } = home.skill('round', { root: home.dir, description: 'A draft' });
  expect(await loadSetup(folder)).toMatchObject({ skill: { description: 'A draft' }, rivals: [{ name: 'local' }] });
  expect((await loadSetup('retired')).warnings.join()).toContain('your settings keep it from the model');
  await expect(loadSetup('manual')).rejects.toThrow('cannot trigger');
});
