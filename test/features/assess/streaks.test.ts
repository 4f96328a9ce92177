import { expect, test } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { findDecline } from '../../../src/core/domain/decline.ts';
import { groupIntoStreaks } from '../../../src/core/domain/streaks.ts';
import { newLibrary } from './support.ts';

const inSessions = (sessions: string, gap = 1) => [...sessions].map((session, index) => ({ session, at: index * gap }));

test("a session's runs are one streak, even between another's", () => {
  expect(groupIntoStreaks(inSessions('abab'))).toEqual([
    [0, 2],
    [1, 3],
  ]);
});

test('a fifth run starts a new streak', () => {
  expect(groupIntoStreaks(inSessions('aaaaa'))).toEqual([[0, 1, 2, 3], [4]]);
});

test('so does a run in a session that is resumed a day later', () => {
  expect(groupIntoStreaks(inSessions('aa', DAY))).toEqual([[0], [1]]);
});

test('a decline is dated from the first failure of its first streak', () => {
  const observations = inSessions('aabcde').map((run) => ({
    held: run.at === 0,
    run: { ...run, id: `${run.at}`, agent: 'claude', revision: null, model: null, clientVersion: null, project: null },
  }));
  expect(findDecline('a', 0.95, observations)).toMatchObject({ execution: '1', confirmedAt: 5 });
});

test('one task tried four times in a session confirms no alarm, and three more sessions do', async () => {
  const { ran, session, skill, assess } = await newLibrary();
  ran('++++++');
  const attempts = session();
  for (let attempt = 0; attempt < 4; attempt++) attempts.typed(skill).reply('Looks fine.');
  attempts.save();
  expect(await assess()).toMatchObject({ watched: 10, alarm: 'suspected' });
  ran('---');
  expect((await assess()).alarm).toBe('confirmed');
});
