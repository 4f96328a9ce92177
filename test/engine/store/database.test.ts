import fs from 'node:fs';
import { expect, test } from 'vitest';
import { migrate } from '../../../src/engine/store/migrate.ts';
import { MIGRATIONS } from '../../../src/engine/store/schema/migrations.ts';
import { openSqlite } from '../../../src/engine/store/sqlite.ts';
import { type Home, newHome } from '../../support/home.ts';

async function homeWithHistory() {
  const home = newHome();
  home.session().typed(home.skill('plan')).reply('Done.').save();
  await home.ok('sync');
  return home;
}

function change(home: Home, sql: string) {
  openSqlite(home.paths.database, {}).exec(sql).close();
}

const overwrite = (from: number) => (home: Home) =>
  fs.writeFileSync(home.paths.database, fs.readFileSync(home.paths.database).fill('junk', from));

test.each([
  ['that is no database', overwrite(0), /is damaged.*not been replaced/],
  ['with damaged pages', overwrite(4096), /is damaged.*not been replaced/],
  ['that was cut short', (home: Home) => fs.truncateSync(home.paths.database, 10_000), /is damaged.*not been replaced/],
  ['from a newer version', (home: Home) => change(home, 'pragma user_version = 99'), /newer skill-health.*\nUpgrade/],
  ['of another program', (home: Home) => change(home, 'pragma application_id = 1'), /some other program/],
])('a file %s is refused and left as it is', async (_, spoil, message) => {
  const home = await homeWithHistory();
  spoil(home);
  const before = fs.readFileSync(home.paths.database);
  const { code, stderr } = await home.run('usage');
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(fs.readFileSync(home.paths.database).equals(before)).toBe(true);
});

test('damage inside a stored execution, which SQLite cannot see, is called damage too', async () => {
  const home = await homeWithHistory();
  const [{ id }] = await home.json('history');
  change(home, 'update turns set content = substr(content, 1, 20)');
  const { code, stderr } = await home.run('show', id);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/history.db is damaged.*not been replaced/)]);
});

test('a migration comes after a private backup, and one that fails changes nothing', async () => {
  const home = await homeWithHistory();
  const db = openSqlite(home.paths.database, {});
  const facts = (of: typeof db) => [
    of.pragma('user_version', { simple: true }),
    of.prepare('select count(*) from attempts').pluck().get(),
  ];
  const format = MIGRATIONS.length;

  expect(() => migrate(db, [...MIGRATIONS, 'delete from attempts; nonsense'])).toThrow(/syntax/);
  expect(facts(db)).toEqual([format, 1]);
  migrate(db, [...MIGRATIONS, 'delete from attempts']);
  expect(facts(db)).toEqual([format + 1, 0]);

  const backup = `${home.paths.database}.format-${format}.bak`;
  expect(facts(openSqlite(backup, { readonly: true }))).toEqual([format, 1]);
  expect(fs.statSync(backup).mode & 0o077).toBe(0);
});

test('many processes can create the database at once', async () => {
  const home = newHome();
  const results = await Promise.all(Array.from({ length: 8 }, () => home.run('history', '--json')));
  expect(results.map(({ code, stderr }) => `${code}${stderr}`)).toEqual(Array(8).fill('0'));
});
