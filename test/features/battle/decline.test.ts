import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { confirmedTasks } from '../../../src/core/domain/battle.ts';
import { startsUnattended } from '../../../src/core/domain/escalation.ts';
import { listBattles, loadBattle, saveBattle } from '../../../src/engine/store/battles.ts';
import { resolveAssessmentTarget } from '../../../src/features/assess/target.ts';
import { updateDeclineBattle } from '../../../src/features/battle/decline/queue.ts';
import { refreshDeclineBattle } from '../../../src/features/battle/decline/refresh.ts';
import { loadTaskFile } from '../../../src/features/battle/task-file.ts';
import { daysAgo } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { newLibrary, ROUNDS } from '../assess/support.ts';

const TASKS = [0, 1, 2].map((n) => ({ id: `task-${n}`, prompt: `Round the totals, case ${n}.`, confirmed: true }));

async function library(tasks: object[] = TASKS) {
  const made = await newLibrary();
  const { home, workspace } = made;
  const suite = home.write(`${home.paths.state}/assertions/round.yaml`, { assertions: [ROUNDS], tasks });
  const load = (id: string) => loadBattle(workspace.store, id)!;
  return {
    ...{ ...made, suite, load },
    async follow(options = {}) {
      const assessment = await made.assess(options);
      return (await updateDeclineBattle(workspace, await resolveAssessmentTarget(workspace, 'round'), assessment))!;
    },
    finish: (id: string) => saveBattle(workspace.store, { ...load(id), status: 'done', ranAt: Date.now() }),
    statuses: () =>
      listBattles(workspace.store)
        .map(({ status }) => status)
        .sort(),
  };
}

it('queues the current text, the last healthy one, rivals and the baseline, with no assessment before the edit', async () => {
  const { home, ran, follow, load } = await library();
  ran('++++++');
  const description = 'Rounds invoice totals to whole cents.';
  ran('------', home.skill('round', { body: 'AFTER', description }));
  home.skill('round-totals', { description });
  home.skill('round-twin', { description, body: 'AFTER' });
  home.skill('deploy');
  const battle = await follow();
  expect(battle).toMatchObject({ status: 'queued', cause: 'confirmed' });
  expect(load(battle.id).contenders).toMatchObject([
    { name: 'round', text: expect.stringContaining('AFTER') },
    { name: expect.stringMatching(/^round@/), text: expect.stringContaining('Steps for round.') },
    { name: 'round-totals' },
    { name: 'baseline' },
  ]);
});

it('reports whether a low band or a confirmed alarm is the cause, without a second battle', async () => {
  const { ran, follow } = await library();
  const starts = (battle: any) =>
    (['confirmed', 'degraded', 'never'] as const).map((auto) => startsUnattended(auto, battle));
  ran('+++++');
  expect(await follow()).toBeNull();
  ran('-');
  const low = await follow();
  expect(starts(low)).toEqual([false, true, false]);
  ran('----');
  const confirmed = await follow();
  expect([confirmed.id, ...starts(confirmed)]).toEqual([low.id, true, true, false]);
});

it('withdraws on recovery, and gives a later decline a battle of its own', async () => {
  const { ran, follow, statuses } = await library();
  ran('++++-');
  const first = await follow();
  ran('+++++');
  expect([await follow(), statuses()]).toEqual([null, ['withdrawn']]);
  ran('-');
  expect((await follow()).id).not.toBe(first.id);
  expect(statuses()).toEqual(['queued', 'withdrawn']);
});

it("withdraws a renamed skill's battle, and queues one under its new name", async () => {
  const { home, skill, workspace, ran, follow, statuses } = await library();
  ran('-----');
  await follow();
  fs.rmSync(skill.folder, { recursive: true });
  home.skill('round-up', { body: skill.body });
  await follow();
  expect(statuses()).toEqual(['queued', 'withdrawn']);
  expect(listBattles(workspace.store, 'round-up')).toMatchObject([{ status: 'queued' }]);
});

it('does not queue again for failures that already had a battle, when a smaller sample looked healthy in between', async () => {
  const { ran, follow, finish, statuses } = await library();
  ran('+-+++');
  const { id } = await follow();
  expect(await follow({ sample: 3 })).toBeNull();
  expect(await follow()).toMatchObject({ id, status: 'queued' });
  finish(id);
  await follow({ sample: 3 });
  ran('-');
  expect([await follow(), statuses()]).toMatchObject([{ id, status: 'done' }, ['done']]);
});

it('gives an edit a new battle only when its own runs fail', async () => {
  const { home, ran, follow, finish, statuses } = await library();
  ran('+++------');
  const { id } = await follow();
  finish(id);
  const fixed = home.skill('round', { body: 'FIXED' });
  expect((await follow()).id).toBe(id);
  ran('++++', fixed);
  expect(await follow()).toMatchObject({ id, cause: 'confirmed' });
  ran('---', home.skill('round', { body: 'WORSE' }));
  await follow();
  expect(statuses()).toEqual(['done', 'queued']);
});

it('tests the text that is installed when it runs, and withdraws when the skill is gone', async () => {
  const { home, skill, workspace, ran, follow, load, statuses } = await library();
  ran('-----');
  const { id } = await follow();
  home.skill('round', { body: 'EDITED' });
  expect((await refreshDeclineBattle(workspace, load(id))).contenders[0]?.text).toContain('EDITED');
  fs.rmSync(skill.folder, { recursive: true });
  expect([await follow(), statuses()]).toEqual([null, ['withdrawn']]);
});

it('does not freeze the texts of a battle that stopped before its first trial', async () => {
  const { home, workspace, ran, follow, load } = await library();
  ran('------');
  const { id } = await follow();
  const stop = { kind: 'over-budget', message: 'No money.' } as const;
  const textAfter = async (change: object) => {
    saveBattle(workspace.store, { ...load(id), status: 'stopped', ranAt: Date.now(), ...change });
    home.skill('round', { body: 'MENDED' });
    return (await refreshDeclineBattle(workspace, load(id))).contenders[0]?.text;
  };
  expect(await textAfter({ stop: null })).not.toContain('MENDED');
  expect(await textAfter({ stop, costUsd: 0.1 })).not.toContain('MENDED');
  expect(await textAfter({ stop, costUsd: 0 })).toContain('MENDED');
});

it('keeps the model and judge that it was started with, when it stopped before its first trial', async () => {
  const { workspace, ran, follow, load } = await library();
  ran('------');
  const { id } = await follow();
  const settings = { ...load(id).settings, models: ['haiku'], repeats: 2, judging: { judge: 'none' as const } };
  const stop = { kind: 'outage', message: 'Down.' } as const;
  saveBattle(workspace.store, { ...load(id), settings, status: 'stopped', stop, ranAt: Date.now() });
  await refreshDeclineBattle(workspace, load(id));
  expect((await refreshDeclineBattle(workspace, load(id))).settings).toEqual(settings);
});

it('tests the installed text also when it is given other tasks', async () => {
  const { home, ran, follow, load } = await library();
  ran('-----');
  const { id } = await follow();
  home.skill('round', { body: 'EDITED' });
  const tasks = home.write('tasks.yaml', { assertions: [ROUNDS], tasks: TASKS.slice(1) });
  expect((await home.json('battle', '--resume', id, '--tasks', tasks, '--dry-run')).plan.tasks).toHaveLength(2);
  expect(load(id).contenders[0]?.text).toContain('EDITED');
});

it('queues afresh once its battle has been erased', async () => {
  const { workspace, ran, follow } = await library();
  ran('-----');
  await follow();
  workspace.store.statement('delete from battles').run();
  expect(await follow()).toMatchObject({ status: 'queued' });
});

it('queues one battle when several processes find the decline at once', async () => {
  const { home, ran, statuses } = await library([]);
  ran('-----');
  const results = await Promise.all([1, 2, 3].map(() => home.json('assess', 'round', '--no-log')));
  expect([new Set(results.map(({ battle }) => battle.id)).size, statuses()]).toEqual([1, ['needs-tasks']]);
});

it('drafts tasks from the failed runs with their commits, and takes only those that a person confirms', async () => {
  const { home, skill, workspace, follow, load } = await library([]);
  const commit = (days: number) => {
    home.env.GIT_COMMITTER_DATE = new Date(daysAgo(days)).toISOString();
    home.git('commit', '-q', '--allow-empty', '-m', `${days}`);
    return home.git('rev-parse', 'HEAD').trim();
  };
  home.git('init', '-qb', 'main');
  const commits = [commit(9), commit(7), commit(2)];
  const run = (days: number, request: string, reply = 'Looks fine.') =>
    home
      .session({ at: daysAgo(days) })
      .typed(skill, request)
      .reply(reply)
      .save();
  run(10, 'before git');
  run(8, 'March: #1');
  run(6, 'April');
  run(5, 'went well', 'ROUNDED');
  const { id, status, tasksFile } = await follow();
  const file = tasksFile!;
  expect([status, load(id).project, fs.statSync(file).mode & 0o777]).toEqual(['needs-tasks', home.project, 0o600]);
  expect(loadTaskFile(file)).toMatchObject([
    { prompt: 'April', commit: commits[1], confirmed: false },
    { prompt: 'March: #1', commit: commits[0], confirmed: false },
    { prompt: 'before git', commit: null, confirmed: false },
  ]);
  expect((await home.run('battle', '--resume', id, '--yes')).stderr).toContain('confirmed');

  const edited = home.read(file).replace('confirmed: false', 'confirmed: true');
  home.write(file, `${edited}oops: [`);
  expect(await follow()).toMatchObject({
    id,
    status: 'needs-tasks',
    obstacle: expect.stringContaining('not valid YAML'),
  });
  home.write(file, edited);
  const ready = await refreshDeclineBattle(workspace, load(id));
  expect([ready.status, ready.assertions, confirmedTasks(ready)]).toMatchObject([
    'queued',
    [{ id: 'rounds' }],
    [{ prompt: 'April' }],
  ]);
  await follow();
  expect(home.read(file)).toBe(edited);
});

describe.skipIf(!hasClaude)('with the real Claude Code', () => {
  it('replays nothing unconfirmed, and --resume runs what was confirmed', async () => {
    const { home, skill, session } = await library([]);
    const model = await connectClaude(home);
    for (const request of ['FIRST', 'SECOND', 'THIRD'])
      session().typed(skill, `${request}-REQUEST`).reply('No.').save();
    const { battle } = await home.json('assess', 'round', '--battle');
    expect([battle.status, model.requests.length]).toEqual(['needs-tasks', 0]);
    home.write(battle.tasksFile, home.read(battle.tasksFile).replace('confirmed: false', 'confirmed: true'));
    model.reply = () => 'ROUNDED';
    const done = await home.json('battle', '--resume', battle.id, '--repeats', '1', '--judge', 'none', '--yes');
    expect(done).toMatchObject({ status: 'done', contenders: [{ score: 100 }, { score: 100 }] });
    expect(new Set(model.requests.flatMap(({ text }) => text.match(/[A-Z]+-REQUEST/g) ?? []))).toEqual(
      new Set(['THIRD-REQUEST']),
    );
  }, 120_000);

  it('runs the battle for assess --battle once, and needs no judge for a suite of checks', async () => {
    const { home, ran } = await library(TASKS.slice(0, 1));
    const model = await connectClaude(home);
    ran('-----');
    expect([(await home.ok('assess', 'round')).stdout, model.requests]).toEqual([
      expect.stringContaining('battle --resume'),
      [],
    ]);
    expect((await home.ok('assess', 'round', '--battle')).stdout).not.toContain('is queued');
    const run = async () => [(await home.json('assess', 'round', '--battle')).battle, model.requests.length];
    const first = await run();
    expect(first[0]).toMatchObject({ status: 'done', report: expect.stringContaining(home.paths.state) });
    expect(await run()).toEqual(first);
  }, 120_000);
});
