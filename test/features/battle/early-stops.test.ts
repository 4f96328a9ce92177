import { expect, test } from 'vitest';
import type { Trial, TrialSpec } from '../../../src/core/domain/trial.ts';
import type { Runner } from '../../../src/engine/trials/runner.ts';
import { loadBattleTasks, prepareResumedBattle } from '../../../src/features/battle/manual-battle.ts';
import { newHome } from '../../support/home.ts';
import { arena, contender, scriptedRunner } from './support.ts';

/** Skills are refused the command that `refuse` gives, and the baseline tries none. */
function refusingRunner(refuse: (spec: TrialSpec) => string | null, reply = 'Could not.') {
  const scripted = scriptedRunner(() => reply);
  const run: Runner['run'] = async (spec, capUsd) => {
    const command = spec.contender.text === null ? null : refuse(spec);
    return { ...((await scripted.run(spec, capUsd)) as Trial), denied: command ? [command] : [] };
  };
  return { ...scripted, run };
}

const ownScript = ({ task }: TrialSpec) => `bash "\${CLAUDE_SKILL_DIR}/run.sh" ${task.id}`;
const settings = { repeats: 6 };

test('a battle stops early when every trial of a skill is refused the same command, and goes on if asked again', async () => {
  const { battle, run } = await arena(newHome());
  const runner = refusingRunner(ownScript);
  const stopped = await run(battle({ settings }), runner);
  expect(stopped.stop?.message).toContain('commands: ["bash ${CLAUDE_SKILL_DIR}/run.sh"]');
  expect(runner.runs.length).toBeLessThan(12);
  expect((await run(stopped, runner)).status).toBe('done');
});

test.each([
  ['differ', refusingRunner(({ task }) => `run-${task.id}`)],
  ['do no harm', refusingRunner(ownScript, 'ROUNDED')],
  ['hit only one of the skills', refusingRunner((spec) => (spec.contender.name === 'bold' ? 'curl x' : null))],
])('refusals that %s stop nothing', async (_, runner) => {
  const { battle, run } = await arena(newHome());
  const contenders = [contender('careful'), contender('bold')];
  expect((await run(battle({ settings, contenders }), runner)).status).toBe('done');
});

test('a task that nobody could pass stops the battle before any trial, and resuming reads the fixed task', async () => {
  const home = newHome();
  const { battle, run, workspace } = await arena(home);
  const assertions = [{ id: 'rounds', text: 'Rounds', check: { says: 'ROUNDED' } }];
  const write = (setup: string) =>
    home.write('tasks.yaml', { assertions, tasks: [{ id: 'one', prompt: 'Go.', confirmed: true, setup }] });
  const runner = {
    ...scriptedRunner(() => 'ROUNDED'),
    tryOut: async () => ({ kind: 'task' as const, message: 'It broke.' }),
  };
  const stopped = await run(battle(loadBattleTasks(write('false'))), runner);
  expect([stopped.stop?.message, runner.runs]).toEqual(['It broke.', []]);

  write('true');
  expect(prepareResumedBattle(workspace, stopped.id, { settings: {} }).tasks[0]?.setup).toBe('true');
});
