// The commands that build on stored runs, used on Codex's.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decompressJson } from '../../../src/engine/store/compress-json.ts';
import { edit } from '../../features/fix/support.ts';
import { daysAgo } from '../../support/home.ts';
import { newCodexHistory, Rollout } from './support.ts';

async function newLibrary() {
  const history = await newCodexHistory();
  const { home, ship, workspace } = history;
  const { store } = workspace;
  return {
    ...history,
    start: (at: number) => new Rollout(home, at).offer(ship).prompt('$ship').typed(ship),
    /** Makes the model a command that gives this reply, and returns a reader of what it was asked. */
    answer(reply: object) {
      const [calls, file] = [home.write('calls', ''), home.write('reply', reply)];
      home.write(home.paths.config, { judge: { command: `cat >> '${calls}'; cat '${file}'` } });
      return () => home.read(calls);
    },
    storedText() {
      const tables = store.statement<string>(`select name from sqlite_schema where type = 'table'`).pluck().all();
      const cells = tables.flatMap((table) => store.statement<unknown[]>(`select * from ${table}`).raw().all().flat());
      return JSON.stringify(cells.map((cell) => (Buffer.isBuffer(cell) ? decompressJson(cell) : cell)));
    },
  };
}

test("the judge is shown a run's commands, patches and reply, and its grade counts", async () => {
  const { home, ship, start, answer } = await newLibrary();
  home.write(`${ship.folder}/assertions.yaml`, { assertions: [{ id: 'ships', text: 'Ships the release' }] });
  start(daysAgo(2)).shell('shipit --now', 'Sent v7').patch('*** Add File: notes.md\n+Seventh').reply('All out.').save();
  const asked = answer({ grades: [{ id: 'ships', critique: 'It did.', quote: 'Sent v7', outcome: 'met' }] });
  const { assertions } = await home.json('assess', 'ship', '--min-sample', '1', '--no-second-look');
  expect(assertions).toMatchObject([{ verdict: 'pass', met: 1 }]);
  expect(asked()).toMatch(/shipit --now.*Sent v7.*notes\.md.*Seventh.*All out\./s);
});

test("a second look reads the skill's text and the user's next words, and names the line", async () => {
  const { home, ship, start, answer } = await newLibrary();
  start(daysAgo(2)).shell('shipit --now').reply().prompt('Freitags liefern wir nie aus').reply().save();
  const finding = {
    ...{ kind: 'corrected', summary: 'It ships on any day.', quote: 'Freitags liefern wir nie aus' },
    ...{ fault: 'text', skillLine: 'Run `shipit --now`.', advice: 'Check the day first.' },
  };
  const asked = answer({ secondLook: { claims: [], critique: 'Too eager.', findings: [finding], trouble: true } });
  const { problems } = await home.json('assess', 'ship', '--second-look');
  expect(problems).toMatchObject([{ kind: 'corrected', judged: true, file: ship.file, line: 6 }]);
  for (const text of [finding.skillLine, finding.quote]) expect(asked()).toContain(text);
});

test('fix edits the line that failed, and later runs show that the problem is gone', async () => {
  const { home, ship, start, answer } = await newLibrary();
  for (const day of [3, 2])
    start(daysAgo(day)).shell('shipit --now', 'error: unknown option --now', 2).reply('It failed.').save();
  const [{ id }] = (await home.json('assess', 'ship')).problems;
  const asked = answer({ fixes: [{ problems: [id], reason: 'No such flag.', edits: [edit('--now', '--today')] }] });
  await home.ok('fix', 'ship', '--apply', '--yes');
  expect(asked()).toContain('unknown option --now');
  expect(home.read(ship.file)).toContain('Run `shipit --today`.');
  for (const run of [1, 2, 3, 4, 5])
    start(Date.now() + run)
      .shell('shipit --today')
      .reply()
      .save();
  expect((await home.json('assess', 'ship')).problems).toMatchObject([{ id, status: 'gone' }]);
});

describe('a run still counts, but its text is gone for good, after', () => {
  test.each(['retention', 'forget'])('%s', async (way) => {
    const { home, ship, start, invocations, storedText } = await newLibrary();
    const old = new Rollout(home, daysAgo(9)).offer(ship).prompt('$ship PRIVATE').typed(ship);
    const child = new Rollout(home, daysAgo(9), {
      source: { subagent: { thread_spawn: { parent_thread_id: old.id } } },
    });
    child.prompt('PRIVATE').shell('ls', 'PRIVATE').reply('PRIVATE').save();
    old.call('spawn_agent', { message: 'PRIVATE' }, JSON.stringify({ agent_id: child.id }));
    const file = old.shell('ls', 'PRIVATE').reply('PRIVATE').prompt('PRIVATE too').reply('PRIVATE').save();
    start(daysAgo(1)).reply().save();
    const [first] = await invocations();
    expect(storedText()).toContain('PRIVATE');

    if (way === 'forget') await home.ok('forget', first!.id, '--yes');
    else home.write(home.paths.config, { retention: { executionDays: 5 } });
    await home.ok('sync');
    expect(storedText()).not.toContain('PRIVATE');

    // Archiving a session moves its file, and a fork repeats its records.
    fs.rmSync(file);
    old.save('archived_sessions');
    new Rollout(home, daysAgo(0.5), { forked_from_id: old.id }).copy(old).save();
    expect(await home.json('history')).toMatchObject([{ captured: true }, { captured: false }]);
    expect(storedText()).not.toContain('PRIVATE');
  });
});

describe('assess --agent', () => {
  /** `ship` works in Claude Code, and fails in Codex. */
  async function sharedSkill() {
    const library = await newLibrary();
    const { home, ship, start } = library;
    const folder = `${home.claude}/skills/ship`;
    fs.mkdirSync(`${home.claude}/skills`);
    fs.symlinkSync(ship.folder, folder);
    home.write(`${folder}/assertions.yaml`, { assertions: [{ id: 'out', text: 'Ships', check: { says: 'Shipped' } }] });
    for (const day of [2, 3, 4]) {
      start(daysAgo(day)).shell('shipit --now', 'zsh:1: command not found: shipit', 127).reply('It failed.').save();
      home
        .session({ at: daysAgo(day) })
        .typed({ ...ship, folder })
        .reply('Shipped.')
        .save();
    }
    return library;
  }

  test.each([
    ['claude', { sampled: 3, passRate: 100, trouble: { runs: 0, of: 3 }, problems: [] }],
    ['codex', { sampled: 3, passRate: 0, trouble: { runs: 3, of: 3 }, problems: [{ status: 'open' }] }],
  ])("%s gives that agent's problems and grades", async (agent, expected) => {
    const { home } = await sharedSkill();
    expect(await home.json('assess', 'ship', '--agent', agent)).toMatchObject({ agent, ...expected });
    expect((await home.json('assess', '--agent', agent)).skills).toMatchObject([{ trouble: expected.trouble }]);
  });

  test('stores no assessment, writes no log, and says so', async () => {
    const { home, workspace } = await sharedSkill();
    const count = () => workspace.store.statement('select count(*) from assessments').pluck().get();
    expect((await home.ok('assess', 'ship', '--agent', 'codex')).stdout).toMatch(/Only its runs in Codex.*not stored/);
    expect(count()).toBe(0);
    expect(await home.json('assess', 'ship')).toMatchObject({ sampled: 5, watched: 6, log: expect.any(String) });
    expect(await home.json('assess', 'ship', '--agent', 'codex')).toMatchObject({ trend: [], logged: [], log: null });
    expect(count()).toBe(1);
  });
});
