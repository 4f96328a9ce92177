import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { newHome } from '../support/home.ts';

test('history lists newest first and fits the terminal, and show prints one execution as text', async () => {
  const home = newHome();
  expect(await home.json('history')).toEqual([]);
  const [plan, long] = [home.skill('plan'), home.skill(`a-${'very-'.repeat(12)}long-name`)];
  home
    .session()
    .typed(plan, 'lunch')
    .bash('ls', '\u001b]0;title\u0007menu')
    .reply('Soup.')
    .typed(long)
    .reply('Ok.')
    .save();

  const history = await home.json('history');
  expect(history.map(({ skill }: any) => skill)).toEqual([long.name, 'plan']);
  expect(history[1]).toMatchObject({
    route: 'typed',
    project: home.project,
    captured: true,
    at: expect.stringMatching(/Z$/),
  });
  expect(await home.json('history', '/plan')).toEqual([history[1]]);
  home.env.COLUMNS = '60';
  expect(Math.max(...(await home.ok('history')).stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(60);

  const { stdout } = await home.ok('show', history[1].id.slice(0, 8));
  expect(stdout).toMatch(/Request\n {2}\/plan lunch[\s\S]*Bash ls[\s\S]*Soup\./);
  expect(stdout).not.toContain('\u001b');
  expect((await home.json('show', history[1].id)).execution.next).toBe(`/${long.name}`);
});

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
