import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { loadExecution } from '../../../src/engine/store/executions.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import type { WatchEvent } from '../../../src/features/watch/events.ts';
import { createSessionPoller } from '../../../src/features/watch/session-poller.ts';
import { runWatcher } from '../../../src/features/watch/watcher.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { newLibrary, ROUNDS } from '../assess/support.ts';
import { eventually } from './support.ts';

function hookLine(home: Home, session: string, skill = 'plan') {
  const line = { ts: new Date().toISOString(), event: 'skill-invoke', skill, session_id: session };
  if (!fs.existsSync(home.paths.telemetry)) home.write(home.paths.telemetry, '');
  fs.appendFileSync(home.paths.telemetry, `${JSON.stringify(line)}\n`);
}

/** Runs a watcher in this process, on a clock that the test can move. */
async function watching(home: Home) {
  const stopping = new AbortController();
  const events: WatchEvent[] = [];
  const clock = { ahead: 0 };
  const now = () => Date.now() + clock.ahead;
  const done = runWatcher(home.paths, { signal: stopping.signal, tell: (event) => events.push(event), now });
  const stop = () => {
    stopping.abort();
    return done;
  };
  onTestFinished(stop);
  const told = (kind: WatchEvent['kind']) => events.filter((event) => event.kind === kind);
  const hears = (kind: WatchEvent['kind'], times = 1) => eventually(() => expect(told(kind)).toHaveLength(times));
  await hears('watching');
  return { told, hears, clock, stop };
}

describe('following a session', () => {
  test('a transcript that comes after its hook line, and a turn that ends later still, need no sweep', async () => {
    const home = newHome();
    const workspace = await home.workspace();
    const follow = createSessionPoller();
    const settle = async () => {
      while (await follow(workspace, false));
    };
    const ended = () =>
      loadExecution(workspace.store, listInvocations(workspace.store)[0]!.id, { now: Date.now() })?.ended;
    const session = home.session({ at: Date.now() });
    hookLine(home, session.id);
    await settle();
    expect(ended()).toBeUndefined();
    session.typed(home.skill('plan')).bash('make').save();
    await settle();
    expect(ended()).toBe('running');
    session.reply('Planned.').save();
    await settle();
    expect(ended()).toBe('completed');
    home.session({ at: Date.now(), id: session.id, agent: 'a1' }).prompt('Look.').reply('Seen.').save();
    expect(await follow(workspace, false)).toMatchObject({ changedFiles: 1 });
  });

  test('other sessions cost nothing until the sweep', async () => {
    const home = newHome();
    const workspace = await home.workspace();
    const follow = createSessionPoller();
    await follow(workspace, true);
    home.session().typed(home.skill('plan')).reply('Planned.').save();
    expect(await follow(workspace, false)).toBeNull();
    expect(await follow(workspace, true)).toMatchObject({ changedFiles: 1 });
  });
});

describe('the watcher', () => {
  test('reads telemetry that was missing, then rotated, then deleted with its folder', async () => {
    const home = newHome();
    const { hears } = await watching(home);
    await hears('auditing');
    await hears('audited');
    hookLine(home, 's1', 'one');
    await hears('stored', 1);
    fs.renameSync(home.paths.telemetry, `${home.paths.telemetry}.1`);
    hookLine(home, 's2', 'two');
    await hears('stored', 2);
    fs.rmSync(`${home.claude}/telemetry`, { recursive: true });
    hookLine(home, 's3', 'three');
    await hears('stored', 3);
  });

  test('loses no line of a burst, and goes on when the telemetry cannot be watched', async () => {
    const home = newHome();
    await home.ok('audit');
    fs.mkdirSync(`${home.claude}/telemetry`, { recursive: true });
    fs.symlinkSync(home.paths.telemetry, home.paths.telemetry);
    const { told } = await watching(home);
    await eventually(() => expect(JSON.stringify(told('problem'))).toContain('Cannot watch'));
    fs.rmSync(home.paths.telemetry);
    for (let line = 0; line < 30; line++) {
      hookLine(home, `s${line}`);
      await sleep(10);
    }
    await eventually(() => expect(told('stored').reduce((sum, event: any) => sum + event.invocations, 0)).toBe(30));
  });

  test('is still the only one after its config is edited, or its state folder deleted', async () => {
    const home = newHome();
    await home.ok('audit');
    const { hears } = await watching(home);
    home.write(home.paths.config, { staleDays: 9 });
    await hears('reloaded');
    expect(await home.json('schedule', 'status')).toMatchObject({ watching: true });
    fs.rmSync(home.paths.state, { recursive: true });
    await hears('audited');
    expect(await home.json('schedule', 'status')).toMatchObject({ watching: true });
  });

  test('audits once, not again after a restart, and again on waking past the next time', async () => {
    const home = newHome();
    const first = await watching(home);
    await first.hears('audited');
    await first.stop();

    const { hears, told, clock } = await watching(home);
    for (const count of [1, 2]) {
      hookLine(home, 's', `skill-${count}`);
      await hears('stored', count);
    }
    expect(told('auditing')).toEqual([]);
    clock.ahead = 8 * DAY;
    await hears('auditing');
  });

  test('outlives a broken config, backs off from the failing audit, and takes up the fixed one', async () => {
    const home = newHome();
    const { hears, told, clock } = await watching(home);
    await hears('audited');
    home.write(home.paths.config, 'audit: { cron: "every monday" }');
    await hears('problem');
    expect(told('problem')[0]).toMatchObject({ message: expect.stringContaining('not a schedule') });
    clock.ahead = 8 * DAY;
    await hears('audit-failed');
    clock.ahead += 120_000;
    for (const count of [1, 2]) {
      hookLine(home, 's', `skill-${count}`);
      await hears('stored', count);
    }
    expect(told('auditing')).toHaveLength(2);

    clock.ahead = 0;
    home.write(home.paths.config, 'audit: { cron: "*/2 * * * * *" }');
    await eventually(() => expect(told('audited').length).toBeGreaterThan(2));
  });

  test('only one runs, and a killed one leaves no lock', async () => {
    const home = newHome();
    await home.ok('audit');
    const first = home.run('watch');
    await eventually(() => expect(first.output.stdout).toContain('Watching'));
    expect(await home.run('watch')).toMatchObject({ code: 2, stderr: expect.stringContaining('Another watcher') });
    expect(await home.json('schedule', 'status')).toMatchObject({ watching: true });
    first.child.kill('SIGKILL');
    await first;
    const next = home.run('watch');
    await eventually(() => expect(next.output.stdout).toContain('Watching'));
    next.child.kill('SIGINT');
    expect(await next).toMatchObject({ code: 0, stderr: '' });
  });

  test('stores runs while an audit waits for its judge, and a signal ends both with exit 0', async () => {
    const home = newHome();
    const skill = home.skill('plan');
    home.write(`${skill.folder}/assertions.yaml`, { assertions: [{ id: 'why', text: 'Says why' }] });
    for (let run = 0; run < 3; run++) home.session().typed(skill).reply('Planned.').save();
    const judge = { command: `echo $$ > ${home.tmp}/judge; exec sleep 300` };
    home.write(home.paths.config, { budget: { weeklyUsd: 1 }, judge });
    const watcher = home.run('watch');
    await eventually(() => expect(home.read(`${home.tmp}/judge`)).toMatch(/\d\n/));
    hookLine(home, 's');
    await eventually(() => expect(watcher.output.stdout).toContain('Stored 1 new use.'));

    watcher.child.kill('SIGTERM');
    expect(await watcher).toMatchObject({ code: 0, stderr: '' });
    const state = () => home.spawn('/bin/sh', ['-c', `ps -o stat= -p ${home.read(`${home.tmp}/judge`)}`]);
    await eventually(async () => expect((await state()).stdout).toMatch(/^(Z.*\n)?$/));
    expect(await home.json('schedule', 'status')).toMatchObject({ audit: { due: true } });
  });
});

describe.skipIf(!hasClaude)('with the real Claude Code', () => {
  test('a signal during a battle exits 0, and the battle can be resumed', async () => {
    const { home, ran } = await newLibrary([ROUNDS], { budget: { weeklyUsd: 50 } });
    const tasks = [{ id: 'totals', prompt: 'Round the totals.', confirmed: true }];
    home.write(`${home.paths.state}/assertions/round.yaml`, { assertions: [ROUNDS], tasks });
    ran('-----');
    const model = await connectClaude(home);
    model.reply = () => ({ text: 'ROUNDED', delayMs: 300_000 });
    const watcher = home.run('watch');
    await eventually(() => expect(model.requests).not.toEqual([]), 90_000);
    watcher.child.kill('SIGINT');
    expect(await watcher).toMatchObject({ code: 0, stderr: '' });

    model.reply = () => 'ROUNDED';
    const { battle } = await home.json('assess', 'round');
    expect(await home.json('battle', '--resume', battle.id, '--repeats', '1', '--yes')).toMatchObject({
      status: 'done',
    });
  });
});
