import { describe, expect, test } from 'vitest';
import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import type { Json } from '../../../src/core/base/json.ts';
import { MINUTE } from '../../../src/core/base/time.ts';
import { RESUMABLE_BYTES } from '../../../src/engine/ingest/read-transcript.ts';
import { newHistory, notification, runsIn, stepsOf, tidy } from './support.ts';

const REFUSAL = "The user doesn't want to proceed with this tool use.";
const SAID = `${REFUSAL} To tell you how to proceed, the user said:\n`;

function failedCall(session: TranscriptWriter, tool: string, content: string, fields: Record<string, Json> = {}) {
  session.assistant({ type: 'tool_use', id: 'toolu_1', name: tool, input: {} }, 'tool_use').pause(5 * MINUTE);
  return session.user([{ type: 'tool_result', tool_use_id: 'toolu_1', content, is_error: true }], fields);
}
const queue = (session: TranscriptWriter, operation: string, content?: string) =>
  session.record({ type: 'queue-operation', uuid: undefined, version: undefined, operation, content });
const delivered = (session: TranscriptWriter, prompt: string, commandMode = 'prompt') =>
  session.record({ type: 'attachment', attachment: { type: 'queued_command', prompt, commandMode } });
const compact = (session: TranscriptWriter, trigger: string) =>
  session.record({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger } });
const retry = (session: TranscriptWriter) => session.record({ type: 'system', subtype: 'api_error' });
const kindsOf = (run: any): string[] =>
  run.steps.map((step: any) => step.event ?? step.kind).filter((kind: string) => kind !== 'omitted');

test('a reference file is stored whole, and another file of that length is cut', async () => {
  const { home, executions } = await newHistory();
  const text = 'Sort the list. '.repeat(500);
  home.session().typed(tidy).read('/a/skills/tidy/steps.md', text).read('/a/docs/steps.md', text).reply('Ok.').save();
  const [run] = await executions('auto');
  expect(run!.steps.slice(0, 2).map((step) => step.kind === 'tool' && step.output === text)).toEqual([true, false]);
});

describe('a call that did not run', () => {
  const HOOK = { toolDenialKind: 'permission-rule', permissionDecision: { source: 'hook' } };
  test.each<[string, string, string, Record<string, Json>, Json | undefined]>([
    ['a reason in the text', 'Edit', `${SAID}Not that file`, {}, { by: 'user', reason: 'Not that file' }],
    ['a reason in a field', 'Edit', REFUSAL, { userFeedback: 'Later' }, { by: 'user', reason: 'Later' }],
    [
      'a note after the reason',
      'Edit',
      `${SAID}No\n\nNote: The user's next message may`,
      {},
      { by: 'user', reason: 'No' },
    ],
    [
      "the client's words",
      'AskUserQuestion',
      `${SAID}The user wants to clarify these questions.`,
      {},
      { by: 'user', reason: '' },
    ],
    [
      'a rule',
      'Bash',
      'Permission to use Bash has been denied.',
      {},
      { by: 'permission', reason: 'Permission to use Bash has been denied.' },
    ],
    ['a hook, by its field', 'Bash', 'Use rg.', HOOK, { by: 'hook', reason: 'Use rg.' }],
    [
      'a hook, by its words',
      'Bash',
      'PreToolUse:Bash hook error: no',
      {},
      { by: 'hook', reason: 'PreToolUse:Bash hook error: no' },
    ],
    [
      'the client',
      'Bash',
      '<tool_use_error>Blocked: sleep 90</tool_use_error>',
      {},
      { by: 'client', reason: 'Blocked: sleep 90' },
    ],
    [
      'Esc in a command',
      'Bash',
      REFUSAL,
      { toolDenialKind: 'user-rejected', toolCallEnded: 'stopped_during_run' },
      undefined,
    ],
    ['Esc in a sub-agent', 'Task', REFUSAL, {}, undefined],
    ['output that quotes a denial', 'Bash', 'Exit code 1\nPermission to use it has been denied.', {}, undefined],
  ])('says who blocked it: %s', async (_, tool, output, fields, blocked) => {
    const [run] = await runsIn((session) => failedCall(session.typed(tidy), tool, output, fields));
    expect(run.steps[0].blocked).toEqual(blocked);
  });

  test.each([
    ["Agent type 'critic' not found.", { failure: 'unknown-agent' }],
    ['<tool_use_error>File does not exist.</tool_use_error>', { failure: 'no-file' }],
    ['File content (30000 tokens) exceeds maximum allowed tokens (25000).', { failure: 'too-large' }],
    ['<tool_use_error>Sibling tool call errored</tool_use_error>', { failure: 'cancelled' }],
    ['Exit code 143\nCommand timed out after 2m', { failure: 'timeout', exitCode: 143 }],
  ])('says how it failed: %s', async (output, facts) => {
    const [run] = await runsIn((session) => failedCall(session.typed(tidy), 'Bash', output));
    expect(run.steps[0]).toMatchObject(facts);
  });

  test('a plain refusal and its marker are one event', async () => {
    const [run] = await runsIn((session) => failedCall(session.typed(tidy), 'Edit', REFUSAL).interrupt());
    expect([kindsOf(run), run.ended]).toEqual([['tool'], 'interrupted']);
  });

  test('the wait for a refusal is not working time', async () => {
    const [run] = await runsIn((session) => failedCall(session.typed(tidy), 'Edit', `${SAID}No`).reply('Fine.'));
    expect([run.durationMs > 5 * MINUTE, run.workMs < MINUTE]).toEqual([true, true]);
  });
});

describe('words typed in mid-run', () => {
  const midRun = (run: any) => run.steps.filter((step: any) => step.midRun).map((step: any) => step.text);

  test.each(['2.1.101', '2.1.358'])('are stored once when %s records them twice', async (version) => {
    const write = (session: TranscriptWriter) =>
      delivered(queue(queue(session.typed(tidy).bash('sort'), 'enqueue', 'By date'), 'remove'), 'By date');
    expect(midRun((await runsIn(write, { version }))[0])).toEqual(['By date']);
  });

  test('come from the queue in older versions, without those taken back', async () => {
    const [run] = await runsIn(
      (session) => {
        queue(queue(session.typed(tidy).bash('sort'), 'enqueue', 'Oops'), 'popAll', 'Oops');
        for (const text of [notification('a1', 'No errors.'), 'By date', 'Never sent']) queue(session, 'enqueue', text);
        return queue(queue(session, 'remove'), 'remove').reply('Done.');
      },
      { version: '2.1.20' },
    );
    expect([midRun(run), kindsOf(run)]).toEqual([['By date'], ['tool', 'report', 'user', 'say']]);
  });
});

describe('reports', () => {
  const launch = (session: TranscriptWriter) =>
    session.typed(tidy).tool('Agent', {}, 'Async agent launched. agentId: a1b2');

  test('one that comes during the work is a step, and not the words of the user', async () => {
    const [run] = await runsIn((session) =>
      delivered(launch(session), notification('a1b2', 'Fine.'), 'task-notification'),
    );
    expect(run.steps.at(-1)).toEqual({ kind: 'report', text: 'Agent finished\n\nFine.' });
  });

  test('one that wakes the model carries on the run', async () => {
    const [run] = await runsIn((session) =>
      launch(session).reply('Waiting.').user(notification('a1b2', 'Fine.')).reply('Done.'),
    );
    expect(kindsOf(run)).toEqual(['tool', 'say', 'report', 'say']);
  });

  test('one that comes after an answer carries on the run that started its task', async () => {
    const write = (session: TranscriptWriter) =>
      launch(session)
        .reply('Which order?')
        .prompt('By date')
        .reply('Waiting.')
        .user(notification('a1b2', 'Fine.'))
        .reply('Done.');
    expect(kindsOf((await runsIn(write, { turns: 'auto' }))[0]).slice(-2)).toEqual(['report', 'say']);
  });

  test('a run that waits for one goes on through a question about progress', async () => {
    const write = (session: TranscriptWriter) =>
      launch(session)
        .reply('Waiting.')
        .prompt('Any news?')
        .reply('No.')
        .user(notification('a1b2', 'Fine.'))
        .reply('Done.');
    expect(stepsOf((await runsIn(write, { turns: 'auto' }))[0]).at(-1)).toBe('Done.');
  });

  test('one that comes during other work is added to its run, without that work', async () => {
    const [run] = await runsIn((session) =>
      delivered(
        launch(session).reply('Waiting.').prompt('Build it').bash('make'),
        notification('a1b2', 'Fine.'),
        'task-notification',
      ),
    );
    expect(kindsOf(run)).toEqual(['tool', 'say', 'report']);
  });

  test('a run whose session ends before one comes is unfinished', async () => {
    const [run] = await runsIn((session) => launch(session).reply('Waiting.'));
    expect(run.ended).toBe('unfinished');
  });

  test('a run that fetches the result itself waits for none', async () => {
    const [run] = await runsIn((session) => launch(session).tool('TaskOutput', { task_id: 'a1b2' }).reply('Done.'));
    expect(run.ended).toBe('completed');
  });

  test("one from some earlier task is neither part of the run nor the user's next message", async () => {
    const [run] = await runsIn((session) =>
      launch(session).reply('Done.').user(notification('other', 'Red.')).bash('make').reply('Fixed.').prompt('Thanks'),
    );
    expect([stepsOf(run).at(-1), run.next]).toEqual(['Done.', 'Thanks']);
  });

  test("a sub-agent's is whole, while a file that was read is cut with a mark", async () => {
    const text = 'word '.repeat(4000);
    const [run] = await runsIn((session) => session.typed(tidy).tool('Agent', {}, text).read('/list', text));
    expect(run.steps[0].output).toBe(text);
    expect(run.steps.at(-1).output).toContain('[... 19200 characters cut ...]');
  });
});

describe('events', () => {
  test('a compaction in mid-run is a step, and one after the closing reply is not', async () => {
    const [run] = await runsIn((session) =>
      compact(compact(session.typed(tidy).bash('sort'), 'auto').reply('Done.'), 'auto'),
    );
    expect([kindsOf(run), run.steps[1].automatic]).toEqual([['tool', 'compaction', 'say'], true]);
  });

  test("the user's own command is a step in mid-run, and not after the closing reply", async () => {
    const login = (session: TranscriptWriter) => session.user('<bash-input>gh auth login</bash-input>');
    const write = (session: TranscriptWriter) =>
      login(login(session.typed(tidy).reply('Can you log in?')).prompt('done').reply('Sorted.'));
    const [run] = await runsIn(write, { turns: 'auto' });
    expect(stepsOf(run)).toEqual(['Can you log in?', 'The user ran: gh auth login', 'done', 'Sorted.']);
  });

  test('a sub-agent whose transcript is missing is marked', async () => {
    const [run] = await runsIn((session) => session.typed(tidy).tool('Agent', {}));
    expect(run.steps[1]).toMatchObject({ kind: 'event', event: 'omitted' });
  });

  test('a hook that objects after a call is a report', async () => {
    const attachment = {
      type: 'hook_blocking_error',
      hookEvent: 'PostToolUse',
      hookName: 'PostToolUse:Edit',
      blockingError: { blockingError: 'Unsorted.' },
    };
    const [run] = await runsIn((session) =>
      session.typed(tidy).tool('Edit', {}).record({ type: 'attachment', attachment }),
    );
    expect(run.steps[1]).toEqual({ kind: 'report', text: 'PostToolUse:Edit hook: Unsorted.' });
  });

  test('a retry that succeeds leaves no mark', async () => {
    const [run] = await runsIn((session) => retry(retry(session.typed(tidy)).reply('Done.')));
    expect([kindsOf(run), run.ended]).toEqual([['say'], 'completed']);
  });

  test('Esc while the API is down is an outage', async () => {
    const [run] = await runsIn((session) => retry(retry(session.typed(tidy).bash('sort'))).interrupt());
    expect([kindsOf(run), run.ended]).toEqual([['tool', 'outage'], 'error']);
  });

  test('a usage limit is an outage even when it is not flagged as an error', async () => {
    const message = { model: '<synthetic>', content: [{ type: 'text', text: "You've hit your limit" }] };
    const [run] = await runsIn((session) => session.typed(tidy).record({ type: 'assistant', message }));
    expect([kindsOf(run), run.ended]).toEqual([['outage'], 'error']);
  });
});

describe('the exchange before a request', () => {
  const EXCHANGE = 'User: Is the list sorted?\n\nModel: No. Shall I sort it?';
  const ask = (session: TranscriptWriter) => session.prompt('Is the list sorted?').reply('No. Shall I sort it?');

  test('is kept for a short request', async () => {
    const [run] = await runsIn((session) => ask(session).prompt('do it').called(tidy));
    expect(run.before).toBe(EXCHANGE);
  });

  test('is not kept for a request that speaks for itself', async () => {
    const [run] = await runsIn((session) => ask(session).prompt('Sort it. '.repeat(100)).called(tidy));
    expect(run.before).toBeUndefined();
  });

  test('is found when it is part of an earlier run', async () => {
    const [, run] = await runsIn((session) => ask(session.typed(tidy).reply('Done.')).prompt('do it').called(tidy));
    expect(run.before).toBe(EXCHANGE);
  });

  test('is found when an earlier import read it', async () => {
    const { home, executions } = await newHistory();
    const session = ask(home.session().prompt('x'.repeat(RESUMABLE_BYTES)).reply('Hm.')).save();
    await executions();
    session.prompt('do it').called(tidy).reply('Sorted.').prompt('Thanks').save();
    expect(await executions()).toMatchObject([{ before: EXCHANGE, next: 'Thanks' }]);
  });
});

test('a reply keeps what its price depends on', async () => {
  const usage = {
    output_tokens: 1,
    cache_creation_input_tokens: 90,
    cache_creation: { ephemeral_1h_input_tokens: 60 },
    speed: 'fast',
  };
  const message = {
    id: 'msg_1',
    model: 'claude-opus-5',
    usage,
    content: [{ type: 'text', text: 'word '.repeat(100) }],
  };
  const [run] = await runsIn((session) => session.typed(tidy).record({ type: 'assistant', message }));
  expect(run.ownSpending).toMatchObject([{ model: 'claude-opus-5', fast: true, cacheWrite1h: 60, lowOutput: true }]);
});
