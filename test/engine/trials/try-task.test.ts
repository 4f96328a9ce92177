import fs from 'node:fs';
import { expect, test } from 'vitest';
import { type Check, newAssertion, type Task } from '../../../src/core/domain/suite.ts';
import { findCheckout } from '../../../src/engine/trials/checkout.ts';
import { readTaskFiles } from '../../../src/engine/trials/task-files.ts';
import { findMissingDependency, tryTask } from '../../../src/engine/trials/try-task.ts';
import { commitAll, contender, task } from '../../features/battle/support.ts';
import { type Home, newHome } from '../../support/home.ts';

async function tryOut(home: Home, given: Partial<Task>, check?: Check) {
  home.write('shop/package.json', { name: 'shop', dependencies: { 'round-cents': '1.0.0' } });
  home.write('shop/test.js', 'require("round-cents")');
  commitAll(home);
  const assertions = check ? [newAssertion({ id: 'passes', text: 'Passes', check })] : [];
  const checkout = await findCheckout(home.paths, home.project);
  const setting = { contender: contender('careful'), assertions: [], model: 'haiku', repeat: 0, tools: [] };
  const stop = await tryTask(home.paths, {
    ...setting,
    checkout,
    timeoutMs: 60_000,
    task: task('one', { ...given, assertions }),
  });
  return stop?.message ?? null;
}

test('a setup that fails is reported with the end of its output, and no secret', async () => {
  const home = newHome();
  home.env.SHOP_TOKEN = 'plain-words-only';
  const message = await tryOut(home, { setup: 'echo "using $SHOP_TOKEN"; echo BROKE >&2; exit 3' });
  expect(message).toMatch(/exited with 3\.\n {2}using \[REDACTED\]\n {2}BROKE\nFix its "setup"/);
});

test.each([
  ['a package that is not installed', 'node test.js', 'round-cents is missing'],
  ['a program that is not installed', 'no-such-runner --all', 'no-such-runner is missing'],
])('nobody could pass a check that needs %s', async (_, run, cause) => {
  expect(await tryOut(newHome(), {}, { all: [{ run }] })).toContain(cause);
});

test.each<[string, Partial<Task>, Check]>([
  ['merely fails', {}, { run: 'exit 1' }],
  ['runs a script that the task is to write', {}, { run: './build.sh' }],
  ['loads a file that the task is to write', {}, { run: 'node solution.js' }],
  ['is meant to fail', {}, { not: { run: 'no-such-runner' } }],
  ['lacks what the trial may install', { commands: ['npm install'] }, { run: 'node test.js' }],
  [
    'has what it needs after the setup',
    { setup: 'mkdir node_modules; touch node_modules/round-cents.js' },
    { run: 'node test.js' },
  ],
])('a check that %s stops nothing', async (_, given, check) => {
  expect(await tryOut(newHome(), given, check)).toBeNull();
});

test.each([
  ['sh: 1: vitest: not found', 'vitest'],
  ['/bin/sh: pytest: command not found', 'pytest'],
  ['bash: line 1: ./node_modules/.bin/jest: No such file or directory', './node_modules/.bin/jest'],
  ["'jest' is not recognized as an internal or external command,", 'jest'],
  ["ModuleNotFoundError: No module named 'flask_login'", 'flask_login'],
  ["ModuleNotFoundError: No module named 'solution'", undefined],
  ['AssertionError: user: not found', undefined],
])('in the output %j, what is missing is %j', (output, missing) => {
  const home = newHome();
  home.write('shop/requirements.txt', 'Flask-Login==0.6\n');
  expect(findMissingDependency(output, [home.project])).toBe(missing);
});

test("an input file does not follow a committed link out of the trial's folder", async () => {
  const home = newHome();
  const outside = home.write('private.csv', 'mine');
  fs.symlinkSync(outside, `${home.project}/a.csv`);
  await tryOut(home, { files: [home.write('inputs/a.csv', 'input')], setup: 'true' });
  expect(home.read(outside)).toBe('mine');
});

test('a folder of input files is copied under its name', () => {
  const home = newHome();
  home.write('inputs/2025/a.csv', 'x');
  expect(readTaskFiles(task('one', { files: [`${home.dir}/inputs`] })).map(({ path }) => path)).toEqual([
    'inputs/2025/a.csv',
  ]);
});

test('an input file that is missing, or has the name of another, is refused', () => {
  const home = newHome();
  const twins = [home.write('a/x.csv', ''), home.write('b/x.csv', '')];
  expect(() => readTaskFiles(task('one', { files: [`${home.dir}/gone.csv`] }))).toThrow(/"one" needs .*gone.csv/);
  expect(() => readTaskFiles(task('one', { files: twins }))).toThrow('two files named x.csv');
});
