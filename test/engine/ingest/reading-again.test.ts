import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import { describeSourceFile } from '../../../src/agents/source-files.ts';
import { decompressJson } from '../../../src/engine/store/compress-json.ts';
import { eraseExecution } from '../../../src/engine/store/erase.ts';
import { eraseProject } from '../../../src/engine/store/erase-project.ts';
import { writeMeta } from '../../../src/engine/store/meta.ts';
import { flagSourcesOfOlderReader } from '../../../src/engine/store/sources.ts';
import type { Store } from '../../../src/engine/store/store.ts';
import { newHistory, ship, stepsOf, tidy } from './support.ts';

const compact = (session: TranscriptWriter) => session.record({ type: 'system', subtype: 'compact_boundary' });
const timer = (session: TranscriptWriter) => session.user('Check the queue', { isMeta: true, turnOrigin: 'scheduled' });
const storedText = (store: Store): string =>
  JSON.stringify(
    store
      .statement<Buffer>('select content from turns')
      .pluck()
      .all()
      .map((blob) => decompressJson(blob)),
  );

/** A history as the first reader left it, which knew nothing of compactions and timers, and the file as it really is. */
async function readByFirstReader(write: (session: TranscriptWriter) => TranscriptWriter) {
  const history = await newHistory();
  const { store } = history.workspace;
  const { file } = write(history.home.session()).save();
  const text = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, text.replaceAll('compact_boundary', 'unknown').replaceAll('turnOrigin', 'unknown'));
  const known = await history.invocations();
  fs.writeFileSync(file, text);
  store.statement('update sources set mark = ?').run(describeSourceFile(file, fs.statSync(file)).mark);
  store.statement('update turns set reader = 1').run();
  writeMeta(store, 'reader', null);
  return { ...history, store, file, text, ids: known.map(({ id }) => id) };
}

test('an old run gains the evidence that was left out, under the same id', async () => {
  const { executions, ids } = await readByFirstReader((session) => compact(session.typed(tidy)).reply('Sorted.'));
  expect(await executions()).toMatchObject([{ id: ids[0], steps: [{ event: 'compaction' }, { text: 'Sorted.' }] }]);
});

test('reading goes on after a stop that came before any file was read', async () => {
  const { executions, store } = await readByFirstReader((session) => compact(session.typed(tidy)).reply('Sorted.'));
  flagSourcesOfOlderReader(store);
  expect((await executions())[0]!.steps).toHaveLength(2);
});

test('a turn that held the work of a timer is split, and each run keeps its own part', async () => {
  const { executions } = await readByFirstReader((session) =>
    timer(session.typed(tidy).reply('Sorted.')).called(ship).reply('Shipped.'),
  );
  expect((await executions()).map(stepsOf)).toEqual([['Sorted.'], ['Shipped.']]);
});

test('a file that has been shortened since does not shorten the run', async () => {
  const { executions, file, text } = await readByFirstReader((session) =>
    session.typed(tidy).bash('sort').reply('Sorted.'),
  );
  fs.writeFileSync(file, text.split('\n').slice(0, 3).join('\n'));
  expect((await executions()).map(stepsOf)).toEqual([['sort', 'Sorted.']]);
});

test('a forgotten run does not come back, even in a turn that had no id of its own', async () => {
  const { invocations, store, ids } = await readByFirstReader((session) =>
    timer(session.typed(tidy).reply('Sorted.')).called(ship).reply('Shipped.'),
  );
  eraseExecution(store, ids[0]!, Date.now());
  expect([(await invocations()).map(({ captured }) => captured), storedText(store)]).toEqual([[false, false], '[]']);
});

test('a later run does not quote an exchange of a forgotten project', async () => {
  const { home, executions, workspace } = await newHistory();
  const at = Date.now() - 60_000;
  const session = home.session({ at }).prompt('A private matter').reply('Noted.').save();
  eraseProject(workspace.store, home.project, at + 1000);
  session.pause(5000).typed(tidy).reply('Sorted.').save();
  expect([(await executions()).length, storedText(workspace.store).includes('private')]).toEqual([1, false]);
});
