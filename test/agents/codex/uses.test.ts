import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { RESUMABLE_BYTES } from '../../../src/engine/ingest/read-transcript.ts';
import { rowsOf } from '../../engine/ingest/support.ts';
import { daysAgo } from '../../support/home.ts';
import { newCodexHistory, Rollout } from './support.ts';

/** FILE and FOLDER stand for those of the skill `tidy`. */
const fillIn = (text: string, { file, folder }: { file: string; folder: string }) =>
  text.replaceAll('FILE', file).replaceAll('FOLDER', folder);

describe('a command on a listed SKILL.md', () => {
  const usesAfter = async (command: string, output = 'text', code = 0) => {
    const { rollout, tidy, uses } = await newCodexHistory();
    rollout.prompt('Go').shell(fillIn(command, tidy), fillIn(output, tidy), code).reply().save();
    return uses();
  };

  test.each([
    'cat "FILE"',
    'pwd && sed -n \'1,80p\' "FILE" && git status',
    'nl -ba "FILE" | sed -n 1,50p',
    'cd "FOLDER" && head -n 200 SKILL.md',
    'cat ../.agents/skills/tidy/SKILL.md 2>/dev/null',
    'cat ~/.agents/skills/tidy/SKILL.md',
    'cat "$HOME/.agents/skills/tidy/SKILL.md"',
    'for f in "FILE" other.md; do cat "$f"; done',
    'S="FOLDER"; cat "$S/SKILL.md"',
    'Get-Content -Raw "FILE"',
  ])('is a use: %s', async (command) => expect(await usesAfter(command)).toEqual(['tidy model']));

  test.each([
    'rg -n name "FILE"',
    'cat "FILE" | grep name',
    'wc -l "FILE"',
    'git diff -- "FILE"',
    'sed -i s/a/b/ "FILE"',
    'cat "FILE" > copy.md',
    'cat > "FILE" <<END\ntext\nEND',
    'cat > notes.md <<END\ncat "FILE"\nEND',
    'cat skills/tidy/SKILL.md',
  ])('is no use: %s', async (command) => expect(await usesAfter(command)).toEqual([]));

  test('is no use when it fails', async () => expect(await usesAfter('cat "FILE"', 'Killed', 137)).toEqual([]));

  test('is no use when it fails and the next command succeeds', async () =>
    expect(await usesAfter('cat "FILE"; pwd', 'cat: FILE: No such file or directory')).toEqual([]));

  test('is a use when only the next command fails', async () =>
    expect(await usesAfter('cat "FILE" && false', '---\nname: tidy\n---\n', 1)).toEqual(['tidy model']));
});

describe('a script with no other record of its commands', () => {
  test.each([
    ['const r = await tools.exec_command({ "cmd": "cat \'FILE\'" }); text(r.output)', 1],
    ['for (const cmd of ["pwd -P", "cat \'FILE\'"]) text(await tools.exec_command({ cmd }))', 1],
    ['for (const f of ["../.agents/skills/tidy/SKILL.md"]) await tools.exec_command({ cmd: `cat $\x7bf}` })', 1],
    ['const f = "~/.agents/skills/tidy/SKILL.md"; await tools.shell_command({ command: "cat " + f })', 1],
    ['await tools.exec_command({ cmd: "rg name \'FILE\'" })', 0],
    ['// cat "FILE"\nawait tools.exec_command({ cmd: "pwd" })', 0],
    ['text("cat \'FILE\'")', 0],
    ['await tools.exec_command({ cmd: "cat \'FILE', 0],
  ])('%s has %i uses', async (script, count) => {
    const { rollout, tidy, uses } = await newCodexHistory();
    const output = [{ text: 'Script completed\nWall time 0.1 seconds\nOutput:\n' }, { text: 'text' }];
    rollout.prompt('Go').call('exec', fillIn(script, tidy), output).reply().save();
    expect(await uses()).toHaveLength(count);
  });
});

test('a skill counts once in a turn, and again in the next', async () => {
  const { rollout, tidy, uses } = await newCodexHistory();
  rollout.prompt('$tidy').typed(tidy).print(tidy).reply().prompt('More').print(tidy).print(tidy).reply().save();
  expect(await uses()).toEqual(['tidy typed', 'tidy model']);
});

test('a turn with no skill is stored as a request, with the commands of its script', async () => {
  const { workspace, rollout, uses } = await newCodexHistory();
  rollout.prompt('Commit it').call('exec', 'await tools.exec_command({ cmd: "git commit -m x" })', '').reply().save();
  await uses();
  expect(workspace.store.statement('select text, commands from requests').all()).toEqual([
    { text: 'Commit it', commands: expect.stringContaining('git commit') },
  ]);
});

test('one command can load two skills, and each has a run', async () => {
  const { rollout, tidy, ship, executions } = await newCodexHistory();
  rollout.prompt('Go').shell(`cat '${tidy.file}' '${ship.file}'`, 'text').reply().save();
  expect((await executions()).map(({ ended }) => ended)).toEqual(['completed', 'completed']);
});

test('a read is taken back when the same turn goes on to patch the file', async () => {
  const { rollout, tidy, uses } = await newCodexHistory();
  rollout.prompt('Reword it').print(tidy).save();
  expect(await uses()).toEqual(['tidy model']);
  rollout.patch(`*** Update File: ${tidy.file}\n-a\n+b`).reply().save();
  expect(await uses()).toEqual([]);
});

test('a listing may use aliases, leave out descriptions and come from Windows', async () => {
  const { home, uses } = await newCodexHistory();
  const listing =
    '<skills_instructions>\n- `r0` = `C:\\kit`\n### Available skills\n- kit:sort: (file: r0/sort/SKILL.md)\n';
  new Rollout(home)
    .message('developer', listing)
    .prompt('Go')
    .shell('Get-Content c:\\kit\\sort\\SKILL.md')
    .reply()
    .save();
  expect(await uses()).toEqual(['kit:sort model']);
});

test('an early rollout, with no turn records and a list of words for a command, is read', async () => {
  const { rollout, tidy, executions } = await newCodexHistory();
  const command = ['bash', '-lc', `cat '${tidy.file}'`];
  rollout
    .event('user_message', { message: 'Tidy up' })
    .call('shell', { command }, '{"output":"text","metadata":{"exit_code":0}}');
  rollout.message('assistant', 'Done.').event('user_message', { message: 'Thanks' }).save();
  expect(await executions()).toMatchObject([{ request: 'Tidy up', ended: 'completed', next: 'Thanks' }]);
});

describe('nothing counts twice', () => {
  test('in a fork that copies its parent', async () => {
    const { home, rollout, tidy, ship, invocations } = await newCodexHistory();
    rollout.prompt('$tidy').typed(tidy).reply().save();
    const fork = new Rollout(home, daysAgo(0.5), { forked_from_id: rollout.id });
    fork.copy(rollout).prompt('Now ship').print(ship).reply().save();
    expect((await invocations()).map(({ skill, session }) => [skill, session])).toEqual([
      ['tidy', rollout.id],
      ['ship', fork.id],
    ]);
  });

  test("in a sub-agent that copies only its parent's messages", async () => {
    const { home, rollout, tidy, uses } = await newCodexHistory();
    rollout.prompt('$tidy').typed(tidy).reply().save();
    new Rollout(home, daysAgo(0.5), { subagent_history_start_ordinal: 2 }).typed(tidy).prompt('Help').reply().save();
    expect(await uses()).toEqual(['tidy typed']);
  });

  test('once a session is archived', async () => {
    const { rollout, tidy, ship, uses } = await newCodexHistory();
    const file = rollout.prompt('Go').print(tidy).reply().save();
    await uses();
    fs.rmSync(file);
    rollout.prompt('Go on').print(ship).reply().save('archived_sessions');
    expect(await uses()).toEqual(['tidy model', 'ship model']);
  });
});

test('a fork that copies nothing takes its listing from the thread that it continues', async () => {
  const { home, rollout, tidy, uses } = await newCodexHistory();
  rollout.save('archived_sessions');
  new Rollout(home, daysAgo(0.5), { history_base: { thread_id: rollout.id } }).prompt('Go').print(tidy).reply().save();
  expect(await uses()).toEqual(['tidy model']);
});

test('a large rollout gives the same rows whether it is read at once or as it grows', async () => {
  const { home, workspace, rollout, tidy, ship, uses } = await newCodexHistory();
  rollout.prompt('Look').shell('ls', 'x'.repeat(RESUMABLE_BYTES)).reply('Shall I tidy?');
  const start = rollout.records.length;
  rollout.prompt('yes').print(tidy).shell('ls').reply().prompt('$ship').typed(ship).reply().prompt('Thanks').reply();
  for (const record of rollout.records.splice(start)) {
    rollout.records.push(record);
    rollout.save();
    await catchUp(workspace);
  }
  expect(await uses()).toEqual(['tidy model', 'ship typed']);
  home.env.SKILL_HEALTH_HOME = home.tmp;
  const fresh = await home.workspace();
  await catchUp(fresh);
  expect(rowsOf(workspace)).toEqual(rowsOf(fresh));
});

describe('files', () => {
  /** A zstd frame with one stored block. */
  function pack(text: string) {
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x50, 0, 0, 0]);
    head.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
    return Buffer.concat([head, Buffer.from(text)]);
  }

  test('a compressed rollout is read, and only once', async () => {
    const { home, workspace, rollout, tidy, uses } = await newCodexHistory();
    home.write('.codex/sessions/rollout-a.jsonl.zst', pack(rollout.prompt('Go').print(tidy).reply().text));
    expect(await uses()).toEqual(['tidy model']);
    expect((await catchUp(workspace)).changedFiles).toBe(0);
  });

  test('one that cannot be unpacked is reported, and the others are read', async () => {
    const { home, workspace, rollout, tidy, uses } = await newCodexHistory();
    const file = home.write('.codex/sessions/rollout-a.jsonl.zst', 'not compressed at all, whatever its name says');
    rollout.prompt('Go').print(tidy).reply().save();
    expect((await catchUp(workspace)).problems).toEqual([expect.stringContaining(file)]);
    expect(await uses()).toEqual(['tidy model']);
  });

  test('a record that shares its line with an irrelevant one is read', async () => {
    const { rollout, tidy, uses } = await newCodexHistory();
    const file = rollout.prompt('$tidy').event('agent_message').typed(tidy).save();
    fs.writeFileSync(file, rollout.text.replace('"agent_message"}}\n', '"agent_message"}}'));
    expect(await uses()).toEqual(['tidy typed']);
  });

  test.each(['+200000-01-01T00:00:00Z', '1900-01-01T00:00:00Z'])(
    'a use dated %s takes the time of the record before it',
    async (timestamp) => {
      const { workspace, rollout, tidy } = await newCodexHistory();
      const before = Date.parse(rollout.prompt('$tidy').records.at(-1).timestamp);
      rollout.typed(tidy).records.at(-1).timestamp = timestamp;
      rollout.reply().save();
      await catchUp(workspace);
      expect(workspace.store.statement('select at from attempts').all()).toEqual([{ at: before }]);
    },
  );

  test('a broken line is counted', async () => {
    const { workspace, rollout } = await newCodexHistory();
    const file = rollout.save();
    fs.appendFileSync(file, '{"type": "event_\n');
    expect((await catchUp(workspace)).unreadable).toEqual(new Map([[file, 1]]));
  });

  test('none is read when the config turns Codex off', async () => {
    const { home, rollout } = await newCodexHistory();
    rollout.save();
    home.write(home.paths.config, 'agents:\n  codex: false\n');
    expect((await catchUp(await home.workspace())).transcripts).toBe(0);
  });
});
