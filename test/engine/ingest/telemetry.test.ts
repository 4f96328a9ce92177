import fs from 'node:fs';
import { expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { readTelemetryFile } from '../../../src/engine/ingest/telemetry/count-file.ts';
import { measureHookSilence } from '../../../src/engine/store/hook-lines.ts';
import { daysAgo } from '../../support/home.ts';
import { newHistory, ship, tidy } from './support.ts';

const line = (skill: string, fields = {}) =>
  JSON.stringify({ ts: '2026-03-22T09:00:00Z', event: 'skill-invoke', skill, ...fields });

test('a hook line counts at once, twice logged is once, and the transcript then takes its place', async () => {
  const { home, log, invocations } = await newHistory();
  const session = home.session().typed(tidy).called(ship).reply('Done.');
  const typed = { skill: 'tidy', session_id: session.id, prompt_id: session.promptId };
  const called = { skill: 'ship', source: 'tool', session_id: session.id, tool_use_id: session.lastToolId };
  log(typed, typed, called, called);
  expect((await invocations()).map(({ captured }) => captured)).toEqual([false, false]);
  session.save();
  expect((await invocations()).map(({ captured }) => captured)).toEqual([true, true]);
});

test('a hook line stops counting when the transcript shows that the skill failed to load', async () => {
  const { home, log, uses } = await newHistory();
  const session = home.session().user('<command-name>/tidy</command-name>');
  log({ skill: 'tidy', session_id: session.id, prompt_id: session.promptId });
  expect(await uses()).toEqual(['tidy typed']);
  session
    .record({
      type: 'system',
      subtype: 'local_command',
      content: '<local-command-stderr>failed</local-command-stderr>',
    })
    .save();
  expect(await uses()).toEqual([]);
});

test('the old hooks, left installed, double nothing and lose nothing', async () => {
  const { home, log, uses } = await newHistory();
  const at = daysAgo(1);
  const session = home.session({ at }).typed(tidy).reply('Done.').save();
  log({ skill: 'tidy', ts: new Date(at + 1000), session_id: session.id });
  log({ skill: 'tidy', ts: new Date(at + 2000), session_id: 'another-session' });
  log(
    { skill: 'ship', source: 'tool', session_id: 'unknown' },
    { skill: 'ship', source: 'tool', session_id: 's', tool_use_id: 't' },
  );
  expect(await uses()).toEqual(['tidy typed', 'tidy typed', 'ship model']);
  expect(readTelemetryFile(home.paths.telemetry).tallies.map(({ count }) => count)).toEqual([1, 2]);
});

test('uses that the hooks did not log are told from those that they did', async () => {
  const { home, log, uses, workspace } = await newHistory();
  const logged = home
    .session({ at: daysAgo(3) })
    .typed(tidy)
    .save();
  log({ skill: 'tidy', ts: new Date(daysAgo(3)), prompt_id: logged.promptId });
  await uses();
  expect(measureHookSilence(workspace.store).missed).toBe(0);
  home.session().typed(tidy).save();
  expect((await home.ok('sync')).stdout).toMatch(/hooks have seen nothing since .* 1 use after/s);
});

test('a typed skill that takes long to load, after its hook has fired, is no missed use', async () => {
  const { home, log, uses, workspace } = await newHistory();
  const at = daysAgo(1);
  const { promptId } = home.session({ at }).typed(tidy).save();
  log({ skill: 'tidy', ts: new Date(at - 20_000), prompt_id: promptId });
  expect(await uses()).toEqual(['tidy typed']);
  expect(measureHookSilence(workspace.store).missed).toBe(0);
});

test('hooks that miss a use after they were installed are warned of, and a use from before is no alarm', async () => {
  const { home } = await newHistory();
  home
    .session({ at: daysAgo(3) })
    .typed(tidy)
    .save();
  await home.ok('install');
  expect((await home.ok('usage')).stderr).toBe('');
  home
    .session({ at: Date.now() + 1000 })
    .typed(tidy)
    .save();
  for (const command of ['usage', 'sync']) {
    const { stdout, stderr } = await home.ok(command);
    expect(stderr).toMatch(/hooks missed the last 1 use.*doctor/);
    expect(stdout).not.toContain('as expected');
  }
  expect((await home.ok('usage', '--quiet')).stderr).toBe('');
});

test('junk is counted and reported once, and other events are not junk', async () => {
  const { home, workspace, uses } = await newHistory();
  const junk = [
    'null',
    '[1]',
    'words',
    line('', {}),
    line('tidy', { ts: '01/02/2026' }),
    '{"event":"session-start"}',
    '',
  ];
  const file = home.write(home.paths.telemetry, `${[...junk, line('tidy')].join('\n')}\n`);
  expect([...(await catchUp(workspace)).unreadable]).toEqual([[file, 5]]);
  expect((await catchUp(workspace)).unreadable.size).toBe(0);
  expect(await uses()).toEqual(['tidy typed']);
});

test('half a line waits for its other half, even in mid-character', async () => {
  const { home, uses } = await newHistory();
  const bytes = Buffer.from(`${line('résumé')}\n`);
  const cut = bytes.indexOf('é') + 1;
  home.write(home.paths.telemetry, bytes.subarray(0, cut));
  expect(await uses()).toEqual([]);
  fs.appendFileSync(home.paths.telemetry, bytes.subarray(cut));
  expect(await uses()).toEqual(['résumé typed']);
});

test('a rotated, shortened or rewritten file loses and doubles nothing', async () => {
  const { home, uses } = await newHistory();
  const file = home.write(home.paths.telemetry, `${line('a')}\n${line('b')}\n`);
  await uses();
  fs.appendFileSync(file, `${line('c')}\n`);
  fs.renameSync(file, `${file}.1`);
  home.write(file, `${line('d')}\n${line('e')}\n`);
  await uses();
  home.write(file, `${line('e')}\n`);
  await uses();
  home.write(file, `${line('f')}\n${line('e')}\n${line('g')}\n`);
  expect((await uses()).sort().join()).toBe([...'abcdefg'].map((name) => `${name} typed`).join());
});

const clean = `${line('café')}\n${line('上海')}\n`;
test.each([
  ['a byte order mark and CRLF', Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
  [
    'UTF-16 that our hook appended to',
    Buffer.concat([Buffer.from(`\ufeff${line('café')}\n`, 'utf16le'), Buffer.from(`\n${line('上海')}\n`)]),
  ],
  ['no last newline', clean.trim()],
  ['keys in capitals', clean.replace(/"(ts|event|skill)"/g, (key) => key.toUpperCase())],
  ['decomposed accents', clean.normalize('NFD')],
  ['seconds since 1970', clean.replaceAll('"2026-03-22T09:00:00Z"', '1774170000')],
  ['a time zone', clean.replaceAll('T09:00:00Z', ' 10:00:00+01:00')],
  ['a month in words', clean.replaceAll('2026-03-22T09:00:00Z', 'Sun, 22 Mar 2026 09:00:00 GMT')],
])('telemetry with %s reads like the clean file', async (_, bytes) => {
  const { home, invocations } = await newHistory();
  home.write(home.paths.telemetry, bytes);
  const found = (await invocations()).map(({ skill, at }) => `${skill} ${new Date(at).toISOString()}`);
  expect(found.sort()).toEqual(['café 2026-03-22T09:00:00.000Z', '上海 2026-03-22T09:00:00.000Z']);
});
