import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { decompressJson } from '../../../src/engine/store/compress-json.ts';
import { newHistory, ship, stepsOf, tidy } from './support.ts';

test('an execution runs from the invocation to the next prompt, without the text of any skill', async () => {
  const { home, executions } = await newHistory();
  const session = home.session().prompt('Neaten this').bash('ls').called(tidy).bash('sort').called(ship);
  session.delegate('checker', 'Check it', (agent) => agent.bash('npm test').reply('Passes.'));
  session.reply('Sorted.').prompt('No, by date').bash('sort -k2').reply('Redone.').save();
  const [run] = await executions();
  expect(run).toMatchObject({
    request: 'Neaten this',
    next: 'No, by date',
    ended: 'completed',
    model: 'claude-sonnet-5',
  });
  expect(stepsOf(run)).toEqual(['sort', 'Skill', 'Agent', 'checker: npm test', 'checker: Passes.', 'Sorted.']);
  expect(JSON.stringify(run)).not.toMatch(/Sort the list|Ship it/);
});

test('ten turns and the message after them are kept for later suites, and nothing beyond', async () => {
  const { home, executions, workspace } = await newHistory();
  const session = home
    .session()
    .prompt('UNRELATED before')
    .reply('UNRELATED')
    .prompt('Hi')
    .reply('Hi')
    .typed(tidy)
    .reply('Reply 1');
  for (let turn = 2; turn <= 10; turn++) session.prompt(`Prompt ${turn}`).reply(`Reply ${turn}`);
  session.prompt('Prompt 11').reply('UNRELATED').prompt('UNRELATED after');
  session.delegate('helper', 'UNRELATED', (agent) => agent.reply('UNRELATED')).save();
  await executions();
  fs.rmSync(home.paths.transcripts, { recursive: true });

  expect(stepsOf((await executions(2))[0])).toEqual(['Reply 1', 'Prompt 2', 'Reply 2']);
  expect((await executions(10))[0]).toMatchObject({ next: 'Prompt 11', steps: { length: 19 } });
  const stored = workspace.store.statement<Buffer>('select content from turns').pluck().all();
  expect(JSON.stringify(stored.map((blob) => decompressJson(blob)))).not.toContain('UNRELATED');
});

test('notices, built-in commands and summaries are not prompts', async () => {
  const { home, executions } = await newHistory();
  home
    .session()
    .typed(tidy)
    .reply('Started.')
    .prompt('<task-notification><summary>Built.</summary></task-notification>')
    .user('<command-name>/compact</command-name>')
    .user('This session is being continued', { isCompactSummary: true })
    .reply('Finished.')
    .prompt('<ide_opened_file>a.ts</ide_opened_file>Thanks')
    .save();
  const [run] = await executions();
  expect([stepsOf(run), run!.next]).toEqual([['Started.', 'Built.', 'Finished.'], 'Thanks']);
});

test('records how an execution ended', async () => {
  const { home, executions } = await newHistory();
  const session = home.session().typed(tidy).bash('sort').interrupt();
  session.typed(tidy).prompt('Never mind').reply('Fine.');
  session.typed(tidy).assistant({ type: 'text', text: 'API Error: 529' }, 'stop_sequence', { isApiErrorMessage: true });
  session.typed(tidy).bash('sort').save();
  expect((await executions()).map(({ ended }) => ended)).toEqual(['interrupted', 'interrupted', 'error', 'unfinished']);
});

test('a turn in progress is completed later, and its stamp says so', async () => {
  const { home, executions, invocations } = await newHistory();
  const session = home
    .session({ at: Date.now() - 5000 })
    .typed(tidy)
    .bash('sort')
    .save();
  expect((await executions())[0]).toMatchObject({ ended: 'running', steps: { length: 1 } });
  const stamps = [(await invocations())[0]!.stamp];

  session.delegate('checker', 'Check', (agent) => agent.reply('Passes.')).reply('Sorted.');
  await executions();
  session.save();
  expect(stepsOf((await executions())[0])).toEqual(['sort', 'Agent', 'checker: Passes.', 'Sorted.']);
  expect([(await executions())[0]!.ended, (await executions(2))[0]!.ended]).toEqual(['completed', 'running']);
  stamps.push((await invocations())[0]!.stamp);

  session.prompt('Thanks').save();
  expect((await executions())[0]).toMatchObject({ ended: 'completed', next: 'Thanks' });
  stamps.push((await invocations())[0]!.stamp);
  expect(new Set(stamps).size).toBe(3);
});

test('a reply split over lines is counted once, and only its own part is charged to a skill', async () => {
  const { home, executions } = await newHistory();
  const line = (id: string, output_tokens: number) => ({
    type: 'assistant',
    message: { id, content: [{ type: 'text', text: 'Words.' }], usage: { input_tokens: 10, output_tokens } },
  });
  const session = home.session().typed(tidy).record(line('first', 2)).record(line('first', 40));
  session.record({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: 't', name: 'Skill', input: { skill: 'ship' } }] },
  });
  session
    .user([{ type: 'tool_result', tool_use_id: 't', content: 'Launching' }])
    .record(line('second', 7))
    .save();
  const runs = await executions();
  expect(runs.map(({ tokens, ownTokens }) => [tokens.input, tokens.output, ownTokens.output])).toEqual([
    [20, 47, 40],
    [10, 7, 7],
  ]);
});

test('long output is cut with a mark, a long command is whole, and U+2028 splits no line', async () => {
  const { home, executions } = await newHistory();
  const command = `echo ${'word '.repeat(5000)}`;
  home
    .session()
    .typed(tidy)
    .bash(command, `start ${'x '.repeat(100_000)}end`)
    .reply('One\u2028two')
    .save();
  const [call, reply] = (await executions())[0]!.steps as any[];
  expect(call.input.command).toBe(command);
  expect(call.output).toMatch(/^start [x ]+\n\[\.{3} 198009 characters cut \.{3}\]\n[x ]+end$/);
  expect(reply.text).toBe('One\u2028two');
});

test('secrets are stored nowhere, and only the user can read what is', async () => {
  const { home, executions, workspace } = await newHistory();
  const token = ['ghp', 'k3Jd8sLq0PzXv7Bn2Mw5Rt9Yc4Hf6Ga1EuIo'].join('_');
  const session = home.session().typed({ ...tidy, body: 'Use $ARGUMENTS.' }, token);
  // The token straddles the place where the output is cut.
  session.bash(`curl -H "Authorization: Bearer ${token}"`, `${'x '.repeat(590)}${token}${' y'.repeat(9000)}`);
  session.tool('Login', { password: 'k3Jd8sLq' }).reply(`It is ${token}`).prompt(`Revoke ${token}`).save();

  expect(JSON.stringify(await executions(2))).not.toContain('k3Jd8sLq');
  const revisions = workspace.store.statement<Buffer[]>('select text, body, sample from revisions').raw().all().flat();
  expect(revisions).toHaveLength(3);
  expect(JSON.stringify(revisions.map((blob) => decompressJson(blob)))).not.toContain('k3Jd8sLq');
  for (const file of ['', ...fs.readdirSync(home.paths.state)]) {
    expect(fs.statSync(path.join(home.paths.state, file)).mode & 0o077, file).toBe(0);
  }
});

test('a large second copy of a result is skipped without losing the result, a sub-agent or a record after it', async () => {
  const { home, executions } = await newHistory();
  const copy = 'x'.repeat(5000);
  const session = home.session().typed(tidy).tool('Read', { file: 'a' }, 'Text é', { toolUseResult: { copy } });
  session.subAgent('helper').prompt('Help').reply('Helped.').save();
  session.tool('Agent', {}, 'ok', { toolUseResult: { copy, agentId: 'helper' } });
  session.tool('Grep', {}, 'ok', { toolUseResult: { copy } }).reply('Sorted.').save();
  home.write(session.file, home.read(session.file).replace(/\n(?=.*\n$)/, ''));
  const [run] = await executions();
  expect(stepsOf(run)).toEqual(['Read', 'Agent', 'agent: Helped.', 'Grep', 'Sorted.']);
  expect(run!.steps[0]).toMatchObject({ output: 'Text é' });
});

test("a tool's progress is skipped without losing a record on its line, or one that quotes it", async () => {
  const { home, executions } = await newHistory();
  const progress = { type: 'progress', data: { type: 'bash_progress', output: 'Half way' } };
  const session = home.session().typed(tidy).record(progress).tool('Write', progress).record(progress).reply('Sorted.');
  session.save();
  home.write(session.file, home.read(session.file).replace(/.{5}\n(?=.*\n$)/, ''));
  expect((await home.run('history')).stderr).toContain('Skipped 1 unreadable line');
  expect(stepsOf((await executions())[0])).toEqual(['Write', 'Sorted.']);
});

test('a skill that a forked skill loads has that text as its request', async () => {
  const { home, executions } = await newHistory();
  const { id, promptId } = home.session().prompt('/ship').save();
  home
    .session({ id, promptId, agent: 'fork1' })
    .user('Base directory for this skill: /elsewhere/skills/ship\n\nShip it.\n', { isMeta: true })
    .called(tidy)
    .reply('Shipped.')
    .save();
  expect((await executions()).map(({ request }: any) => request).sort()).toEqual(['/ship', 'Ship it.']);
});

test('an invocation and its execution outlive the transcript that Claude Code deletes', async () => {
  const { home, executions } = await newHistory();
  const { file } = home.session().typed(tidy).bash('sort').reply('Sorted.').save();
  const before = await executions();
  fs.rmSync(file);
  expect(before).toHaveLength(1);
  expect(await executions()).toEqual(before);
});
