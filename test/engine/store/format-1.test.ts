// format-1.db holds a made-up history, and what every command that stores something made of it. Never make it anew.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { listAssessments } from '../../../src/engine/store/assessments.ts';
import { migrate } from '../../../src/engine/store/migrate.ts';
import { listRevisions } from '../../../src/engine/store/revisions.ts';
import { MIGRATIONS } from '../../../src/engine/store/schema/migrations.ts';
import { openSqlite, type SqliteConnection } from '../../../src/engine/store/sqlite.ts';
import { newHome } from '../../support/home.ts';
import { stepsOf } from '../ingest/support.ts';

function homeOfFormat1() {
  const home = newHome();
  home.write(home.paths.database, fs.readFileSync(packageFile('test/engine/store/format-1.db')));
  return home;
}

const schemaOf = (db: SqliteConnection) =>
  db.prepare<[], { type: string; name: string }>('select type, name, sql from sqlite_schema order by name').all();

test('the first step of the migrations still makes format 1', () => {
  const made = openSqlite(':memory:', {});
  migrate(made, MIGRATIONS.slice(0, 1));
  expect(schemaOf(made)).toEqual(schemaOf(openSqlite(homeOfFormat1().paths.database, {})));
});

test('opening format 1 loses no row', async () => {
  const home = homeOfFormat1();
  const db = openSqlite(home.paths.database, {});
  const tables = schemaOf(db).filter(({ type }) => type === 'table');
  const counts = () => tables.map(({ name }) => [name, db.prepare(`select count(*) from ${name}`).pluck().get()]);
  const before = counts();
  await home.workspace();
  expect(counts()).toEqual(before);
});

test('its history can be read, and goes on', async () => {
  const home = homeOfFormat1();
  const history = await home.json('history');
  expect(history.map(({ skill, route, captured }: any) => `${skill} ${route} ${captured}`)).toEqual([
    ...['round typed false', 'tidy typed false', 'tidy typed true', 'tidy model true', 'round model true'],
    ...Array(11).fill('plan typed true'),
  ]);
  const [forked, delegated, planned] = await Promise.all(
    history.slice(3, 6).map(async ({ id }: any) => (await home.json('show', id)).execution),
  );
  expect([stepsOf(forked), stepsOf(delegated)]).toEqual([
    ['agent: Sorted.', 'Done.'],
    ['Agent', 'helper: bc', 'helper: Added.', 'Is fine.'],
  ]);
  expect(planned).toMatchObject({
    request: '/plan release 10',
    steps: [{ input: { command: 'git log' }, output: 'Größe: 3 → 4' }, { text: 'No plan.' }],
    next: 'Thanks',
  });

  const plan = home.skill('plan', { body: 'Plan $ARGUMENTS in three steps.' });
  home.session({ at: Date.now() }).typed(plan, 'more').reply('Step 1.').save();
  const revisions = (await home.json('history', 'plan')).map(({ revision }: any) => revision);
  expect(revisions).toEqual(Array(12).fill('94bcf576'));
});

test('its revisions, assessments, battles and optimizations can be read', async () => {
  const home = homeOfFormat1();
  const { store } = await home.workspace();
  expect(listRevisions(store, 'plan')).toMatchObject([{ body: 'Plan $ARGUMENTS in three steps.' }]);
  expect(listAssessments(store, 'plan', [''])).toMatchObject([{ sampled: 5, passRate: 50, alarm: 'confirmed' }]);
  expect((await home.json('battle', '--list')).map(({ status }: any) => status).sort()).toEqual([
    'done',
    'needs-tasks',
  ]);
  expect(await home.json('battle', '--resume', '4c82381a')).toMatchObject({ winner: 'careful', costUsd: 1.8 });
  expect(await home.json('optimize', '--list')).toMatchObject([{ skill: 'round', status: 'done', promoted: true }]);
});

test('the copy that a killed backup left is removed', async () => {
  const home = homeOfFormat1();
  const draft = `${home.paths.database}.${spawnSync(process.execPath, ['-e', '']).pid}.tmp`;
  home.write(draft, 'half a backup');
  await home.workspace();
  expect(fs.existsSync(draft)).toBe(false);
});
