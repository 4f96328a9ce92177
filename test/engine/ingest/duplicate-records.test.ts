import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { RESUMABLE_BYTES } from '../../../src/engine/ingest/read-transcript.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { newHistory, rowsOf, ship, stepsOf, tidy } from './support.ts';

/** What `--fork-session` writes: the same records under a new session and prompt id, in a file opened later. */
function forkOf(file: string, id: string) {
  const opened = `${JSON.stringify({ type: 'queue-operation', timestamp: new Date(4e12) })}\n`;
  const copied = fs.readFileSync(file, 'utf8').replace(/"(sessionId|promptId)":"[^"]+"/g, `"$1":"${id}"`);
  return { file: path.join(path.dirname(file), `${id}.jsonl`), text: opened + copied };
}

test.each([10, RESUMABLE_BYTES])('records appended again after %i bytes count once and add no steps', async (size) => {
  const { home, executions } = await newHistory();
  const session = home.session().typed(tidy).bash('sort', 'x'.repeat(size)).reply('Sorted.').save();
  await executions();
  const again = fs.readFileSync(session.file, 'utf8').replaceAll('shop', 'elsewhere').split('\n').slice(2).join('\n');
  fs.appendFileSync(session.file, again);
  expect((await executions()).map(stepsOf)).toEqual([['sort', 'Sorted.']]);
});

test('a forked session read before its original counts once, and the original keeps the credit', async () => {
  const { home, log, invocations } = await newHistory();
  const original = home.session().typed(tidy).reply('Sorted.').save();
  const fork = forkOf(original.file, '00000000-fork');
  fs.renameSync(original.file, `${original.file}.later`);
  home.write(fork.file, fork.text);
  await invocations();
  fs.renameSync(`${original.file}.later`, original.file);
  log({ skill: 'tidy', session_id: original.id, prompt_id: original.promptId });
  expect(await invocations()).toMatchObject([{ session: original.id, captured: true }]);
});

test('a transcript that is shortened or replaced keeps what was stored', async () => {
  const { home, executions } = await newHistory();
  const { file } = home.session().typed(tidy).bash('sort').reply('Sorted.').save();
  await executions();
  home.write(file, `${home.read(file).split('\n').slice(0, 2).join('\n')}\n`);
  await executions();
  fs.renameSync(
    home
      .session({ at: Date.now() - 3_600_000 })
      .typed(ship)
      .bash('push')
      .bash('tag')
      .reply('Shipped.')
      .save().file,
    file,
  );
  expect((await executions()).map(stepsOf)).toEqual([
    ['sort', 'Sorted.'],
    ['push', 'tag', 'Shipped.'],
  ]);
});

test('one more turn reads that turn alone', async () => {
  const { home, workspace } = await newHistory();
  const session = home.session().typed(tidy).bash('cat big', 'x'.repeat(RESUMABLE_BYTES)).reply('Sorted.').save();
  await catchUp(workspace);
  const before = fs.statSync(session.file).size;
  // Were any earlier line read again, this one would be counted as unreadable.
  const fd = fs.openSync(session.file, 'r+');
  fs.writeSync(fd, '\n', 50_000);
  fs.closeSync(fd);
  session.typed(ship).reply('Shipped.').save();
  let read = 0;
  const { unreadable } = await catchUp(workspace, { onProgress: (done) => (read = done) });
  expect([read, unreadable.size]).toEqual([fs.statSync(session.file).size - before, 0]);
});

const ACTS = [
  'prompt',
  'typed',
  'called',
  'bash',
  'reply',
  'interrupt',
  'agent',
  'fork',
  'unknown',
  'refused',
  'listing',
  'report',
  'timer',
] as const;

/** Makes up a session with its sub-agents, a fork of it and its hook lines, and gives each file's bytes. */
function madeUpFiles(home: Sandbox, acts: readonly (typeof ACTS)[number][]) {
  const session = home.session();
  const lines: object[] = [];
  const log = (line: object) => lines.push({ ts: new Date(), event: 'skill-invoke', session_id: session.id, ...line });
  for (const [index, act] of acts.entries()) {
    const perform = {
      prompt: () => session.prompt(`Prompt ${index} é`),
      typed: () => log({ skill: 'tidy', prompt_id: session.typed(tidy, `${index}`).promptId }),
      called: () => log({ skill: 'ship', source: 'tool', tool_use_id: session.called(ship).lastToolId }),
      bash: () => session.bash(`step ${index}`),
      reply: () => session.reply(`Reply ${index}`),
      interrupt: () => session.interrupt(),
      agent: () =>
        session.delegate('helper', 'Help', (agent) => (index % 2 ? agent.called(tidy) : agent).bash('ls').reply('Ok.')),
      fork: () => {
        session.prompt('/ship').subAgent(`fork-${index}`).user(ship.body, { isMeta: true }).reply('Shipped.').save();
        session.record({
          type: 'system',
          subtype: 'local_command',
          content: '<local-command-stdout></local-command-stdout>',
        });
      },
      unknown: () => session.prompt('/unknown').reply('No such skill.'),
      refused: () => session.tool('Skill', { skill: 'nope' }, 'Unknown skill: nope', { failed: true }),
      report: () => session.user(`<task-notification><task-id>task-${index}</task-id></task-notification>`),
      timer: () => session.user('Check the queue', { isMeta: true, turnOrigin: 'scheduled' }),
      listing: () => session.listing({ tidy: 'Sorts.', ship: null }),
    };
    perform[act]();
  }
  const fork = forkOf(session.save().file, '00000000-fork');
  home.write(fork.file, fork.text);
  home.write(home.paths.telemetry, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const files = fs
    .readdirSync(home.claude, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.jsonl'));
  return files
    .sort()
    .map((file) => ({ file: path.join(home.claude, file), bytes: fs.readFileSync(path.join(home.claude, file)) }));
}

test('any splitting, order and repetition of the same bytes gives the same rows', async () => {
  const acts = fc.array(fc.constantFrom(...ACTS), { minLength: 1, maxLength: 25, size: 'max' });
  const writes = fc.array(fc.record({ file: fc.nat(), percent: fc.nat(100), again: fc.boolean() }), {
    maxLength: 14,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(acts, writes, fc.boolean(), async (script, order, large) => {
      // Only a large file is read on from where the last read stopped.
      const lead = Buffer.from(large ? `${' '.repeat(RESUMABLE_BYTES)}\n` : '');
      const home = new Sandbox();
      try {
        const files = madeUpFiles(home, script);
        const put = (file: string, bytes: Buffer) => home.write(file, Buffer.concat([lead, bytes]));
        const atOnce = await home.workspace();
        await catchUp(atOnce);

        home.env.SKILL_HEALTH_HOME = path.join(home.dir, 'piecemeal');
        const piecemeal = await home.workspace();
        for (const { file } of files) fs.rmSync(file);
        for (const write of order) {
          const { file, bytes } = files[write.file % files.length]!;
          // Without `again` a file only grows or shrinks. With it, it goes away and is read from its start.
          if (write.again) fs.rmSync(file, { force: true });
          if (write.again) await catchUp(piecemeal);
          put(file, bytes.subarray(0, Math.round((bytes.length * write.percent) / 100)));
          await catchUp(piecemeal);
        }
        for (const { file, bytes } of files) put(file, bytes);
        await catchUp(piecemeal);
        expect(rowsOf(piecemeal)).toEqual(rowsOf(atOnce));
      } finally {
        home.remove();
      }
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 7), numRuns: Number(process.env.FUZZ_RUNS ?? 60) },
  );
});
