import { describe, expect, test } from 'vitest';
import { newHome } from '../support/home.ts';

const COMMANDS = [
  ['assess'],
  ['battle'],
  ['calibrate'],
  ['export', '--format', 'plugin-eval'],
  ['optimize'],
  ['pick', '--problem', 'Plans are vague'],
  ['review'],
  ['triggers'],
];

function homeWithSkill() {
  const home = newHome();
  home.session().typed(home.skill('plan')).reply('Planned.').save();
  return home;
}

describe.each(['--assertions', '--tasks'])('%s', (flag) => {
  test.each(COMMANDS)('names the suite that %s reads', async (...command) => {
    const home = homeWithSkill();
    home.write(`${home.project}/named.yaml`, 'tasks: [');
    expect((await home.run(...command, 'plan', flag, 'named.yaml')).stderr).toMatch(/named\.yaml.*not valid YAML/s);
  });
});

test('two different suites are refused', async () => {
  expect(await homeWithSkill().run('assess', 'plan', '--assertions', 'a.yaml', '--tasks', 'b.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--assertions a.yaml and --tasks b.yaml name different suites'),
  });
});

test('the same suite may be named with both flags', async () => {
  const home = homeWithSkill();
  const file = home.write(`${home.project}/a.yaml`, { assertions: [{ id: 'a', text: 'A', check: { says: 'Plan' } }] });
  expect((await home.json('assess', 'plan', '--assertions', 'a.yaml', '--tasks', file)).assertions).toMatchObject([
    { id: 'a' },
  ]);
});
