import { describe, expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { estimateAudit } from '../../../src/features/audit/estimate.ts';
import { scriptedRunner } from '../battle/support.ts';
import { eventually } from '../watch/support.ts';
import { newLibrary, ROUNDS } from './support.ts';

const JUDGED = { assertions: [ROUNDS, { id: 'clear', text: 'Is easy to follow' }] };

describe('the judge', () => {
  test('is not called until there is a weekly budget, nor for a skill that is gone', async () => {
    const { home, skill, ran, audit, judge } = newLibrary();
    const { command, prompts } = judge();
    ran(skill('plan', JUDGED), '+++');
    home.write(`${home.paths.state}/assertions/gone.yaml`, JUDGED);
    ran({ name: 'gone', body: 'Gone.' }, '+++');
    home.write(home.paths.config, { judge: { command } });
    expect((await audit()).findings).toMatchObject([
      { kind: 'unjudged', message: expect.stringContaining('weeklyUsd') },
    ]);
    expect(prompts()).toEqual([]);

    home.write(home.paths.config, { judge: { command }, budget: { weeklyUsd: 5 } });
    const said: string[] = [];
    const { told } = await audit({ announce: (sentence) => said.push(sentence) });
    await audit();
    expect([told, prompts().length]).toEqual([[], 3]);
    expect(said).toEqual([expect.stringMatching(/^plan: 3 calls .* paid by .* cap \$5/)]);
  });

  test('is not called for an estimate, which counts its calls and skips a broken suite', async () => {
    const { home, skill, ran, judge } = newLibrary();
    const { command, prompts } = judge();
    ran(skill('plan', JUDGED), '+++');
    ran(skill('broken', 'assertions: ['), '+++');
    home.write(home.paths.config, { judge: { command }, budget: { weeklyUsd: 5 } });
    const workspace = await home.workspace();
    await catchUp(workspace);
    expect((await estimateAudit(workspace, {})).judging).toMatchObject([{ skill: 'plan', estimate: { calls: 3 } }]);
    expect(prompts()).toEqual([]);
  });

  test('grades failing and much used skills first, and stops at the budget for the week', async () => {
    const { home, skill, ran, audit, judge } = newLibrary();
    const { command, prompts } = judge();
    ran(skill('a-rare', JUDGED), '+++');
    ran(skill('b-busy', JUDGED), '++++++++');
    ran(skill('c-suspect', JUDGED), '+--');
    home.write(home.paths.config, { judge: { command }, budget: { weeklyUsd: 0.55 } });
    await audit();
    await audit();
    const judged = prompts().map((prompt) => /(a-rare|b-busy|c-suspect):/.exec(prompt)?.[1]);
    expect(judged.slice(0, 5)).toEqual(['c-suspect', 'c-suspect', 'c-suspect', 'b-busy', 'b-busy']);
    // A new audit knows only the estimate of its first call, so it can pass the cap by that one.
    expect(judged.length).toBeLessThanOrEqual(6);
  });

  test('is named with its payer in the reports and by the watcher, since nobody reads their stderr', async () => {
    const { home, skill, ran, judge } = newLibrary();
    ran(skill('plan', JUDGED), '+++');
    home.write(home.paths.config, { judge: { command: judge().command }, budget: { weeklyUsd: 5 } });
    const watcher = home.run('watch');
    await eventually(() => expect(watcher.output.stdout).toContain('The audit '));
    watcher.child.kill('SIGTERM');
    expect((await watcher).stdout).toContain('spent $0.30, paid by whatever account it uses');
    for (const format of ['md', 'html'])
      expect(home.read(`${home.paths.state}/audits/latest.${format}`)).toContain('paid by whatever account it uses');
    expect(await home.json('audit')).toMatchObject({ costUsd: 0, paidBy: [] });
  });

  test('does not discard grades from another judge', async () => {
    const { home, skill, ran, audit, judge } = newLibrary();
    ran(skill('plan', JUDGED), '+++');
    const byHand = await home.json('assess', 'plan', '--judge-command', judge().command);
    expect((await audit()).of('plan')).toMatchObject({ id: byHand.id, counts: { pass: 2, untestable: 0 } });
  });
});

describe('battles', () => {
  function declining() {
    const library = newLibrary();
    const tasks = [1, 2, 3].map((n) => ({ id: `task-${n}`, prompt: `Round, case ${n}.`, confirmed: true }));
    for (const [name, runs] of [
      ['broken', '-----'],
      ['unlucky', '++-'],
    ] as const) {
      library.ran(library.skill(name, { assertions: [ROUNDS], tasks }, { body: 'BEFORE' }), '+++++');
      library.ran(library.skill(name, undefined, { body: 'AFTER' }), runs);
    }
    return library;
  }
  const rounding = () => scriptedRunner(({ contender }) => (contender.text?.includes('BEFORE') ? 'ROUNDED' : 'Fine'));

  test.each([
    ['confirmed', 0, ['queued', 'queued']],
    ['never', 50, ['queued', 'queued']],
    ['confirmed', 50, ['done', 'queued']],
    ['degraded', 50, ['done', 'done']],
  ])('with auto: %s and $%d a week end up %s', async (auto, weeklyUsd, statuses) => {
    const { home, audit } = declining();
    home.write(home.paths.config, { battle: { auto }, budget: { weeklyUsd } });
    const { of } = await audit({ runner: rounding() });
    expect(['broken', 'unlucky'].map((name) => of(name).battle?.status)).toEqual(statuses);
  });

  test('an estimate counts only the queued ones that an audit would run', async () => {
    const { home, audit } = declining();
    await audit();
    const { battles } = await estimateAudit(await home.workspace(), { runner: rounding() });
    expect(battles.map(({ skill }) => skill)).toEqual(['broken']);
  });

  test('a result is a new finding, and is not paid for twice', async () => {
    const { home, audit } = declining();
    const runner = rounding();
    await audit({ runner });
    home.write(home.paths.config, { budget: { weeklyUsd: 50 } });
    const { findings, battles } = await audit({ runner });
    expect(findings[0]).toMatchObject({ isNew: true, message: expect.stringContaining('won by broken@') });
    expect(battles).toMatchObject([{ status: 'done' }]);
    const trials = runner.runs.length;
    expect([(await audit({ runner })).findings[0]!.isNew, runner.runs.length]).toEqual([false, trials]);
  });

  test('say who pays for their trials and for their judge', async () => {
    const { home, audit } = declining();
    const tasks = [{ id: 'one', prompt: 'Round.', truth: ['It is 3'], confirmed: true }];
    home.write(`${home.claude}/skills/broken/assertions.yaml`, { assertions: [ROUNDS], tasks });
    home.write(home.paths.config, { budget: { weeklyUsd: 50 }, judge: { command: 'exit 1' } });
    const said: string[] = [];
    await audit({ runner: rounding(), announce: (sentence) => said.push(sentence) });
    expect(said).toEqual([
      expect.stringMatching(/^A second look.*paid by/),
      expect.stringMatching(/^Battle \w+: \d+ trials.*paid by nobody/i),
      expect.stringMatching(/^Battle \w+: \d+ calls to .*paid by/i),
    ]);
  });

  test('whose trials cost far more than their estimate stay within the week', async () => {
    const { home, audit } = declining();
    home.write(home.paths.config, { budget: { weeklyUsd: 5 } });
    const runner = scriptedRunner(() => 'Fine', 2);
    const { of } = await audit({ runner });
    expect([of('broken').battle?.status, runner.runs.length]).toEqual(['stopped', 2]);
  });

  test('with no winner still says that the current text is worse', async () => {
    const { home, audit } = declining();
    home.write(home.paths.config, { budget: { weeklyUsd: 50 } });
    const runner = scriptedRunner(({ contender }) => (contender.text?.includes('AFTER') ? 'Fine' : 'ROUNDED'));
    const { findings, of } = await audit({ runner });
    expect(of('broken').battle).toMatchObject({ winner: null, beatCurrent: [expect.any(String), 'baseline'] });
    expect(findings[0]!.message).toMatch(/clearly worse than broken@\w+ and using no skill/);
  });

  test('one that cannot start stays queued, and the finding says why', async () => {
    const { home, audit } = declining();
    home.write(home.paths.config, { budget: { weeklyUsd: 50 } });
    const { findings, of } = await audit();
    expect(of('broken').battle?.status).toBe('queued');
    expect(findings[0]!.evidence.at(-1)).toMatch(/SKILL_HEALTH_CLAUDE/);
  });

  test('an interrupted one ends the audit', async () => {
    const { home, audit } = declining();
    home.write(home.paths.config, { budget: { weeklyUsd: 50 } });
    const runner = scriptedRunner(() => ({ kind: 'interrupted', message: 'Ctrl-C' }));
    await expect(audit({ runner })).rejects.toThrow('interrupted');
  });
});
