import { expect, test } from 'vitest';
import { ASKS, newRequestLibrary, UPGRADE } from './request-library.ts';

test('assess says that a skill which never ran was missed', async () => {
  const library = newRequestLibrary();
  library.ask(ASKS, UPGRADE);
  const { stdout } = await library.home.run('assess', 'migrate');
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/Missed: .* 3 prompts in 3 sessions.* lacks "pending migrations"/);
});

test('an audit gives both kinds of finding, with their phrases', async () => {
  const library = newRequestLibrary();
  library.ask(ASKS, UPGRADE);
  library.ask(Array(5).fill('deploy'), 'fly deploy');
  expect(JSON.parse((await library.home.run('audit', '--json')).stdout).findings).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'missed', skill: 'migrate', phrases: ['pending migrations'] }),
      expect.objectContaining({ kind: 'repeated-job', action: 'skill-health new deploy', phrases: ['deploy'] }),
    ]),
  );
});

test.each([
  ['is asked for', ASKS, 'missed'],
  ['is not asked for', ['one', 'two', 'three'], 'dead'],
])('an audit has one finding for an unused skill whose job %s', async (_what, asks, kind) => {
  const library = newRequestLibrary();
  library.ask([...asks, ...asks, ...asks], UPGRADE);
  expect((await library.home.json('audit')).findings).toMatchObject([{ skill: 'migrate', kind }]);
});
