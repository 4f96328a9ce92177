import { expect, test } from 'vitest';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { findPlansWithinCap } from '../../../src/features/pick/fit-to-cap.ts';
import { newHome } from '../../support/home.ts';
import { arena, contender } from '../battle/support.ts';

/** 27 trials at $0.14 each. */
async function fit(capUsd: number, given = {}) {
  const { battle, workspace, means } = await arena(newHome());
  const full = battle({ contenders: [contender('a'), contender('b'), BASELINE], settings: given });
  const found = await findPlansWithinCap(workspace, full, given, means(capUsd));
  return found?.plans.map(({ usd, detectableGap, ...cut }) => cut) ?? null;
}

test('a plan that fits is left alone', async () => expect(await fit(4)).toBeNull());

test('each smaller plan has the most repeats that fit', async () => {
  expect(await fit(3)).toEqual([{ repeats: 2 }, { noBaseline: true }, { model: 'sonnet' }, { model: 'haiku' }]);
});

test('a plan that could name no winner is not offered', async () => {
  expect(await fit(1.3)).toEqual([{ model: 'sonnet', repeats: 2 }, { model: 'haiku' }]);
});

test('repeats and a model that the user gave are kept', async () => {
  expect(await fit(3, { repeats: 3, models: ['opus'] })).toEqual([{ noBaseline: true }]);
});

test('pick changes its plan with --fit, and otherwise only offers to', async () => {
  const home = newHome();
  home.skill('sums');
  const tasks = [1, 2, 3].flatMap((n) => ['--task', `Add ${n}`, '--must-say', `${n}=${n}`]);
  const flags = ['--judge', 'none', '--budget', '2', '--dry-run'];
  const offered = await home.run('pick', 'sums', ...tasks, ...flags);
  expect(offered.stderr + offered.stdout).toMatch(/1\. With 2 repeats.*add --fit.*3 repeats = 18/s);
  expect((await home.run('pick', '--resume', '--fit', ...flags)).stdout).toContain('2 repeats = 12');
});
