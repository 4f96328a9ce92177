import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { digest } from '../../../src/core/base/digest.ts';
import { parseSuite } from '../../../src/engine/catalog/suite-file.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { compressJson } from '../../../src/engine/store/compress-json.ts';
import { FORMAT_1 } from '../../../src/engine/store/schema/format-1.ts';
import { listUnreadableSources } from '../../../src/engine/store/sources.ts';
import { openSqlite } from '../../../src/engine/store/sqlite.ts';
import { saveTasksForSkill } from '../../../src/features/battle/saved-tasks.ts';
import { editTaskFile } from '../../../src/features/battle/task-file.ts';
import { forget } from '../../../src/features/history/forget.ts';
import { newHistory, ship, tidy } from '../../engine/ingest/support.ts';
import { findMarker, plant } from '../../engine/store/stored-text/support.ts';
import { daysAgo } from '../../support/home.ts';

const REQUEST = 'sort the "Falcon" bids by price & date';

/** Two runs in one session, ten days ago. The second is the one to forget. */
async function newTwoRuns() {
  const history = await newHistory();
  const { home, workspace } = history;
  const session = home
    .session({ at: daysAgo(10) })
    .typed(ship)
    .reply('The parcel has left.');
  session.typed(tidy, REQUEST).bash('cat offers/falcon.csv').reply('All offers are in order.').save();
  const [other = '', id = ''] = (await history.invocations()).map((run) => run.id);
  return {
    ...history,
    ...{ id, short: id.slice(0, 8), other: other.slice(0, 8) },
    write: (name: string, text: string) => home.write(`${home.paths.state}/${name}`, text),
    forgetRun: () => forget(workspace, { kind: 'execution', id }),
    forgetProject: () => forget(workspace, { kind: 'project', folder: home.project, always: false }),
  };
}

test.each([
  ['only names it', (id: string) => `Sampled: ${id}`, false],
  ['quotes the run before it', (_id: string, other: string) => `${other}: The parcel has left.`, false],
  ['quotes its command', (id: string) => `${id}: \`cat offers/falcon.csv\``, true],
  ['quotes a part of its reply', (id: string) => `${id}: …offers are\nin…`, true],
  ['quotes its request in a page, with no id', () => 'sort the &quot;Falcon&quot; bids by price &amp; date', true],
  ['quotes its request in JSON, with no id', () => JSON.stringify([REQUEST]), true],
])('forgetting a run, and a report that %s', async (_what, text, isDeleted) => {
  const { short, other, write, forgetRun } = await newTwoRuns();
  const report = write('audits/a.md', text(short, other));
  expect(forgetRun().reports).toEqual(isDeleted ? [report] : []);
});

test('a report that names a project from the home folder goes with it', async () => {
  const { home, write, forgetProject } = await newTwoRuns();
  const report = write('audits/a.md', `In ${home.project.replace(home.paths.home, '~')}.`);
  expect(forgetProject().reports).toEqual([report]);
});

test('a forget that died among the reports finishes when it is run again', async () => {
  const { short, write, forgetProject } = await newTwoRuns();
  const reports = [
    write('audits/a.json', short),
    write('audits/a.md', 'Its other format'),
    write('audits/b.md', short),
  ];
  const remove = fs.rmSync;
  const dying = vi
    .spyOn(fs, 'rmSync')
    .mockImplementationOnce(remove)
    .mockImplementationOnce(() => {
      throw new Error('Died');
    });
  expect(forgetProject).toThrow('Died');
  dying.mockRestore();
  forgetProject();
  expect(reports.filter((file) => fs.existsSync(file))).toEqual([]);
});

async function newDrafts(confirmed: boolean) {
  const runs = await newTwoRuns();
  const file = `${runs.home.paths.state}/battles/tasks/a/tidy.yaml`;
  const drafted = { id: `run-${runs.short}`, prompt: REQUEST, confirmed, notes: ['You said next: PRIVATE'] };
  editTaskFile(file, { heading: ['Tasks'], put: [drafted, { id: 'mine', prompt: 'Sort these' }] });
  const expire = () =>
    catchUp({ ...runs.workspace, config: { ...runs.workspace.config, retention: { executionDays: 5 } } });
  const read = () => [
    parse(runs.home.read(file)).tasks.map(({ id }: { id: string }) => id),
    runs.home.read(file).includes('PRIVATE'),
  ];
  return { ...runs, file, expire, read };
}

test("forgetting a run drops its task, even a confirmed one, and keeps the file's others", async () => {
  const { forgetRun, read } = await newDrafts(true);
  forgetRun();
  expect(read()).toEqual([['mine'], false]);
});

test.each([false, true])(
  'retention drops the notes of a drafted task, and keeps it if confirmed is %s',
  async (confirmed) => {
    const { short, expire, read } = await newDrafts(confirmed);
    await expire();
    expect(read()).toEqual([confirmed ? [`run-${short}`, 'mine'] : ['mine'], false]);
  },
);

test('a file of tasks with a mistake in it is reported, and left as it is', async () => {
  const { home, file, forgetRun } = await newDrafts(false);
  const broken = `${home.read(file)}\n  - [`;
  home.write(file, broken);
  expect([forgetRun().problems, home.read(file)]).toEqual([
    [expect.stringContaining('tidy.yaml may still hold')],
    broken,
  ]);
});

test('forgetting a run erases the battle and the trials that replayed it, and no others', async () => {
  const { workspace, short, forgetRun } = await newTwoRuns();
  const { store } = workspace;
  for (const [id, task, request] of [
    ['replay', `run-${short}`, REQUEST],
    ['other', 'mine', 'Sort these'],
  ]) {
    plant(store, 'battles', { id, content: compressJson({ tasks: [{ id: task }] }) });
    plant(store, 'trials', { id, trial: compressJson({ execution: { request } }) });
  }
  forgetRun();
  expect(store.statement('select id from battles union all select id from trials').pluck().all()).toEqual([
    'other',
    'other',
  ]);
});

test('a backup in format 1 loses the project, and stays in format 1', async () => {
  const { home, workspace, forgetProject } = await newTwoRuns();
  const backup = openSqlite(`${home.paths.database}.format-1.bak`, {});
  backup.exec(FORMAT_1).prepare('attach ? as live').run(workspace.store.file);
  backup.exec(
    `insert into turns select id, previous, project, at, weight, precedence, content from live.turns; detach live`,
  );
  const tables = () => backup.prepare('select sql from sqlite_schema').pluck().all();
  const before = [tables(), findMarker(home, 'Falcon').includes('backup turns.content')];
  expect(forgetProject().problems).toEqual([]);
  expect([before, findMarker(home, 'Falcon')]).toEqual([[tables(), true], []]);
  backup.close();
});

test("a project takes along its repository's name for the team, and errors that name it", async () => {
  const { home, workspace, forgetProject } = await newTwoRuns();
  plant(workspace.store, 'team_places', { folder: digest(home.project), place: 'PRIVATE' });
  plant(workspace.store, 'audits', { error: `Cannot read ${home.project}: PRIVATE` });
  forgetProject();
  expect(findMarker(home, 'PRIVATE')).toEqual([]);
});

test("a forgotten project's transcripts are not read by every command, and a namesake's keep their paths", async () => {
  const { home, workspace, forgetProject } = await newTwoRuns();
  const cwd = `${home.project}-two`;
  const { id } = home.session({ cwd }).typed(ship).save();
  const file = `${home.paths.transcripts}/${cwd.replace(/[^a-z\d]/gi, '-')}/${id}.jsonl`;
  fs.appendFileSync(file, 'not JSON\n');
  await catchUp(workspace);
  forgetProject();
  await catchUp(workspace);
  expect([(await catchUp(workspace)).changedFiles, listUnreadableSources(workspace.store)]).toEqual([
    0,
    [{ path: file, lines: 1 }],
  ]);
});

test("a project's runs that are dated in the future stay forgotten", async () => {
  const { home, uses, forgetProject } = await newTwoRuns();
  home
    .session({ at: daysAgo(-365) })
    .typed(ship)
    .reply('Shipped.')
    .save();
  await uses();
  forgetProject();
  expect([await uses(), findMarker(home, home.project)]).toEqual([[], []]);
});

test("a project takes along the tasks that were saved for it, and leaves another project's", async () => {
  const { home, forgetProject } = await newTwoRuns();
  const { tasks } = parseSuite('tasks.yaml', 'tasks: [{ id: mine, prompt: Sort these, confirmed: true }]');
  const files = [home.project, `${home.project}-two`].map((project) =>
    saveTasksForSkill(home.paths, { name: 'tidy', folder: null }, project, { assertions: [], tasks, suiteFile: null }),
  );
  forgetProject();
  expect(files.map((file) => fs.existsSync(file!))).toEqual([false, true]);
});
