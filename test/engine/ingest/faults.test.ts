import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { type Home, newHome } from '../../support/home.ts';
import { newHistory, rowsOf, ship, stepsOf, tidy } from './support.ts';

const PROGRAM = packageFile('dist/skill-health.js');

/** About 0.7 MB a session: 40 of them are enough for the reading to go to threads. */
function manySessions(home: Home, count: number) {
  for (let index = 0; index < count; index++) {
    const session = home.session().typed(tidy, `${index}`);
    for (let call = 0; call < 10; call++) session.bash(`cat ${call}`, `${Math.sin(index + call)} `.repeat(3500));
    session
      .delegate('helper', 'Help', (agent) => agent.bash('ls').reply('Ok.'))
      .reply('Sorted.')
      .save();
  }
}

test('kills at any moment and concurrent commands and watchers leave the same rows as one undisturbed run', async () => {
  const { home, workspace: calm, uses } = await newHistory();
  manySessions(home, 60);
  expect(await uses()).toHaveLength(60);

  home.env.SKILL_HEALTH_HOME = `${home.dir}/shaken`;
  // With no audit due, a killed watcher leaves no child behind.
  await home.spawn(process.execPath, [PROGRAM, 'audit'], { env: { CLAUDE_CONFIG_DIR: home.tmp } });
  for (const delay of [40, 90, 140, 200, 260, 330, 420, 550]) {
    const rivals = [home.run('sync'), home.run('sync'), home.run('watch')];
    await sleep(delay);
    for (const { child } of rivals) child.kill('SIGKILL');
    await Promise.all(rivals);
  }
  const watcher = home.run('watch');
  const answers = await Promise.all([1, 2, 3].map(() => home.json('history')));
  expect(watcher.child.exitCode).toBeNull();
  watcher.child.kill('SIGTERM');
  await watcher;
  expect(answers.map((history) => history.length)).toEqual([60, 60, 60]);
  expect(rowsOf(await home.workspace())).toEqual(rowsOf(calm));
});

test('a reader is not locked out while another process holds the write lock', async () => {
  const { home, workspace, uses } = await newHistory();
  home.session().typed(home.skill('plan')).reply('Done.').save();
  await uses();
  await home.ok('usage');
  workspace.store.statement('begin immediate').run();
  expect((await home.json('usage')).active).toMatchObject([{ skill: 'plan', count: 1 }]);
});

test('a full disk is a clear error, and the next run completes the import', async () => {
  const home = newHome();
  home.session().typed(ship).reply('Shipped.').save();
  await home.ok('sync');
  for (let index = 0; index < 30; index++) {
    const noise = Array.from({ length: 5000 }, (_, word) => Math.sin(index * word)).join(' ');
    home.session().typed(tidy).reply(noise).save();
  }
  // A limit on file size makes writes fail as a full disk does, and needs no root.
  const full = await home.spawn('sh', ['-c', 'trap "" XFSZ; ulimit -f 800; exec node "$0" sync', PROGRAM]);
  expect([full.code, full.stderr]).toEqual([2, expect.stringMatching(/Cannot write .*history.db.*\n.*disk has room/)]);
  expect((await home.json('history')).filter(({ captured }: any) => captured)).toHaveLength(31);
});

test('what cannot be read is reported, and the rest is read', async () => {
  const { home, workspace, uses } = await newHistory();
  const { file } = home.session().typed(tidy).reply('Sorted.').save();
  // Links that lead in a circle fail for root too, as permissions would not.
  fs.symlinkSync(`${file}-loop.jsonl`, `${file}-loop.jsonl`);
  fs.symlinkSync(`${file}-folder`, `${file}-folder`);
  fs.symlinkSync(home.paths.transcripts, `${file}-up`);
  const { problems, transcripts } = await catchUp(workspace);
  expect([problems, transcripts]).toEqual([
    [expect.stringContaining('-folder'), expect.stringContaining('-loop.jsonl')],
    1,
  ]);
  expect(await uses()).toEqual(['tidy typed']);
});

test('a transcript larger than the heap, with one endless turn and an endless line, is read', async () => {
  const home = newHome();
  const session = home.session().typed(tidy);
  for (let call = 0; call < 600; call++) session.bash(`cat ${call}`, 'word '.repeat(50_000)).save();
  session.bash('cat all', 'x'.repeat(40_000_000)).reply('Sorted.').typed(ship).reply('Shipped.').save();
  const result = await home.spawn(process.execPath, ['--max-old-space-size=96', PROGRAM, 'history', '--json']);
  expect(result.stderr).toContain('Skipped 1 unreadable line');
  const [, first] = JSON.parse(result.stdout);
  expect(stepsOf((await home.json('show', first.id)).execution)).toHaveLength(602);
});

test('no record, however mangled, stops a read or harms the invocations around it', async () => {
  const { home, workspace, uses, executions } = await newHistory();
  const source = home
    .session()
    .listing({ tidy: 'Sorts.' })
    .typed(tidy, 'now')
    .called(tidy)
    .bash('ls')
    .interrupt()
    .prompt('/tidy');
  source.record({ type: 'progress', data: { agentId: 'a', message: { type: 'user', message: { content: 'Go' } } } });
  source
    .record({ type: 'system', subtype: 'local_command', content: '<local-command-stderr>no</local-command-stderr>' })
    .save();
  const records = home
    .read(source.file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  fs.rmSync(source.file);

  const replaceAt = (value: any, way: number[], junk: unknown): unknown => {
    const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
    if (way.length === 0 || keys.length === 0) return junk;
    const key = keys[way[0]! % keys.length]!;
    return Object.assign(structuredClone(value), { [key]: replaceAt(value[key], way.slice(1), junk) });
  };
  const change = fc.tuple(fc.array(fc.nat(30), { minLength: 1, maxLength: 5 }), fc.jsonValue({ maxDepth: 2 }));
  const changes = fc.sample(fc.array(change, { minLength: records.length, maxLength: records.length }), {
    seed: 5,
    numRuns: 300,
  });
  for (const [index, set] of changes.entries()) {
    const lines = set.map(([way, junk], at) =>
      JSON.stringify(replaceAt({ ...records[at], uuid: `${index}-${at}` }, way, junk)),
    );
    fs.appendFileSync(home.session().typed(ship).reply('Shipped.').save().file, `${lines.join('\n')}\n`);
  }
  const deep = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"X","input":${'['.repeat(1e5)}${']'.repeat(1e5)}}]}}`;
  fs.appendFileSync(home.session().typed(ship).save().file, `${deep}\n`);

  expect((await catchUp(workspace)).problems).toEqual([]);
  expect((await uses()).filter((use) => use === 'ship typed')).toHaveLength(301);
  expect((await executions(3)).filter((run) => run?.request === '/ship')).not.toHaveLength(0);
});
