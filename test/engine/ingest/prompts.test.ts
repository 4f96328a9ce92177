import { describe, expect, test } from 'vitest';
import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import { RESUMABLE_BYTES } from '../../../src/engine/ingest/read-transcript.ts';
import { newHistory, runsIn, ship, stepsOf, tidy } from './support.ts';

const TEAMMATE = '<teammate-message teammate_id="qa">All green</teammate-message>';

describe('a prompt that the user did not write', () => {
  const senders: [string, (session: TranscriptWriter) => TranscriptWriter][] = [
    ['timer', (session) => session.user('Check the queue', { isMeta: true, turnOrigin: 'scheduled' })],
    ['timer', (session) => session.record({ type: 'system', subtype: 'scheduled_task_fire' }).user('Check the queue')],
    ['teammate', (session) => session.user(TEAMMATE)],
  ];

  test.each(senders)('from a %s is neither part of a run nor its next message', async (_, send) => {
    const write = (session: TranscriptWriter) =>
      send(session.typed(tidy).reply('Sorted.')).bash('ls').reply('Empty.').prompt('Thanks');
    const [run] = await runsIn(write, { turns: 2 });
    expect([stepsOf(run), run.next]).toEqual([['Sorted.'], 'Thanks']);
  });

  test.each(senders)('from a %s is marked when it leads to a run', async (sender, send) => {
    const [run] = await runsIn((session) => send(session.prompt('Hi').reply('Hi')).called(tidy));
    expect(run.requestBy).toBe(sender);
  });

  test('from a teammate is a report to the run that started agents', async () => {
    const [run] = await runsIn((session) =>
      session.typed(tidy).tool('Agent', {}).reply('Waiting.').user(TEAMMATE).reply('Done.'),
    );
    expect(run.steps.slice(-2)).toMatchObject([{ kind: 'report', text: TEAMMATE }, { text: 'Done.' }]);
  });

  test.each([true, false])('from a Stop hook carries on the run (isMeta: %s)', async (isMeta) => {
    const [run] = await runsIn((session) =>
      session.typed(tidy).reply('Done.').user('Stop hook feedback:\nRun the tests', { isMeta }).reply('Ran.'),
    );
    expect([run.steps.map((step: any) => step.kind), run.next]).toEqual([['say', 'report', 'say'], null]);
  });
});

describe('rewinding', () => {
  test.each([0, RESUMABLE_BYTES])('drops the turns that were undone, after %i bytes and an import', async (bytes) => {
    const { home, executions } = await newHistory();
    const session = home
      .session()
      .prompt('x'.repeat(bytes + 1))
      .typed(tidy)
      .reply('Sorted.')
      .save();
    await executions();
    const { parent } = session.record({ type: 'system', subtype: 'turn_duration' });
    session.save();
    await executions();
    session.prompt('Delete it').reply('Deleted.').prompt('And the backup').reply('Gone.').save();
    await executions();
    session.parent = parent;
    session.prompt('Print it').reply('Printed.').save();
    expect(stepsOf((await executions(3))[0])).toEqual(['Sorted.', 'Print it', 'Printed.']);
  });

  test('a run that was undone still counts, and what replaced it is no reaction to it', async () => {
    const runs = await runsIn((session) => {
      const { parent } = session.prompt('Hi').reply('Hi');
      session.typed(tidy).reply('Sorted.').parent = parent;
      return session.prompt('Print it').reply('Printed.');
    });
    expect(runs).toMatchObject([{ ended: 'completed', next: null }]);
  });

  test('the first prompt of a session can be undone too', async () => {
    const runs = await runsIn((session) => {
      session.typed(tidy).reply('Sorted.').parent = null;
      return session.prompt('Print it').reply('Printed.');
    });
    expect(runs).toMatchObject([{ next: null }]);
  });

  test('a skill that was taken back before any reply was interrupted', async () => {
    const runs = await runsIn((session) => {
      const { parent } = session.prompt('Hi').reply('Hi');
      session.typed(tidy).parent = parent;
      return session.typed(ship).reply('Shipped.');
    });
    expect(runs.map(({ ended }) => ended)).toEqual(['interrupted', 'completed']);
  });
});

test('an interview is stored for as long as the model keeps asking', async () => {
  const [run] = await runsIn(
    (session) => {
      session.typed(tidy);
      for (let question = 0; question < 15; question++) session.reply('Which one?').prompt('The first');
      return session.reply('That is all.');
    },
    { turns: 'auto' },
  );
  expect(stepsOf(run).at(-1)).toBe('That is all.');
});
