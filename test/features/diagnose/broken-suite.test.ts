import path from 'node:path';
import { expect, test } from 'vitest';
import { newLibrary } from '../audit/support.ts';
import { breaks, newProblemLibrary } from './problem-library.ts';

async function skillWithBrokenSuite() {
  const { home, file, ran } = await newProblemLibrary();
  ran(2, breaks);
  return { home, breakSuite: () => home.write(`${path.dirname(file)}/assertions.yaml`, 'assertions: 3') };
}

test('assess shows the problems, and still fails on the suite', async () => {
  const { home, breakSuite } = await skillWithBrokenSuite();
  breakSuite();
  expect(await home.run('assess', 'jobs')).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/Problems: 1 open.*Next: skill-health fix jobs/s),
    stderr: expect.stringMatching(/^error: .*assertions\.yaml/),
  });
  expect(await home.run('assess', 'jobs', '--json')).toMatchObject({ code: 2, stdout: '' });
});

test('an audit keeps a problem open when the suite breaks', async () => {
  const { home, breakSuite } = await skillWithBrokenSuite();
  const { audit } = newLibrary(home);
  await audit();
  breakSuite();
  const { told, resolved } = await audit();
  expect([told.toSorted(), resolved]).toEqual([['broken-suite jobs', 'problem jobs'], []]);
});

test('fix goes on without the suite, and says so', async () => {
  const { home, breakSuite } = await skillWithBrokenSuite();
  breakSuite();
  expect((await home.ok('fix', 'jobs', '--judge', 'none')).stderr).toMatch(/suite is left out.*assertions\.yaml/);
});
