import { setImmediate as tick } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { type Budget, openBudget } from '../../../src/engine/llm/budget.ts';
import { newHome } from '../../support/home.ts';

async function callsThatRun(budget: Budget, count: number, estimate: number, costUsd: number, kind = 'trial') {
  const calls = Array.from({ length: count }, () => budget.spend(kind, estimate, () => tick({ costUsd })));
  return (await Promise.all(calls)).filter(Boolean).length;
}

it('reserves before each call, so that calls at once cannot pass the cap together', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 3.5 });
  expect([await callsThatRun(budget, 10, 1, 1), budget.spentUsd()]).toEqual([3, 3]);
  expect(budget.refusalMessage()).toContain('$3.50');
});

it('frees the part of a reservation that a call did not use', async () => {
  expect(await callsThatRun(openBudget(await newHome().workspace(), { capUsd: 2 }), 10, 1, 0.25)).toBe(5);
});

it('runs nothing on a cap of 0, even what is thought to be free', async () => {
  expect(await callsThatRun(openBudget(await newHome().workspace(), { capUsd: 0 }), 1, 0, 0)).toBe(0);
});

it('counts the estimate for work that throws', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 3 });
  await expect(budget.spend('trial', 1, () => Promise.reject(new Error('lost')))).rejects.toThrow('lost');
  expect([budget.spentUsd(), budget.leftUsd()]).toEqual([1, 2]);
});

it("shares the week's budget between unattended runs, leaves out what a person ran, and renews it on Monday", async () => {
  const home = newHome();
  home.write(home.paths.config, 'budget: { weeklyUsd: 3 }');
  const monday = new Date(2026, 2, 23, 9, 30).getTime();
  const unattended = async (at: number) => openBudget(await home.workspace(() => at), { unattended: true });
  expect(await callsThatRun(openBudget(await home.workspace(() => monday)), 4, 1, 1)).toBe(4);

  const rivals = [await unattended(monday), await unattended(monday)];
  const [first, second] = await Promise.all(rivals.map((budget) => callsThatRun(budget, 2, 1, 1)));
  expect(first! + second!).toBe(3);
  const sunday = await unattended(monday + 6 * DAY);
  expect([sunday.leftUsd(), sunday.refusalMessage()]).toEqual([0, expect.stringContaining('weekly budget of $3.00')]);
  expect((await unattended(new Date(2026, 2, 30, 9).getTime())).leftUsd()).toBe(3);
});

it('runs the first call alone, so that a low estimate cannot pass the cap', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 0.5 });
  await callsThatRun(budget, 5, 0.05, 0.4);
  expect(budget.spentUsd()).toBe(0.4);
});

it('does not take the cost of one kind of call for that of another', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 0.5 });
  await callsThatRun(budget, 1, 0.01, 0.01, 'judge');
  expect(await callsThatRun(budget, 5, 0.05, 0.4)).toBe(1);
});

it('does not reserve more for one kind of call because another was expensive', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 0.5 });
  await callsThatRun(budget, 1, 0.01, 0.4);
  expect(await callsThatRun(budget, 3, 0.02, 0.02, 'judge')).toBe(3);
});

it('runs the first calls of different kinds one at a time', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 0.5 });
  await Promise.all(['haiku', 'sonnet', 'opus'].map((kind) => callsThatRun(budget, 1, 0.15, 0.4, kind)));
  expect(budget.spentUsd()).toBe(0.4);
});

it('learns nothing from a call that failed at no cost', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 0.5 });
  await callsThatRun(budget, 1, 0.05, 0);
  expect(await callsThatRun(budget, 5, 0.05, 0.4)).toBe(1);
});

it('runs free calls in parallel once one has succeeded', async () => {
  const budget = openBudget(await newHome().workspace(), { capUsd: 1 });
  let [running, most] = [0, 0];
  const call = async () => {
    most = Math.max(most, ++running);
    await tick();
    running--;
    return { ok: true, costUsd: 0 };
  };
  await Promise.all(Array.from({ length: 4 }, () => budget.spend('judge', 0.01, call)));
  expect(most).toBe(3);
});
