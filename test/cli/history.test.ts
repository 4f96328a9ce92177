import { expect, test } from 'vitest';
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
