import fs from 'node:fs';
import { expect, test } from 'vitest';
import { HARD_CRITERIA_ONLY } from '../../../src/core/domain/trial-score.ts';
import type { Model } from '../../../src/engine/llm/model.ts';
import { prepareResumedBattle } from '../../../src/features/battle/manual-battle.ts';
import { summarizePairs } from '../../../src/features/battle/pairwise.ts';
import { planBattle } from '../../../src/features/battle/plan.ts';
import { runBattle } from '../../../src/features/battle/run.ts';
import { newHome } from '../../support/home.ts';
import { arena, contender, scriptedRunner } from './support.ts';

const prefersTidy = (prompt: string) => (prompt.indexOf('TIDY') < prompt.indexOf('MESSY') ? 'A' : 'B');

/** Two contenders that both meet the one assertion. The judge's answer is null during an outage. */
async function newTie(choose: (prompt: string) => string | null, pairwise = true) {
  const { battle, workspace, means } = await arena(newHome());
  const prompts: string[] = [];
  const judge: Model = {
    ...{ name: 'scripted', estimate: () => 0.01, payer: async () => 'nobody', stopped: () => null },
    async ask({ prompt }) {
      prompts.push(prompt);
      const better = choose(prompt);
      if (better === null) return { ok: false, failure: { kind: 'outage', message: 'Down.' }, costUsd: 0 };
      return { ok: true, value: { critique: 'It reads <b>better</b>.', better }, costUsd: 0 };
    },
  };
  const runner = scriptedRunner(({ contender }) => `ROUNDED, ${contender.name === 'zebra' ? 'TIDY' : 'MESSY'}`);
  const deps = { ...means(), judge, runner };
  const settings = { weights: HARD_CRITERIA_ONLY, ...(pairwise && { pairwise }) };
  const tie = battle({ contenders: [contender('aardvark'), contender('zebra')], settings });
  return { tie, prompts, runner, workspace, means, deps, run: (given = tie) => runBattle(workspace, given, deps) };
}

test('work that scores alike is told apart, without naming a winner', async () => {
  const { outcome, report } = await (await newTie(prefersTidy)).run();
  expect(outcome).toMatchObject({ winner: null, pairwise: { wins: [0, 9], ties: 0, preferred: 'zebra' } });
  expect(fs.readFileSync(report!, 'utf8')).toContain('| one | zebra | It reads &lt;b&gt;better');
});

test('each pair is shown in both orders, with no name', async () => {
  const { run, prompts } = await newTie(prefersTidy);
  await run();
  expect(prompts.map(prefersTidy).sort().join('')).toBe('A'.repeat(9) + 'B'.repeat(9));
  expect(prompts.join()).not.toMatch(/zebra|aardvark/);
});

test('a judge that always takes the first gives only ties', async () => {
  const { outcome } = await (await newTie(() => 'A')).run();
  expect(outcome.pairwise).toMatchObject({ wins: [0, 0], ties: 9, disagreed: 9, preferred: null });
});

test('an unreadable answer is no tie', async () => {
  const { outcome } = await (await newTie(() => 'both')).run();
  expect(outcome.pairwise).toMatchObject({ ties: 0, unjudged: 9 });
});

test('an outage stops the battle, which resumes with no new trial', async () => {
  let isDown = true;
  const { run, runner } = await newTie((prompt) => (isDown ? null : prefersTidy(prompt)));
  const stopped = await run();
  expect(stopped.stop?.kind).toBe('outage');
  isDown = false;
  expect([(await run(stopped)).outcome.pairwise?.preferred, runner.runs.length]).toEqual(['zebra', 18]);
});

test('the plan counts the comparisons until they are cached', async () => {
  const { run, tie, workspace, deps } = await newTie(prefersTidy);
  const calls = async () => (await planBattle(workspace, tie, deps)).toJudge.calls;
  expect(await calls()).toBe(18);
  await run();
  expect(await calls()).toBe(0);
});

test('it can be added to a battle that is done', async () => {
  const { run, workspace } = await newTie(prefersTidy, false);
  const { id } = await run();
  const { outcome } = await run(prepareResumedBattle(workspace, id, { settings: { pairwise: true } }));
  expect(outcome.pairwise?.preferred).toBe('zebra');
});

test('it is refused with no judge', async () => {
  const { tie, workspace, means } = await newTie(prefersTidy);
  await expect(planBattle(workspace, tie, means())).rejects.toThrow('--pairwise needs a judge');
});

test.each([
  [5, null],
  [6, 'a'],
])('%i wins to none, of two contenders, prefers %s', (wins, preferred) => {
  expect(summarizePairs(['a', 'b'], Array(wins).fill({ verdict: 'first' }), 2).preferred).toBe(preferred);
});
