import { expect, test } from 'vitest';
import { prepareSkillTest, type SkillTestOptions } from '../../../../src/features/battle/test/prepare.ts';
import { runSkillTest } from '../../../../src/features/battle/test/run.ts';
import { newHome } from '../../../support/home.ts';
import { arena, commitAll, scriptedRunner } from '../support.ts';

const ASSERTIONS = [{ id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } }];

/** A project skill that is committed on main, with a branch checked out. It passes while its text says CAREFUL. */
async function setUp(taskCount = 3) {
  const home = newHome();
  const edit = (body: string, description?: string) =>
    home.skill('rounding', { body, description, root: `${home.project}/.claude/skills` });
  const { folder } = edit('CAREFUL');
  const tasks = Array.from({ length: taskCount }, (_, n) => ({
    id: `task-${n}`,
    prompt: `Case ${n}.`,
    confirmed: true,
  }));
  home.write(`${folder}/assertions.yaml`, { assertions: ASSERTIONS, tasks });
  home.write(`${folder}/notes.md`, 'Notes');
  home.write('shop/cart.js', '');
  commitAll(home);
  home.git('checkout', '-qb', 'change');
  const { workspace, means } = await arena(home);
  const runner = scriptedRunner(({ contender }) => (contender.text?.includes('CAREFUL') ? 'ROUNDED.' : 'Looks fine.'));
  const run = async (options: Partial<SkillTestOptions> = {}, typed = 'rounding') => {
    const deps = { ...means(), runner };
    return runSkillTest(
      workspace,
      await prepareSkillTest(workspace, typed, { settings: {}, ...options }, deps.judge),
      deps,
    );
  };
  return { home, folder, tasks, edit, runner, run, gate: () => run({ against: 'main' }) };
}

test('alone, it runs each task once and gives the evidence for what is unmet', async () => {
  const { edit, run, runner } = await setUp();
  edit('SLOPPY');
  const { score, verdict, tasks } = await run();
  expect([score, verdict, runner.runs.length]).toEqual([0, null, 3]);
  expect(tasks[0]).toMatchObject({
    reply: 'Looks fine.',
    assertions: [{ outcome: 'unmet', reason: expect.stringContaining('ROUNDED') }],
  });
});

test('it tests the skill as it is at a git ref', async () => {
  const { edit, run } = await setUp();
  edit('SLOPPY');
  expect((await run({}, 'rounding@main')).score).toBe(100);
});

test.each([
  ['CAREFUL, briefly', 'no-clear-change'],
  ['SLOPPY', 'worse'],
])('the edit %j is %s', async (body, verdict) => {
  const { edit, gate } = await setUp();
  edit(body);
  expect((await gate()).verdict).toBe(verdict);
});

test('a change to the description alone runs nothing, and points to triggers', async () => {
  const { edit, gate, runner } = await setUp();
  edit('CAREFUL', 'Rounds.');
  expect(await gate()).toMatchObject({
    verdict: 'unchanged',
    caveats: [expect.stringContaining('triggers rounding --strict')],
  });
  expect(runner.runs).toEqual([]);
});

test('a change to a reference file alone is tested', async () => {
  const { home, folder, gate } = await setUp();
  home.write(`${folder}/notes.md`, 'Other notes');
  expect((await gate()).verdict).toBe('no-clear-change');
});

test("the base's trials are reused after a commit to the skill, but not after one to the project", async () => {
  const { home, edit, gate, runner } = await setUp();
  const baseRuns = async (body: string) => {
    edit(body);
    home.git('commit', '-qam', 'Edit');
    await gate();
    return runner.runs.filter(({ contender }) => contender.name === 'rounding@main').length;
  };
  expect([await baseRuns('One'), await baseRuns('Two')]).toEqual([6, 6]);
  home.write('shop/cart.js', 'changed');
  expect(await baseRuns('Three')).toBe(12);
});

test('a single task gets the repeats that a verdict needs, unless fewer are asked for', async () => {
  const { edit, gate, run } = await setUp(1);
  edit('SLOPPY');
  expect((await gate()).verdict).toBe('worse');
  expect(await run({ against: 'main', settings: { repeats: 2 } })).toMatchObject({
    verdict: 'no-clear-change',
    caveats: [expect.stringContaining('It needs --repeats 4')],
  });
});

test('a skill that the base lacks is compared with no skill', async () => {
  const { home, folder, run } = await setUp();
  home.skill('added', { body: 'CAREFUL', root: `${home.project}/.claude/skills` });
  const result = await run({ against: 'main', tasksFile: `${folder}/assertions.yaml` }, 'added');
  expect([result.verdict, result.caveats[0]]).toEqual(['better', expect.stringContaining('does not exist at main')]);
});

test('an edit to the suite is pointed out', async () => {
  const { home, folder, tasks, edit, gate } = await setUp();
  edit('SLOPPY');
  home.write(`${folder}/assertions.yaml`, {
    assertions: [{ id: 'any', text: 'Replies', check: { says: '.' } }],
    tasks,
  });
  expect((await gate()).caveats).toContainEqual(expect.stringContaining('assertions.yaml has changed too'));
});

test('a gate whose tasks nobody passes says so', async () => {
  const { home, folder, tasks, edit, gate } = await setUp();
  edit('SLOPPY');
  home.write(`${folder}/assertions.yaml`, { assertions: [{ id: 'a', text: 'A', check: { says: 'NEVER' } }], tasks });
  expect((await gate()).caveats).toContainEqual(expect.stringContaining('Both versions scored zero'));
});

test('a ref that does not exist is an error', async () => {
  await expect((await setUp()).run({ against: 'mian' })).rejects.toThrow('"mian" is not a commit');
});
