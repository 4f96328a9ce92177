import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { newHome } from '../support/home.ts';

test('what cannot run exits 2 with the next step and no stack trace', async () => {
  const home = newHome();
  home.skill('plan');
  const results = await Promise.all([
    home.run('show', 'ffff'),
    home.run('history', 'paln'),
    home.run('history', '--limit', 'x'),
    home.run('histroy'),
  ]);
  expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 2]);
  const hints = [/history lists the ids/, /plan/, /whole number/, /Did you mean history/];
  for (const [index, { stderr }] of results.entries()) {
    expect(stderr).toMatch(hints[index]!);
    expect(stderr).not.toMatch(/\n\s+at /);
  }
});

test('a working folder that was deleted is a clear error', () => {
  const home = newHome();
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$0" "$1" usage';
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, packageFile('dist', 'skill-health.js')], {
    cwd: home.dir,
    env: home.env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: The current folder no longer exists/)]);
});

test.each([
  [['report'], 'Did you mean skill-health audit?'],
  [['fix'], 'To see which skills have problems: skill-health assess'],
  [['history', 'release'], 'Did you mean release-notes?'],
  [['lint', 'release-ntoes'], 'Did you mean release-notes?'],
  [['show', 'release-notes'], 'skill-health history release-notes lists the ids'],
])('%j says what to type instead', async (args, hint) => {
  const home = newHome();
  home.session().typed(home.skill('release-notes')).reply('Done.').save();
  expect(await home.run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});
