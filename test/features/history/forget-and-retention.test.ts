import fs from 'node:fs';
import { expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { decompressJson } from '../../../src/engine/store/compress-json.ts';
import type { Workspace } from '../../../src/engine/store/workspace.ts';
import { newHistory, ship, stepsOf, tidy } from '../../engine/ingest/support.ts';
import { daysAgo, type Home, newHome } from '../../support/home.ts';

/** All the text in the database, with its compressed parts opened. */
function storedText({ store }: Workspace) {
  const tables = store
    .statement<string>(`select name from sqlite_schema where type = 'table' and name not like 'source%'`)
    .pluck()
    .all();
  const cells = tables.flatMap((table) => store.statement<unknown[]>(`select * from ${table}`).raw().all().flat());
  return JSON.stringify(cells.map((cell) => (Buffer.isBuffer(cell) ? decompressJson(cell) : cell)));
}

/** Makes every transcript look new, so that all are read again from the start. */
function moveTranscripts(home: Home) {
  for (const folder of fs.readdirSync(home.paths.transcripts)) {
    fs.renameSync(`${home.paths.transcripts}/${folder}`, `${home.paths.transcripts}/${folder}-moved`);
  }
}

test('a forgotten execution is gone for good, with its later turns, sub-agents and reports, and still counts', async () => {
  const { home, invocations, executions, workspace } = await newHistory();
  const session = home
    .session()
    .typed({ ...tidy, body: 'Sort $ARGUMENTS.' }, 'PRIVATE')
    .bash('PRIVATE');
  session.delegate('helper', 'PRIVATE', (agent) => agent.reply('PRIVATE')).reply('Done.');
  session.prompt('PRIVATE too').reply('PRIVATE').typed(ship).reply('Shipped.').save();
  const id = (await invocations())[0]!.id.slice(0, 8);
  const reports = [
    home.write(`${home.paths.state}/audits/a.md`, `${id}: PRIVATE`),
    home.write(`${home.paths.state}/audits/b.md`, 'Other'),
  ];
  const blob = workspace.store.statement<Buffer>('select content from turns order by at').pluck().get()!;

  expect((await home.run('forget', id)).code).toBe(2);
  expect(storedText(workspace)).toContain('PRIVATE');
  await home.ok('forget', id, '--yes');
  moveTranscripts(home);

  expect((await executions()).map((run) => run && stepsOf(run))).toEqual([null, ['Shipped.']]);
  expect(storedText(workspace)).not.toContain('PRIVATE');
  expect(reports.map((file) => fs.existsSync(file))).toEqual([false, true]);
  workspace.store.close();
  expect(fs.readFileSync(home.paths.database).includes(blob.subarray(0, 60))).toBe(false);
});

test('a forgotten project is gone with its counts, folders below it too, and later use counts unless --always', async () => {
  const { home, log, uses, workspace } = await newHistory();
  const client = `${home.dir}/PRIVATE`;
  const own = home.skill('bill', { root: `${client}/.claude/skills`, body: 'PRIVATE rates' });
  home.session({ cwd: client }).typed(own).reply('PRIVATE').save();
  home
    .session({ cwd: `${client}/web` })
    .typed(tidy)
    .reply('PRIVATE')
    .save();
  log({ skill: 'tidy', cwd: client, session_id: 's', ts: new Date(daysAgo(2)) });
  home.session().typed(ship).reply('Shipped.').save();
  expect(await uses()).toHaveLength(4);

  expect((await home.run('forget', '--project', `${client}X`, '--yes')).stderr).toContain(`Did you mean ${client}?`);
  await home.ok('forget', '--project', client, '--yes');
  moveTranscripts(home);
  expect(await uses()).toEqual(['ship typed']);
  expect(storedText(workspace)).not.toContain('PRIVATE');

  home.session({ cwd: client, at: Date.now() }).typed(tidy).save();
  expect(await uses()).toEqual(['ship typed', 'tidy typed']);
  await home.ok('forget', '--project', client, '--always', '--yes');
  home
    .session({ cwd: client, at: Date.now() + 1000 })
    .typed(tidy)
    .save();
  expect(await uses()).toEqual(['ship typed']);
});

test('a project is forgotten under any spelling of its folder, and a mistyped folder erases nothing and says so', async () => {
  const { home, uses } = await newHistory();
  home.session().typed(ship).reply('Shipped.').save();
  for (const slip of [[''], ['--project', ''], ['--project', 'typo', '--always']]) {
    expect((await home.run('forget', ...slip, '--yes')).code).toBe(2);
  }
  expect(await home.json('history')).toMatchObject([{ captured: true }]);

  fs.symlinkSync(home.project, `${home.dir}/link`);
  expect((await home.ok('forget', '--project=~/link', '--always', '--yes')).stdout).toContain('later sessions');
  home
    .session({ at: Date.now() + 1000 })
    .typed(tidy)
    .save();
  expect(await uses()).toEqual([]);
});

test("a forgotten project's lines from the old hooks, which name no folder, go with it", async () => {
  const { home, log, uses } = await newHistory();
  const at = daysAgo(1);
  const { id } = home.session({ at }).typed(tidy).save();
  log({ skill: 'tidy', ts: new Date(at), session_id: id });
  await home.ok('forget', '--project', '.', '--yes');
  fs.renameSync(home.paths.telemetry, `${home.paths.telemetry}.1`);
  home.session({ at, cwd: home.tmp }).typed(ship).save();
  expect(await uses()).toEqual(['ship typed']);
});

test('forgetting a project spares the reports on one whose name only starts alike', async () => {
  const home = newHome();
  home.session().typed(ship).save();
  const reports = [home.project, `${home.project}/web`, `${home.project}-two`].map((folder, index) =>
    home.write(`${home.paths.state}/battles/${index}.md`, `Ran in ${folder}.`),
  );
  await home.ok('forget', '--project', '.', '--yes');
  expect(reports.map((file) => fs.existsSync(file))).toEqual([false, false, true]);
});

test('a use whose transcript is still to come is not said to be erased', async () => {
  const { home, log, invocations } = await newHistory();
  log({ skill: 'tidy', source: 'tool', tool_use_id: 'toolu_1' });
  const { stdout } = await home.ok('forget', (await invocations())[0]!.id, '--yes');
  expect(stdout).toMatch(/^Nothing was erased/);
});

test('a report on an execution that retention has erased is still deleted', async () => {
  const home = newHome();
  home.write(home.paths.config, { retention: { executionDays: 1 } });
  home
    .session({ at: daysAgo(5) })
    .typed(tidy)
    .save();
  const [{ id }] = await home.json('history');
  const report = home.write(`${home.paths.state}/audits/a.md`, `${id}: PRIVATE`);
  expect((await home.json('forget', id, '--yes')).reports).toEqual([report]);
});

test('retention keeps no arguments of a run that is too old when it is first read', async () => {
  const home = newHome();
  home.write(home.paths.config, { retention: { executionDays: 90 } });
  const session = home.session({ at: daysAgo(95) }).typed({ ...tidy, body: 'Sort $ARGUMENTS.' }, 'PRIVATE');
  session.reply('Sorted.').prompt('/ship PRIVATE');
  session.subAgent('forked').user('Ship PRIVATE.', { isMeta: true }).reply('Shipped.').save();
  session.prompt('/unknown PRIVATE').save();

  const { uses, workspace } = await newHistory(home);
  expect(await uses()).toEqual(['tidy typed', 'ship typed']);
  expect(storedText(workspace)).not.toContain('PRIVATE');
});

test('retention erases the arguments that an import left when it died after its last batch', async () => {
  const home = newHome();
  home.write(home.paths.config, { retention: { executionDays: 90 } });
  home
    .session({ at: daysAgo(95) })
    .typed({ ...tidy, body: 'Sort $ARGUMENTS.' }, 'PRIVATE')
    .save();
  const { uses, workspace } = await newHistory(home);
  const onProgress = () => {
    throw new Error('Died');
  };
  await expect(catchUp(workspace, { onProgress })).rejects.toThrow('Died');
  expect(storedText(workspace)).toContain('PRIVATE');
  expect(await uses()).toEqual(['tidy typed']);
  expect(storedText(workspace)).not.toContain('PRIVATE');
});

test('retention erases old executions and keeps their counts', async () => {
  const home = newHome();
  home
    .session({ at: daysAgo(100) })
    .typed(tidy)
    .reply('PRIVATE')
    .save();
  home.session().typed(ship).reply('Shipped.').save();
  await home.ok('sync');
  home.write(home.paths.config, { retention: { executionDays: 90 } });
  home
    .session({ at: daysAgo(95) })
    .typed(tidy)
    .reply('PRIVATE')
    .save();

  const { invocations, workspace } = await newHistory(home);
  expect((await invocations()).map(({ captured }) => captured)).toEqual([false, false, true]);
  expect(storedText(workspace)).not.toContain('PRIVATE');
});
