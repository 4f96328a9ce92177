import { expect, test } from 'vitest';
import { newAssertion } from '../../../src/core/domain/suite.ts';
import { locateSkill } from '../../../src/engine/catalog/locate-skill.ts';
import { draftTasksPath } from '../../../src/features/battle/decline/draft-tasks.ts';
import { findSuiteWithSavedTasks, saveTasksForSkill } from '../../../src/features/battle/saved-tasks.ts';
import { prepareOptimizationJob } from '../../../src/features/optimize/prepare-job.ts';
import { type Home, newHome } from '../../support/home.ts';
import { arena, contender, ROUNDS, scriptedRunner, task } from './support.ts';

const written = (id: string, confirmed = true) => ({ id, prompt: `Do ${id}.`, confirmed });
const assertions = [{ id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } }];
const plannedTasks = async (home: Home, ...args: string[]) =>
  (await home.json(...args, '--dry-run', '--judge', 'none')).plan.tasks;

function draftForDecline(home: Home, tasks: object[]) {
  return home.write(draftTasksPath(home.paths, { skill: 'tidy', project: home.project }), { tasks });
}

test('a task confirmed for a decline serves test, battle and optimize, beside those of the suite', async () => {
  const home = newHome();
  home.write(`${home.skill('tidy').folder}/assertions.yaml`, { assertions, tasks: [written('own')] });
  draftForDecline(home, [written('run-1'), written('run-2', false)]);
  const workspace = await home.workspace();
  const job = await prepareOptimizationJob(workspace, await locateSkill(workspace, 'tidy'), {
    part: 'body',
    settings: {},
  });

  expect(await plannedTasks(home, 'test', 'tidy')).toEqual(['own', 'run-1']);
  expect(await plannedTasks(home, 'battle', 'tidy')).toEqual(['own', 'run-1']);
  expect(job.inputs.tasks.map(({ id }) => id)).toEqual(['own', 'run-1']);
});

test('saved tasks are found from a folder of their project, and not from another project', () => {
  const home = newHome();
  draftForDecline(home, [written('run-1')]);
  const count = (cwd: string) =>
    findSuiteWithSavedTasks({ ...home.paths, cwd }, { name: 'tidy', folder: null }).suite.tasks.length;
  expect([count(`${home.project}/src`), count(`${home.dir}/blog`)]).toEqual([1, 0]);
});

test('with only unconfirmed drafts, test names their file', async () => {
  const home = newHome();
  home.skill('tidy');
  const file = draftForDecline(home, [written('run-1', false)]);
  const { code, stderr } = await home.run('test', 'tidy');
  expect([code, stderr]).toEqual([2, expect.stringContaining(file)]);
});

test('saving a task again updates it, and ids that the suite uses are avoided', () => {
  const home = newHome();
  const skill = home.skill('tidy');
  home.write(`${skill.folder}/assertions.yaml`, { assertions, tasks: [written('one')] });
  const other = newAssertion({ id: 'rounds', text: 'Says cents', check: { says: 'cents' } });
  for (const fact of ['It is 3', 'It is 4']) {
    const tasks = [task('one', { truth: [fact] }), task('unread', { confirmed: false })];
    saveTasksForSkill(home.paths, skill, home.project, { assertions: [other], tasks, suiteFile: null });
  }
  expect(findSuiteWithSavedTasks(home.paths, skill).suite.tasks).toMatchObject([
    { id: 'one', prompt: 'Do one.' },
    { id: 'one-2', truth: ['It is 4'], assertions: [{ id: 'rounds-2', text: 'Says cents' }] },
  ]);
});

test("a task confirmed in pick serves the user's candidates, with its input files", async () => {
  const home = newHome();
  home.skill('tidy');
  const input = home.write('suites/a.csv', 'x');
  const suite = home.write('suites/tasks.yaml', {
    assertions,
    tasks: [{ ...written('sum'), files: ['a.csv'] }, written('add')],
  });
  const { stderr } = await home.run(
    'pick',
    'tidy',
    '--problem',
    'Wrong sums',
    '--tasks',
    suite,
    '--judge',
    'none',
    '--yes',
  );
  expect(stderr).toContain('Battle plan');
  expect(findSuiteWithSavedTasks(home.paths, { name: 'tidy', folder: null }).suite).toMatchObject({
    assertions: [],
    tasks: [{ id: 'sum', files: [input], assertions: [{ id: 'rounds' }] }, { id: 'add' }],
  });
});

test("a battle's tasks follow the winner when it is installed", async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const given = battle({ contenders: [contender('careful'), contender('sloppy')], assertions: [ROUNDS] });
  const { id } = await run(
    given,
    scriptedRunner(({ contender }) => (contender.name === 'careful' ? 'ROUNDED' : 'No.')),
  );
  await home.ok('battle', '--resume', id, '--install');
  expect(await plannedTasks(home, 'test', 'careful')).toEqual(['one', 'two', 'three']);
});
