import { expect, test } from 'vitest';
import type { TrialSpec } from '../../../src/core/domain/trial.ts';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { planInterimTests } from '../../../src/features/battle/early-stopping.ts';
import { prepareResumedBattle } from '../../../src/features/battle/manual-battle.ts';
import { planBattle } from '../../../src/features/battle/plan.ts';
import { newHome } from '../../support/home.ts';
import { arena, contender, scriptedRunner, task } from './support.ts';

const carefulRounds = ({ contender }: TrialSpec) => (contender.name === 'careful' ? 'ROUNDED' : 'No.');

test('a clear battle stops after two of its three repeats, and the report says so', async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const runner = scriptedRunner(carefulRounds);
  const { outcome, report } = await run(battle(), runner);
  expect(outcome).toMatchObject({ winner: 'careful', stoppedEarly: { why: 'decided', repeats: 2 } });
  expect(runner.runs).toHaveLength(12);
  expect(home.read(report!)).toContain('It stopped after 2 of 3 repeats');
});

test('a tie stops as hopeless, with no winner', async () => {
  const { battle, run } = await arena(newHome());
  const { status, outcome } = await run(
    battle(),
    scriptedRunner(() => 'ROUNDED'),
  );
  expect({ status, ...outcome }).toMatchObject({ status: 'done', winner: null, stoppedEarly: { why: 'hopeless' } });
});

test('a lead that only the final test would accept goes on to the last repeat', async () => {
  const { battle, run } = await arena(newHome());
  const runner = scriptedRunner((spec) => (spec.repeat === 0 && spec.task.id === 'one' ? 'No.' : carefulRounds(spec)));
  const { outcome } = await run(battle(), runner);
  expect([outcome.winner, outcome.stoppedEarly, runner.runs.length]).toEqual(['careful', undefined, 18]);
});

test('two tied leaders go on until it is known whether they beat the baseline', async () => {
  const { battle, run } = await arena(newHome());
  const contenders = [contender('a'), contender('b'), BASELINE];
  const runner = scriptedRunner(({ contender }) => (contender.text ? 'ROUNDED' : 'No.'));
  const { outcome } = await run(battle({ contenders }), runner);
  expect(outcome.standings.map(({ beatsBaseline }) => beatsBaseline)).toEqual([true, true, false]);
});

test('repeats that were given are run in full', async () => {
  const { battle, run } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  await run(battle({ settings: { repeats: 3 } }), runner);
  expect(runner.runs).toHaveLength(18);
});

test('resuming with the repeats given runs the rest', async () => {
  const { battle, run, workspace } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  const { id } = await run(battle(), runner);
  const resumed = prepareResumedBattle(workspace, id, { settings: { repeats: 3, stopEarly: false } });
  expect([(await run(resumed, runner)).outcome.stoppedEarly, runner.runs.length]).toEqual([undefined, 18]);
});

test('repeating a battle that stopped early is free, and writes no second report', async () => {
  const { battle, run, workspace, means } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  const first = await run(battle(), runner);
  expect((await planBattle(workspace, battle(), { ...means(), runner })).toRun.calls).toBe(0);
  expect([(await run(battle(), runner)).report, runner.runs.length]).toEqual([first.report, 12]);
});

test('a round that an outage cut short is not tested', async () => {
  const { battle, run } = await arena(newHome());
  const tasks = [...'abcdef'].map((id) => task(id));
  const isLast = ({ repeat, task }: TrialSpec) => repeat === 1 && task.id === 'f';
  const runner = scriptedRunner((spec) => (isLast(spec) ? { kind: 'outage', message: 'Down.' } : carefulRounds(spec)));
  const { status, outcome } = await run(battle({ tasks }), runner);
  expect([status, outcome.winner]).toEqual(['stopped', null]);
});

test.each([1, 3, 10, 40])('the interim tests of %i tasks share an error rate of 1%', (tasks) => {
  const tests = planInterimTests({ contenders: 2, tasks, repeats: 6 });
  expect(tests.reduce((sum, { falseWinRate }) => sum + falseWinRate, 0)).toBeCloseTo(0.01, 9);
});
