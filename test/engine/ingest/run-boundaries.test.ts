import { describe, expect, test } from 'vitest';
import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import { HOUR, MINUTE } from '../../../src/core/base/time.ts';
import { newHistory, ship, stepsOf, tidy } from './support.ts';

async function runsOf(write: (session: TranscriptWriter) => TranscriptWriter, at?: number) {
  const { home, executions } = await newHistory();
  write(home.session(at === undefined ? {} : { at })).save();
  return executions('auto');
}

const edit = (session: TranscriptWriter) => session.tool('Edit', { file_path: '/list.txt' });
const outage = (session: TranscriptWriter) =>
  session.assistant({ type: 'text', text: 'API Error: 529' }, 'stop_sequence', { isApiErrorMessage: true });
const addTask = (session: TranscriptWriter, id: number) =>
  session.tool('TaskCreate', { subject: 'Work' }, `Task #${id} created successfully: Work`);
const setTask = (session: TranscriptWriter, id: number, status: string) =>
  session.tool('TaskUpdate', { taskId: `${id}`, status });
const NEW_WORK = 'Now have a look at why the nightly export takes an hour, and tell me what you would change about it';

describe('a run that has changed nothing yet', () => {
  test.each([
    ['English', 'Which column should I sort by?', 'The date, with the newest rows at the top'],
    ['Japanese', 'どの列で並べ替えますか。', '日付でお願いします'],
    ['Chinese', '按哪一列排序？', '按日期'],
    ['Arabic', 'حسب أي عمود؟', 'التاريخ'],
    ['Greek', 'Με ποια στήλη;', 'Την ημερομηνία'],
    ['a long list', `Which order?\n1. By date ${'and so on '.repeat(50)}\n2. By name`, 'The first of them, I think'],
    ['options and no question', 'Pick an order.\nA) Date\nB) Name', 'B) but ignore case'],
    ['an option to discuss', 'Pick an order.\nA) Date\nB) Name', 'I think B), though case matters'],
    ['no question but a go-ahead', 'That was the first half.', 'continue'],
  ])('goes on through an answer: %s', async (_, question, answer) => {
    const [run] = await runsOf((session) =>
      session.typed(tidy).reply(question).prompt(answer).bash('sort').reply('Sorted.').prompt(NEW_WORK).reply('Hm.'),
    );
    expect([stepsOf(run), run!.next]).toEqual([[question, answer, 'sort', 'Sorted.'], NEW_WORK]);
  });

  test.each(['See https://example.com/list?order=date', 'It reads `a ? b : c`.'])(
    'has not asked in: %s',
    async (reply) => {
      const [run] = await runsOf((session) => session.typed(tidy).reply(reply).prompt(NEW_WORK).reply('Hm.'));
      expect(stepsOf(run)).toEqual([reply]);
    },
  );

  test('ends when the user comes back hours later with something else', async () => {
    const [run] = await runsOf((session) =>
      session
        .typed(tidy)
        .reply('Which column?')
        .pause(5 * HOUR)
        .prompt(NEW_WORK)
        .reply('Hm.'),
    );
    expect(stepsOf(run)).toEqual(['Which column?']);
  });

  test('goes on when an answer is stopped and sent again in other words', async () => {
    const [run] = await runsOf((session) => {
      session.typed(tidy).reply('Which column?').prompt('The date');
      session.assistant({ type: 'thinking', thinking: 'Hm' }, '');
      return session.prompt('Rather the name').reply('Sorted.');
    });
    expect(stepsOf(run).at(-1)).toBe('Sorted.');
  });

  test("goes on after writing to the agent's own plan file", async () => {
    const [run] = await runsOf((session) => {
      session.typed(tidy).tool('Write', { file_path: '/home/a/.claude/plans/sort.md' }).reply('Which column?');
      return session.prompt('The date, with the newest rows at the top').reply('Sorted.');
    });
    expect(stepsOf(run).at(-1)).toBe('Sorted.');
  });

  test('ends when another skill is typed', async () => {
    const [run] = await runsOf((session) => session.typed(tidy).reply('Which column?').typed(ship).reply('Shipped.'));
    expect([stepsOf(run), run!.next]).toEqual([['Which column?'], '/ship']);
  });

  test('ends with the call to the skill that the answer leads to', async () => {
    const [run] = await runsOf((session) =>
      session.typed(tidy).reply('Ship it?').prompt('yes').called(ship).bash('git push').interrupt(),
    );
    expect([stepsOf(run), run!.ended]).toEqual([['Ship it?', 'yes', 'Skill'], 'completed']);
  });

  test('is still running while its question is fresh', async () => {
    const [run] = await runsOf((session) => session.typed(tidy).reply('Which column?'), Date.now() - MINUTE);
    expect(run!.ended).toBe('running');
  });
});

describe('a run that has changed files', () => {
  test.each([
    ['sí, por favor', 4],
    ['はい、コミットしてください', 4],
    [NEW_WORK, 2],
    ['Is CI green?', 2],
  ])('takes up its offer only on a plain answer: %s', async (message, length) => {
    const [run] = await runsOf((session) =>
      edit(session.typed(tidy)).reply('Shall I commit?').prompt(message).reply('Done.'),
    );
    expect(run!.steps).toHaveLength(length);
  });

  test('ends at new work after a commit and an offer', async () => {
    const [run] = await runsOf((session) =>
      session.typed(ship).bash('git commit -m a').reply('Shall I push?').prompt(NEW_WORK).reply('Hm.'),
    );
    expect([run!.steps.length, run!.next, run!.nextReply]).toEqual([2, NEW_WORK, 'Hm.']);
  });

  test('goes on when the next turn works through its open tasks', async () => {
    const [run] = await runsOf((session) => {
      edit(addTask(session.typed(tidy), 1))
        .reply('Ready for feedback.')
        .prompt(NEW_WORK);
      return setTask(session, 1, 'completed').reply('All done.').prompt('push').reply('Pushed.');
    });
    expect(run!.next).toBe('push');
  });
});

describe('a run that stops short', () => {
  test.each(['もう一度', 'Please try again, the network is back'])('goes on after an outage: %s', async (retry) => {
    const [run] = await runsOf((session) =>
      outage(session.typed(tidy).bash('sort'))
        .pause(5 * HOUR)
        .prompt(retry)
        .reply('Sorted.'),
    );
    expect([run!.ended, stepsOf(run).at(-1)]).toEqual(['completed', 'Sorted.']);
  });

  test('goes on after Esc when the model takes up the same file', async () => {
    const [run] = await runsOf((session) =>
      edit(edit(session.typed(tidy)).interrupt().prompt('Leave the heading where it is')).reply('Sorted.'),
    );
    expect(run!.ended).toBe('completed');
  });

  test.each([
    ['interrupted', (session: TranscriptWriter) => session.interrupt()],
    ['error', outage],
    ['unfinished', (session: TranscriptWriter) => session],
  ])('is %s when other work follows', async (ended, stop) => {
    const [run] = await runsOf((session) => stop(session.typed(tidy).bash('sort')).prompt(NEW_WORK).reply('Hm.'));
    expect(run).toMatchObject({ ended, next: NEW_WORK });
  });
});

describe('a skill that is one step of a larger job', () => {
  const workThroughTasks = (session: TranscriptWriter) => {
    setTask(addTask(addTask(session, 1), 2), 1, 'in_progress')
      .called(tidy)
      .bash('diff')
      .bash('sort')
      .bash('test');
    return setTask(setTask(session, 1, 'completed'), 2, 'in_progress')
      .bash('other work')
      .reply('All done.');
  };

  test('ends when the model starts the next task of that job', async () => {
    const [run] = await runsOf((session) => workThroughTasks(session.prompt('Fix both')));
    expect(stepsOf(run)).toEqual(['diff', 'sort', 'test', 'TaskUpdate']);
  });

  test('gives the rest back to the skill that loaded it', async () => {
    const [outer, inner] = await runsOf((session) => workThroughTasks(session.typed(ship)));
    expect(outer!.steps.filter(({ handedTo }) => handedTo === inner!.id)).toHaveLength(4);
    expect(outer!.ownTokens.output + inner!.ownTokens.output).toBe(outer!.tokens.output);
  });

  test('keeps going through a list that was made for it', async () => {
    const [run] = await runsOf((session) => {
      addTask(addTask(session.prompt('Do the plan'), 1), 2).called(tidy);
      setTask(session, 1, 'in_progress').bash('a').bash('b').bash('c');
      return setTask(setTask(session, 1, 'completed'), 2, 'in_progress').reply('All done.');
    });
    expect(stepsOf(run).at(-1)).toBe('All done.');
  });
});

test('a wrapper and the skill that it loads share their steps, and only one is charged for each', async () => {
  const [wrapper, loaded] = await runsOf((session) =>
    session.typed(ship).called(tidy).reply('Which column?').prompt('The date').bash('sort').reply('Sorted.'),
  );
  expect(wrapper!.steps.map(({ handedTo }) => handedTo)).toEqual([undefined, ...Array(4).fill(loaded!.id)]);
  expect(wrapper!.handedTo).toBe(loaded!.id);
  expect(wrapper!.ownTokens.output + loaded!.ownTokens.output).toBe(wrapper!.tokens.output);
});
