import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { newHome } from '../../support/home.ts';

/** Root can write anywhere, unless it gives that up. */
const AS_USER = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : ['env'];

/** A run that is stored but has no summary yet, a skill that was never listed, and a session that is not read. */
async function newReadOnlyState({ withLog = false } = {}) {
  const home = newHome();
  const ship = home.skill('ship');
  // While the database is open here, what the command stores stays in the log.
  if (withLog) await home.workspace();
  home.session().typed(ship).reply('Shipped.').save();
  await home.ok('sync');
  home.skill('later');
  home.session().typed(ship).reply('Shipped again.').save();
  const { state } = home.paths;
  for (const name of fs.readdirSync(state)) fs.chmodSync(`${state}/${name}`, 0o400);
  fs.chmodSync(state, 0o500);
  onTestFinished(() => fs.chmodSync(state, 0o700));
  const [program = '', ...flags] = AS_USER;
  return (...args: string[]) =>
    home.spawn(program, [...flags, process.execPath, packageFile('dist/skill-health.js'), ...args]);
}

test.each([false, true])('history answers from what is stored, with a warning (with a log: %s)', async (withLog) => {
  const run = await newReadOnlyState({ withLog });
  const { code, stdout, stderr } = await run('history', 'ship', '--json');
  expect(stderr).toContain('is read-only');
  expect([code, JSON.parse(stdout)]).toMatchObject([0, [{ skill: 'ship', captured: true }]]);
});

test('usage lists a skill that was never cached', async () => {
  const run = await newReadOnlyState();
  expect(await run('usage')).toMatchObject({ code: 0, stdout: expect.stringContaining('later') });
});

test('forget fails, and does not say that it erased', async () => {
  const run = await newReadOnlyState();
  const { code, stdout, stderr } = await run('forget', '--project', '.', '--yes');
  expect([code === 0, stdout, stderr]).toEqual([false, '', expect.stringContaining('Cannot write')]);
});
