import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { listFailingExecutions } from '../../../src/core/domain/assessment.ts';
import { listGradesAfter } from '../../../src/engine/store/outcomes.ts';
import { daysAgo, type Home } from '../../support/home.ts';
import { kindsOf, newLibrary, ROUNDS } from './support.ts';

const JUDGED = { id: 'explains', text: 'Explains itself' };

function judgeSaying(home: Home, outcome: string) {
  const reply = home.write(`${outcome}.json`, {
    grades: [{ id: 'explains', critique: 'Read it.', quote: 'ROUNDED', outcome }],
  });
  return `cat > /dev/null; cat '${reply}'`;
}

describe('an assessment', () => {
  it('is unknown, not an error, for a skill that never ran', async () => {
    const result = await (await newLibrary()).assess();
    expect(result).toMatchObject({
      sampled: 0,
      health: 'unknown',
      passRate: null,
      alarm: 'none',
      log: null,
      trend: [],
    });
    expect(kindsOf(result)).toEqual(['few-runs']);
  });

  it('shows the judge the exchange before the request', async () => {
    const { home, skill, session, assess } = await newLibrary([ROUNDS, JUDGED]);
    session().prompt('Add them up').reply('Shall I use cents?').typed(skill, 'yes').reply('ROUNDED').save();
    await assess({ command: `cat >> '${home.dir}/asked'` });
    expect(home.read('asked')).toContain('Shall I use cents?');
  });

  it('only suspects a decline after one bad run', async () => {
    const { ran, assess } = await newLibrary();
    ran('++++++-+');
    const result = await assess();
    expect(result).toMatchObject({ sampled: 5, watched: 8, health: 'unhealthy', alarm: 'suspected', declines: [] });
    expect(result.assertions[0]).toMatchObject({ verdict: 'partial', passed: false, met: 4, unmet: 1 });
    expect(listFailingExecutions(result)).toEqual([result.sample[1]!.execution]);
  });

  it('confirms a decline after an edit, and knows the last healthy revision with no earlier assessment', async () => {
    const { home, ran, assess } = await newLibrary();
    ran('+++++');
    ran('----', home.skill('round', { body: 'Skip the rounding.' }));
    const result = await assess();
    const [before, after] = result.revisions.map(({ revision }) => revision);
    expect(result).toMatchObject({
      sampled: 4,
      revision: after,
      installedRevision: after,
      alarm: 'confirmed',
      lastHealthyRevision: before,
    });
    expect(result.declines[0]).toMatchObject({
      changes: [{ what: 'revision', from: before, to: after }],
      before: { met: 5, graded: 5 },
      since: { met: 0, graded: 4 },
    });
  });

  it('keeps the alarm over a healthy sample until the skill has proved itself', async () => {
    const { ran, assess } = await newLibrary();
    ran('----+++++');
    expect(await assess()).toMatchObject({ health: 'healthy', alarm: 'confirmed' });
    ran('++++++');
    const result = await assess();
    expect(result.trend.map(({ alarm }) => alarm)).toEqual(['confirmed', 'none']);
  });

  it('stores nothing when nothing changed, and reads no execution outside the sample again', async () => {
    const { ran, assess, workspace } = await newLibrary();
    ran('----+++++');
    const first = await assess();
    const stamp = Math.max(...listGradesAfter(workspace.store, 0).map((grade) => grade.stamp));
    const spoil = `update turns set content = x'00' where id in (select id from turns order by at limit 4)`;
    expect(workspace.store.statement(spoil).run().changes).toBe(4);
    expect(await assess()).toMatchObject({ trend: first.trend, declines: first.declines });
    expect(listGradesAfter(workspace.store, stamp)).toEqual([]);
    ran('-');
    const { sample } = await assess();
    expect(listGradesAfter(workspace.store, stamp)).toMatchObject([
      { invocation: sample[0]!.execution, assertion: 'rounds', outcome: 'unmet' },
    ]);
  });

  it('grades the whole history again when a check is edited', async () => {
    const { home, ran, assess, workspace } = await newLibrary();
    ran('-------');
    expect((await assess()).alarm).toBe('confirmed');
    home.write(`${home.paths.state}/assertions/round.yaml`, { assertions: [{ ...ROUNDS, check: { says: 'fine' } }] });
    expect(await assess()).toMatchObject({ alarm: 'none', watched: 7 });
    expect(listGradesAfter(workspace.store, 0).map(({ outcome }) => outcome)).toEqual(Array(7).fill('met'));
  });

  it('leaves out a run that is going on, and grades it once it has ended', async () => {
    const { skill, ran, session, assess } = await newLibrary();
    ran('+++');
    const running = session({ at: Date.now() - 5000 })
      .typed(skill)
      .bash('npm test')
      .save();
    expect(await assess()).toMatchObject({ sampled: 3, watched: 3 });
    running.reply('ROUNDED at last.').save();
    expect((await assess()).assertions[0]).toMatchObject({ met: 4, unmet: 0 });
  });

  it("counts only its own copy's runs when two projects have a skill of one name", async () => {
    const { home, ran, assess } = await newLibrary();
    const other = `${home.dir}/blog`;
    ran('+++', home.skill('deploy', { root: `${home.project}/.claude/skills` }));
    ran('-----', home.skill('deploy', { root: `${other}/.claude/skills` }), { cwd: other });
    const result = await assess({ name: 'deploy', assertions: `${home.paths.state}/assertions/round.yaml` });
    expect(result).toMatchObject({ sampled: 3, watched: 3, health: 'healthy', copy: home.project });
  });

  it('lets grades that were paid for earlier feed the alarm', async () => {
    const { home, ran, assess } = await newLibrary([JUDGED]);
    const command = judgeSaying(home, 'unmet');
    ran('+++');
    expect((await assess({ command, sample: 3 })).alarm).toBe('suspected');
    ran('+++');
    expect((await assess({ command, sample: 3 })).declines[0]?.since).toEqual({ met: 0, graded: 6 });
    expect(await assess()).toMatchObject({ health: 'unknown', alarm: 'confirmed' });
  });
});

describe('findings', () => {
  it('name rare use, interruptions and an unmet critical assertion', async () => {
    const { skill, ran, session, assess } = await newLibrary([{ ...ROUNDS, critical: true }]);
    ran('++', skill, { at: daysAgo(40) });
    session().typed(skill).bash('sleep 9').interrupt().save();
    const result = await assess();
    expect(kindsOf(result)).toEqual(['suspected-decline', 'critical-unmet', 'few-runs', 'interrupted']);
    expect(result.findings[3]?.action).toBe(`skill-health show ${result.sample[0]!.execution.slice(0, 8)}`);
  });

  it('count use that only a hook saw, and say that it cannot be graded', async () => {
    const { home, assess } = await newLibrary();
    const line = (days: number) =>
      JSON.stringify({ ts: new Date(daysAgo(days)), event: 'skill-invoke', skill: 'round' });
    home.write(home.paths.telemetry, `${[1, 2, 3].map(line).join('\n')}\n`);
    expect(kindsOf(await assess())).toEqual(['no-executions']);
  });

  it('name a runaway pattern, while the other assertions are graded', async () => {
    const { skill, session, assess } = await newLibrary([
      ROUNDS,
      { id: 'slow', text: 'Slow', check: { says: '(a+)+$' } },
    ]);
    for (let run = 0; run < 3; run++)
      session()
        .typed(skill)
        .reply(`ROUNDED ${'a'.repeat(60)}!`)
        .save();
    const result = await assess();
    expect(result.assertions).toMatchObject([{ verdict: 'pass' }, { verdict: 'untestable', errors: 3 }]);
    expect(kindsOf(result)).toEqual(['grading-errors']);
  });

  it('say when the sample spans revisions, or is not of the installed one', async () => {
    const { home, ran, assess } = await newLibrary();
    ran('+++');
    const edited = home.skill('round', { body: 'Round down.' });
    expect(kindsOf(await assess())).toEqual(['other-revision']);
    ran('+', edited);
    expect(kindsOf(await assess())).toEqual(['mixed-revisions']);
  });

  it('say why the judge did not grade, while checks still count', async () => {
    const { home, ran, assess } = await newLibrary([ROUNDS, JUDGED]);
    ran('+++');
    const unjudged = await assess();
    expect(unjudged.assertions.map(({ verdict }) => verdict)).toEqual(['pass', 'untestable']);
    expect(unjudged.findings).toMatchObject([
      { kind: 'judge-unavailable', message: expect.stringContaining('--judge none') },
    ]);
    expect(kindsOf(await assess({ command: judgeSaying(home, 'met'), capUsd: 0 }))).toEqual(['budget-reached']);
  });

  it('say that the general suite was used, and where to write one', async () => {
    const { home, ran, assess } = await newLibrary();
    const skill = home.skill('bare');
    ran('+++', skill);
    const { findings } = await assess({ name: 'bare' });
    expect(findings).toMatchObject([
      { kind: 'general-suite', message: expect.stringContaining(`${skill.folder}/assertions.yaml`) },
    ]);
  });
});

describe('the command', () => {
  it('prints the report with ids that show takes, and gates on health', async () => {
    const { home, ran } = await newLibrary([
      ROUNDS,
      { id: 'ends', text: 'Ends \u001b[2Jwell', check: { ended: 'completed' } },
    ]);
    ran('+++++');
    ran('----', undefined, { model: 'claude-opus-5' });
    const { code, stdout } = await home.run('assess', 'round', '--strict');
    expect(code).toBe(1);
    for (const line of [
      'PARTIAL: Reports the rounding (1/5)',
      'Pass rate: 50% (1/2 testable)',
      'Health: Unhealthy',
      'Alarm: Confirmed',
    ]) {
      expect(stdout).toContain(line);
    }
    expect(stdout.replace(/\s+/g, ' ')).toContain('the model (claude-sonnet-5 to claude-opus-5)');
    expect(stdout).not.toContain('\u001b');
    expect((await home.ok('show', /unmet +(\w{8})/.exec(stdout)![1]!)).stdout).toContain('Looks fine.');
  });

  it("points to a plugin's copy that has runs, when the copy named has none", async () => {
    const { home, ran } = await newLibrary();
    ran('+', { name: 'kit:round', body: 'Round.', folder: '/gone/plugins/cache/market/kit/1.0.0/skills/round' });
    expect((await home.ok('assess', 'round')).stderr).toContain('kit:round');
    ran('+');
    expect((await home.ok('assess', 'round')).stderr).toBe('');
  });

  it('gives JSON of one shape with runs and without, and --no-log writes none', async () => {
    const { home, skill, ran } = await newLibrary();
    const empty = await home.json('assess', 'round');
    ran('+++');
    const full = await home.json('assess', 'round', '--no-log');
    expect(Object.keys(full)).toEqual(Object.keys(empty));
    expect(full).toMatchObject({ passRate: 100, log: null, battle: null, at: expect.stringMatching(/Z$/) });
    expect(fs.readdirSync(skill.folder)).toEqual(['SKILL.md']);
  });
});
