import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import { loadRevisionBody } from '../../../src/engine/store/revisions.ts';
import { reserveSpend, unattendedSpendSince } from '../../../src/engine/store/spending.ts';
import { listUserGrades, saveUserGrade } from '../../../src/engine/store/user-grades.ts';
import { loadTargetRuns, resolveAssessmentTarget } from '../../../src/features/assess/target.ts';
import { checkFutureRuns } from '../../../src/features/doctor/history.ts';
import { forget } from '../../../src/features/history/forget.ts';
import { daysAgo } from '../../support/home.ts';
import { findMarker } from '../store/stored-text/support.ts';
import { newHistory, ship, tidy } from './support.ts';

/** Twenty days ago: a run with a sub-agent and a later turn, then another run, and a forked skill. */
async function newOldRuns() {
  const history = await newHistory();
  const { home, workspace } = history;
  const session = home.session({ at: daysAgo(20) }).typed(tidy, 'FIRST');
  session.delegate('helper', 'FIRST', (agent) => agent.reply('FIRST')).reply('Sorted.');
  session.prompt('FIRST again').reply('Again.').typed(ship).reply('Shipped.').prompt('/review FORKED');
  session.subAgent('forked').user('Review FORKED.', { isMeta: true }).reply('FORKED is fine.').save();
  session.save();
  const sync = (executionDays: number | null, daysAhead = 0) =>
    catchUp({
      ...workspace,
      config: { ...workspace.config, retention: { executionDays } },
      now: () => Date.now() + daysAhead * DAY,
    });
  const list = () => listInvocations(workspace.store).reverse();
  return { ...history, sync, list, captured: () => list().map((run) => run.captured) };
}

test.each([
  ['9 days typed for 90', 9, 0, 90],
  ['a retention that is taken back', 9, 0, null],
  ['a clock that is months ahead', 90, 100, 90],
])('runs that were erased by %s come back whole', async (_cause, days, daysAhead, daysMeant) => {
  const { sync, captured, executions } = await newOldRuns();
  const whole = await executions(3);
  await sync(days, daysAhead);
  expect(captured()).toEqual([false, false, false]);
  await sync(daysMeant);
  expect(captured()).toEqual([true, true, true]);
  expect(await executions(3)).toEqual(whole);
});

test('runs that were too old at the first import come with their texts once the typo is gone', async () => {
  const { workspace, sync, list } = await newOldRuns();
  await sync(9);
  await sync(90);
  const texts = list().map(({ skill, revision }) => loadRevisionBody(workspace.store, skill, revision ?? ''));
  expect(texts).toEqual(['Sort the list.', 'Ship it.', 'Review $ARGUMENTS.']);
});

test("the user's own grades outlast a typo", async () => {
  const { workspace, sync, list } = await newOldRuns();
  await sync(90);
  saveUserGrade(workspace.store, list()[0]!.id, 'sorts', 'met');
  await sync(9);
  expect(listUserGrades(workspace.store)).toHaveLength(1);
});

test.each([90, 9])(
  'runs that were forgotten under %i days stay so, and the run between them comes back',
  async (days) => {
    const { home, workspace, sync, list, captured } = await newOldRuns();
    await sync(days);
    for (const index of [0, 2]) forget(workspace, { kind: 'execution', id: list()[index]!.id });
    await sync(9);
    await sync(null);
    expect([captured(), findMarker(home, 'FIRST'), findMarker(home, 'FORKED')]).toEqual([[false, true, false], [], []]);
  },
);

test('a clock that is a year ahead erases nothing, so even runs with no transcript survive it', async () => {
  const { home, sync, captured } = await newOldRuns();
  await sync(90);
  fs.rmSync(home.paths.transcripts, { recursive: true });
  expect((await sync(90, 365)).clockWarning).toContain('retention erases nothing more for a day');
  expect([(await sync(90)).clockWarning, captured()]).toEqual([null, [true, true, true]]);
});

test('a clock that has jumped is believed once it has kept going for a day', async () => {
  const { sync, captured } = await newOldRuns();
  for (const daysAhead of [0, 365, 366.1]) await sync(90, daysAhead);
  expect(captured()).toEqual([false, false, false]);
});

test('time that goes forward has no transcript read again', async () => {
  const { sync } = await newOldRuns();
  await sync(90);
  expect((await sync(90, 1)).changedFiles).toBe(0);
});

test('a run that is dated in the future is not assessed, and doctor mentions it', async () => {
  const { home, workspace, invocations } = await newHistory();
  for (const days of [1, -365])
    home
      .session({ at: daysAgo(days) })
      .typed(ship)
      .reply('Shipped.')
      .save();
  const [past] = await invocations();
  expect([...loadTargetRuns(workspace, await resolveAssessmentTarget(workspace, 'ship')).keys()]).toEqual([past!.id]);
  expect(checkFutureRuns(workspace)).toMatchObject([
    { status: 'warning', message: expect.stringContaining('1 run dated in the future') },
  ]);
});

test("what was spent under a clock that was a year ahead does not use up this week's budget", async () => {
  const { store } = (await newHistory()).workspace;
  reserveSpend(store, daysAgo(-365), 5, true);
  reserveSpend(store, daysAgo(0), 1, true);
  expect(unattendedSpendSince(store, daysAgo(3))).toBe(1);
});
