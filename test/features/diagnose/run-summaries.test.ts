import { expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import { loadRunSummaries } from '../../../src/features/diagnose/run-summaries.ts';
import { newHome } from '../../support/home.ts';

/** One run of `plan` and then one of `ship`, whose summaries are stored. */
async function newHistory() {
  const home = newHome();
  const workspace = await home.workspace();
  home.session().typed(home.skill('plan')).reply('Planned.').save();
  const session = home.session().typed(home.skill('ship')).bash('git push', 'ok');
  session.save();
  const listEndings = async () => {
    await catchUp(workspace);
    const runs = listInvocations(workspace.store);
    const summaries = loadRunSummaries(workspace, runs);
    return Object.fromEntries(runs.map(({ id, skill }) => [skill, summaries.get(id)?.ended]));
  };
  await listEndings();
  return { session, listEndings, run: (sql: string) => workspace.store.statement(sql).run() };
}

test('stored summaries are used, each for its own run', async () => {
  const { listEndings, run } = await newHistory();
  run("update run_summaries set summary = json_set(summary, '$[1]', 'error') where skill = 'plan'");
  expect(await listEndings()).toEqual({ plan: 'error', ship: 'unfinished' });
});

test('a run that has grown is summarized again', async () => {
  const { session, listEndings } = await newHistory();
  session.reply('Shipped.').save();
  expect(await listEndings()).toEqual({ plan: 'completed', ship: 'completed' });
});

test('a damaged summary is worked out again', async () => {
  const { listEndings, run } = await newHistory();
  run("update run_summaries set summary = '{'");
  expect(await listEndings()).toEqual({ plan: 'completed', ship: 'unfinished' });
});
