import fs from 'node:fs';
import { expect, test } from 'vitest';
import { listAgentRuns, listListingCounts, listLoadFailures } from '../../../src/engine/store/invocations.ts';
import { newHistory, ship, stepsOf, tidy } from './support.ts';

const body = (skill: typeof tidy) => `Base directory for this skill: ${skill.folder}\n\n${skill.body}`;
const localOutput = (content: string) => ({ type: 'system', subtype: 'local_command', content });

test('typed, called, preloaded and called inside a sub-agent each count once', async () => {
  const { home, uses } = await newHistory();
  const session = home.session().typed(tidy).called(ship).reply('Done.').prompt('Review it');
  session.delegate('reviewer', 'Look', (agent) => agent.preloaded(tidy).called(ship).reply('Fine.'));
  session.reply('Reviewed.').save();
  expect(await uses()).toEqual(['tidy typed', 'ship model', 'tidy preload', 'ship model']);
});

test('a refused call, a built-in, a mention, a read of the file and repeated content are no invocations', async () => {
  const { home, uses, workspace } = await newHistory();
  const call = { type: 'tool_use', id: 'toolu_blob', name: 'Skill', input: { skill: 'tidy' } };
  home
    .session()
    .prompt('Tell me about /tidy')
    .tool('Skill', { skill: 'tidy' }, '<tool_use_error>Unknown skill: tidy</tool_use_error>', { failed: true })
    .tool(
      'Read',
      { file_path: 'tidy/SKILL.md' },
      '<command-message>tidy</command-message><command-name>/tidy</command-name>',
    )
    .record({ type: 'api-request-blob', message: { role: 'assistant', content: [call] } })
    .user('<command-name>/clear</command-name>\n<command-message>clear</command-message>')
    .prompt('/no-such-skill hello')
    .reply('I do not know that one.')
    .save();
  expect(await uses()).toEqual([]);
  expect(listLoadFailures(workspace.store)).toEqual([]);
});

test('a skill that breaks while loading is a failure by either route, with its message', async () => {
  const { home, uses, workspace } = await newHistory();
  const session = home
    .session()
    .prompt('Go')
    .tool('Skill', { skill: 'tidy' }, 'Shell command failed', { failed: true });
  session.user('<command-name>/tidy</command-name>');
  session.record(localOutput('<local-command-stderr>ls: no such file</local-command-stderr>')).save();
  expect(await uses()).toEqual([]);
  expect(listLoadFailures(workspace.store)).toMatchObject([{ skill: 'tidy', count: 2, message: 'ls: no such file' }]);
});

test('a forked skill counts once by either route, and its sub-agent is its execution', async () => {
  const { home, uses, executions, invocations } = await newHistory();
  const session = home.session().prompt('/tidy now');
  session.subAgent('typed-fork').user(body(tidy), { isMeta: true }).bash('sort').reply('Sorted.').save();
  session.record(localOutput('<local-command-stdout>Sorted.</local-command-stdout>')).prompt('Again');
  session.subAgent('model-fork').user(body(tidy), { isMeta: true }).reply('Sorted again.').save();
  session.tool('Skill', { skill: 'tidy' }, 'completed', { toolUseResult: { status: 'forked', agentId: 'model-fork' } });
  session.reply('Done.').save();

  expect(await uses()).toEqual(['tidy typed', 'tidy model']);
  const runs = await executions();
  expect(runs.map(stepsOf)).toEqual([
    ['agent: sort', 'agent: Sorted.'],
    ['agent: Sorted again.', 'Done.'],
  ]);
  expect(runs.map(({ ended }) => ended)).toEqual(['completed', 'completed']);
  const [first, second] = await invocations();
  expect(first!.revision).toMatch(/^[0-9a-f]{8}$/);
  expect(second!.revision).toBe(first!.revision);
});

test('two skills typed in one line both count, and share the turn', async () => {
  const { home, uses, executions } = await newHistory();
  const session = home.session().typed(tidy);
  session.user('<command-message>ship</command-message>\n<command-name>/ship</command-name>');
  session.user(body(ship), { isMeta: true }).reply('Both applied.').save();
  expect(await uses()).toEqual(['tidy typed', 'ship typed']);
  expect((await executions()).map(stepsOf)).toEqual([['Both applied.'], ['Both applied.']]);
});

test('old call shapes count, and the echo that follows them does not', async () => {
  const { home, uses } = await newHistory();
  home
    .session({ version: '2.0.25' })
    .prompt('Go')
    .tool('Skill', { command: 'tidy' })
    .user('<command-message>The "tidy" skill is running</command-message>\n<command-name>tidy</command-name>')
    .tool('SlashCommand', { command: '/ship now' })
    .user('<command-message>ship is running…</command-message>\n<command-name>/ship</command-name>')
    .save();
  expect(await uses()).toEqual(['tidy model', 'ship model']);
});

test('an alias or a name without its plugin gets the canonical name, installed or not', async () => {
  const { home, uses } = await newHistory();
  home.write('.claude/skills/folder/SKILL.md', '---\nname: front\n---\nText.\n');
  const plugin = {
    name: 'notes',
    body: 'Write.',
    folder: '/home/other/.claude/plugins/cache/market/kit/1.0.0/skills/notes',
  };
  home
    .session()
    .prompt('Go')
    .tool('Skill', { skill: 'front' })
    .called(plugin)
    .called({ ...tidy, name: 'neaten' })
    .save();
  expect(await uses()).toEqual(['folder model', 'kit:notes model', 'tidy model']);
});

test('sub-agents are found at any depth, and a workflow journal is skipped', async () => {
  const { home, uses, invocations } = await newHistory();
  const session = home.session().prompt('Run the workflow').save();
  const agent = session.subAgent('deep').prompt('Part one').called(tidy).reply('Done.').save();
  const folder = agent.file.replace('agent-deep.jsonl', 'workflows/wf_1');
  fs.mkdirSync(folder, { recursive: true });
  fs.renameSync(agent.file, `${folder}/agent-deep.jsonl`);
  fs.renameSync(home.session().typed(ship).save().file, `${folder}/journal.jsonl`);
  expect(await uses()).toEqual(['tidy model']);
  expect((await invocations())[0]!.session).toBe(session.id);
});

test('a call that a progress line passes on and the sub-agent file repeats counts once', async () => {
  const { home, uses, executions } = await newHistory();
  const session = home.session().typed(ship);
  session.assistant({ type: 'tool_use', id: 'toolu_task', name: 'Task', input: { prompt: 'Sort' } }, 'tool_use');
  const agent = session.subAgent('a1b2c3d').prompt('Sort').called(tidy).bash('sort').reply('Sorted.').save();
  const relayed = fs
    .readFileSync(agent.file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const message of relayed.slice(0, -1)) {
    session.record({
      type: 'progress',
      parentToolUseID: 'toolu_task',
      data: { type: 'agent_progress', agentId: 'a1b2c3d', message },
    });
  }
  session
    .user([{ type: 'tool_result', tool_use_id: 'toolu_task', content: 'Sorted.' }])
    .reply('Done.')
    .save();
  expect(await uses()).toEqual(['ship typed', 'tidy model']);
  expect(stepsOf((await executions())[0])).toEqual(['Task', 'agent: Skill', 'agent: sort', 'agent: Sorted.', 'Done.']);
});

test("version 1's sub-agents, whose lines lie in the main file, do not end the turn", async () => {
  const { home, executions } = await newHistory();
  const session = home.session({ version: '1.0.108' }).typed(tidy);
  session.assistant({ type: 'tool_use', id: 'toolu_task', name: 'Task', input: { prompt: 'Count them' } }, 'tool_use');
  session.user('Count them', { isSidechain: true, parentUuid: null });
  session.assistant({ type: 'text', text: 'Three.' }, 'end_turn', { isSidechain: true });
  session
    .user([{ type: 'tool_result', tool_use_id: 'toolu_task', content: 'Three.' }])
    .reply('Done.')
    .save();
  expect((await executions()).map(stepsOf)).toEqual([['Task', 'agent: Three.', 'Done.']]);
});

test("a cabinet member's run as an agent is kept for assessing, and is no invocation", async () => {
  const { home, uses, workspace } = await newHistory();
  const session = home.session().prompt('Audit');
  session.delegate('cabinet-qa', 'Check', (agent) => agent.reply('One finding.'));
  session.delegate('general-purpose', 'Read skills/cabinet-speed/SKILL.md', (agent) => agent.reply('None.'));
  session.delegate('cabinet-docs', 'Check', (agent) =>
    agent.preloaded({ name: 'cabinet-docs', body: 'Docs.' }).reply('None.'),
  );
  session.save();
  expect(await uses()).toEqual(['cabinet-docs preload']);
  expect(listAgentRuns(workspace.store).map(({ skill, captured }) => [skill, captured])).toEqual([
    ['cabinet-speed', true],
    ['cabinet-qa', true],
  ]);
});

test('listings tell a described skill from a bare name, once each', async () => {
  const { home, uses, workspace } = await newHistory();
  const { file } = home
    .session()
    .listing({ tidy: 'Sorts.\n- not-a-skill: just a list item', 'kit:notes': null })
    .save();
  fs.copyFileSync(file, file.replace('.jsonl', '-copy.jsonl'));
  await uses();
  expect(listListingCounts(workspace.store).map(({ skill, described, bare }) => [skill, described, bare])).toEqual([
    ['kit:notes', 0, 1],
    ['tidy', 1, 0],
  ]);
});
