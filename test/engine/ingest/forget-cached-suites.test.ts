import { expect, test } from 'vitest';
import { readMeta, writeMeta } from '../../../src/engine/store/meta.ts';
import { newHome } from '../../support/home.ts';

test('forget erases the suites that version 0.1.0 cached in the database', async () => {
  const home = newHome();
  home.session().typed(home.skill('plan')).reply('Planned.').save();
  const { store } = await home.workspace();
  writeMeta(store, 'suites', '1\n[["assertions.yaml", {"suite": "a quoted request"}]]');
  await home.ok('forget', (await home.json('history'))[0].id, '--yes');
  expect(readMeta(store, 'suites')).toBeNull();
});
