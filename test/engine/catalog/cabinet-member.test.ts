import { expect, test } from 'vitest';
import { type Home, newHome } from '../../support/home.ts';

async function suiteOfCabinetMaker(home: Home, front = '') {
  home.session().typed(home.skill('cabinet-maker', { front })).reply('Built.').save();
  return (await home.json('assess', 'cabinet-maker', '--judge', 'none', '--no-log')).suite.origin;
}

test('a skill that only has the name of a cabinet member gets the general suite', async () => {
  expect(await suiteOfCabinetMaker(newHome())).toBe('general');
});

test.each(['user-invocable: false\n', 'standing-mandate: audit\n'])('%j makes it a member', async (front) => {
  expect(await suiteOfCabinetMaker(newHome(), front)).toBe('starter');
});

test('a run as a sub-agent makes it a member', async () => {
  const home = newHome();
  home
    .session()
    .prompt('Audit')
    .delegate('cabinet-maker', 'Look', (agent) => agent.reply('Seen.'))
    .reply('Done.')
    .save();
  expect(await suiteOfCabinetMaker(home)).toBe('starter');
});

test('a triaged finding makes it a member', async () => {
  const home = newHome();
  home.write(`${home.project}/reviews/2026-01-08/triage.json`, '[{"cabinet_member": "maker", "verdict": "fix"}]');
  expect(await suiteOfCabinetMaker(home)).toBe('starter');
});
