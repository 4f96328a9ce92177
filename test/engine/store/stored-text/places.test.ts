import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { catchUp } from '../../../../src/engine/ingest/catch-up.ts';
import { redactStoredText } from '../../../../src/engine/ingest/redact-stored.ts';
import { compressJson, decompressJson } from '../../../../src/engine/store/compress-json.ts';
import { writeMeta } from '../../../../src/engine/store/meta.ts';
import { openSqlite } from '../../../../src/engine/store/sqlite.ts';
import {
  FILE_PLACES,
  isRedacted,
  TABLE_PLACES,
  type TablePlace,
} from '../../../../src/engine/store/stored-text/places.ts';
import { listStateFiles } from '../../../../src/engine/store/stored-text/state-files.ts';
import { runAudit } from '../../../../src/features/audit/audit.ts';
import { newHome } from '../../../support/home.ts';
import { columnsOf, plant } from './support.ts';

const SECRET = 'Hn4rTq8Wz2Lc6Vb9Xk3M';
const [LEAK, MASKED] = [`ENV API_TOKEN ${SECRET}`, 'ENV API_TOKEN [REDACTED]'];
const PLACES = Object.entries(TABLE_PLACES) as [string, TablePlace | null][];

async function newState() {
  const home = newHome();
  const workspace = await home.workspace();
  const read = (sql: string) => workspace.store.statement<string | Buffer>(sql).pluck().get()!;
  return { home, workspace, store: workspace.store, read, file: (name: string) => `${home.paths.state}/${name}` };
}

test('every table is listed, and so is every compressed column that holds free text', async () => {
  const { store } = await newState();
  const tables = store
    .statement<string>("select name from sqlite_schema where type in ('table', 'view')")
    .pluck()
    .all();
  expect(Object.keys(TABLE_PLACES).sort()).toEqual(tables.filter((name) => !name.startsWith('sqlite_')).sort());
  const unlisted = PLACES.flatMap(([table, place]) =>
    columnsOf(store, table).flatMap(({ name, type }) =>
      type === 'BLOB' && !place?.text?.[name] ? `${table}.${name}` : [],
    ),
  );
  expect(unlisted.sort()).toEqual(['folder_versions.files', 'optimizations.material', 'source_states.seen']);
});

test('every file that an audit leaves in the state folder is listed', async () => {
  const { home, workspace } = await newState();
  home.session().typed(home.skill('ship')).reply('Done.').save();
  await catchUp(workspace);
  await runAudit(workspace, { due: true });
  const files = listStateFiles(home.paths.state).filter((name) => !/^history\.db(-wal|-shm)?$/.test(name));
  expect(files).toContain('audits/latest.html');
  expect(files.filter((name) => !FILE_PLACES.some(({ path }) => path.test(name)))).toEqual([]);
});

test.each(PLACES.filter(([, place]) => isRedacted(place?.holds)))('an old secret in %s goes', async (table, place) => {
  const { workspace, store } = await newState();
  const values = Object.entries(place!.text!).map(([name, column]) => {
    const json = { [column!.field ?? 'text']: [LEAK] };
    return [name, { plain: LEAK, json: JSON.stringify(json), packed: compressJson(json) }[column!.format]] as const;
  });
  plant(store, table, Object.fromEntries(values));
  await redactStoredText(workspace);
  for (const [name] of values) {
    const cell = store.statement<string | Buffer>(`select ${name} from ${table}`).pluck().get();
    if (place!.isCache) expect(cell).toBeUndefined();
    else expect(Buffer.isBuffer(cell) ? JSON.stringify(decompressJson(cell)) : cell).toContain(MASKED);
  }
});

test('no copy stays in the bytes of the database, its log or its backup', async () => {
  const { home, workspace, store, file } = await newState();
  plant(store, 'attempts', { args: LEAK });
  store.statement('vacuum into ?').run(file('history.db.format-1.bak'));
  const backup = openSqlite(file('history.db.format-1.bak'), {});
  backup.exec('drop table run_summaries').close();
  await redactStoredText(workspace);
  expect(await home.spawn('grep', ['-rl', SECRET, home.paths.state])).toMatchObject({ code: 1, stdout: '' });
  expect(fs.readFileSync(file('history.db.format-1.bak')).includes(MASKED)).toBe(true);
});

test("a tool's input is redacted by its keys, and our own fields are not", async () => {
  const { workspace, store, read } = await newState();
  plant(store, 'turns', { content: compressJson({ grades: { 'no-secret': 'met' }, input: { adminPass: 'abc' } }) });
  await redactStoredText(workspace);
  expect(decompressJson(read('select content from turns') as Buffer)).toEqual({
    grades: { 'no-secret': 'met' },
    input: { adminPass: '[REDACTED]' },
  });
});

test('what has to be put back exactly is left alone', async () => {
  const { home, workspace, store, read, file } = await newState();
  plant(store, 'optimizations', { summary: compressJson({ original: LEAK, learnedFrom: [LEAK] }) });
  home.write(file('replaced/ship/SKILL.md'), LEAK);
  await redactStoredText(workspace);
  expect(decompressJson(read('select summary from optimizations') as Buffer)).toEqual({
    original: LEAK,
    learnedFrom: [MASKED],
  });
  expect(home.read(file('replaced/ship/SKILL.md'))).toBe(LEAK);
});

test('reports and drafted tasks are redacted, and stay valid', async () => {
  const { home, workspace, file } = await newState();
  home.write(file('audits/latest.md'), `> ${LEAK}\n`);
  home.write(file('audits/latest.json'), JSON.stringify({ quote: 'password = "two words"' }));
  home.write(file('audits/latest.html'), '<q>password = &quot;two words&quot; &lt;b&gt;</q>');
  home.write(file('battles/tasks/a/ship.yaml'), `tasks:\n  # ${LEAK}\n  - prompt: sk-ant-${SECRET} is mine\n`);
  await redactStoredText(workspace);
  expect(home.read(file('audits/latest.md'))).toBe(`> ${MASKED}\n`);
  expect(JSON.parse(home.read(file('audits/latest.json')))).toEqual({ quote: 'password = "[REDACTED]"' });
  expect(home.read(file('audits/latest.html'))).toBe('<q>password = "[REDACTED]" &#60;b&#62;</q>');
  const tasks = home.read(file('battles/tasks/a/ship.yaml'));
  expect(tasks).toContain(`# ${MASKED}`);
  expect(parse(tasks)).toEqual({ tasks: [{ prompt: '[REDACTED] is mine' }] });
});

test('a damaged row or backup stops nothing, and the backup is reported', async () => {
  const { home, workspace, store, read, file } = await newState();
  plant(store, 'turns', { content: Buffer.from('not compressed') });
  plant(store, 'audits', { error: LEAK });
  home.write(file('history.db.format-1.bak'), 'not a database, though long enough to be read as one');
  expect(await redactStoredText(workspace)).toEqual([expect.stringContaining('format-1.bak could not be checked')]);
  expect(read('select error from audits')).toBe(MASKED);
});

test('catching up applies each version of the rules once', async () => {
  const { workspace, store, read } = await newState();
  await catchUp(workspace);
  plant(store, 'audits', { error: LEAK });
  await catchUp(workspace);
  expect(read('select error from audits')).toBe(LEAK);
  writeMeta(store, 'redaction-rules', '1');
  await catchUp(workspace);
  expect(read('select error from audits')).toBe(MASKED);
});
