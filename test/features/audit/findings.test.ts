import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  hookScriptPath,
  installHooks,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
} from '../../../src/agents/claude/hooks/install.ts';
import { daysAgo } from '../../support/home.ts';
import { newLibrary, ROUNDS } from './support.ts';

const SUITE = { assertions: [ROUNDS] };

describe('findings', () => {
  test('a confirmed decline says what changed, and a suspected one is only a note', async () => {
    const { skill, ran, audit } = newLibrary();
    ran(skill('broken', SUITE), '++++++');
    ran(skill('broken', SUITE, { body: 'Be quick.' }), '-----');
    ran(skill('unlucky', SUITE), '++++-');
    const { findings, of } = await audit();
    expect(findings).toMatchObject([
      {
        kind: 'confirmed-decline',
        skill: 'broken',
        severity: 'error',
        action: `skill-health battle --resume ${of('broken').battle!.id}`,
      },
      { kind: 'suspected-decline', skill: 'unlucky', severity: 'note', action: 'skill-health assess unlucky' },
    ]);
    expect(findings[0]!.message).toMatch(/0 of 5 runs.*What changed then: the skill's text/);
    expect(findings[0]!.evidence[0]).toContain(of('broken').sample[0]!.execution.slice(0, 8));
  });

  test('a skill that is mostly interrupted is a note, though the general suite finds it healthy', async () => {
    const { home, skill, ran, audit } = newLibrary();
    for (const [each, times] of [
      [skill('often'), 3],
      [skill('once'), 1],
    ] as const) {
      ran(each, '++');
      for (let run = 0; run < times; run++) home.session().typed(each).say('First,').interrupt().save();
    }
    expect((await audit()).findings).toMatchObject([
      { kind: 'interrupted', skill: 'often', severity: 'note', message: 'You interrupted 3 of 5 sampled runs.' },
    ]);
  });

  test('are ranked by harm and then by use, and a broken suite stops nothing else', async () => {
    const { skill, ran, audit } = newLibrary();
    ran(skill('a-rare', SUITE), '+-----');
    ran(skill('b-busy', SUITE), '+++++++++-----');
    ran(skill('c-typo', 'assertions: [oops'), '+++');
    ran(skill('d-old'), '+', { at: daysAgo(50) });
    skill('e-unused-typo', 'assertions: 3');
    const { told, findings } = await audit();
    expect(told).toEqual([
      'confirmed-decline b-busy',
      'confirmed-decline a-rare',
      'broken-suite c-typo',
      'broken-suite e-unused-typo',
      'stale d-old',
      'too-new e-unused-typo',
    ]);
    expect(findings[2]!.message).toContain('assertions.yaml');
    expect(findings.filter(({ action, evidence }) => !action || evidence.length === 0)).toEqual([]);
  });

  test('cover every project, and name the copy that they mean', async () => {
    const { home, skill, ran, audit } = newLibrary();
    for (const [project, runs] of [
      ['north', '+++'],
      ['south', '---'],
    ] as const) {
      const cwd = `${home.dir}/${project}`;
      ran(skill('plan', SUITE, { root: `${cwd}/.claude/skills` }), runs, { cwd });
    }
    const { findings, skills } = await audit();
    expect(skills.map(({ assessment }) => assessment!.health).sort()).toEqual(['healthy', 'unhealthy']);
    expect(findings).toMatchObject([{ kind: 'failing', action: `cd '${home.dir}/south' && skill-health assess plan` }]);
  });

  test('say why a skill that counts as dead needs no decision yet', async () => {
    const { home, skill, ran, audit } = newLibrary();
    home.skill('fresh');
    expect((await audit()).findings).toEqual([]);
    ran(skill('plan'), '+++');
    expect((await audit()).findings).toMatchObject([{ kind: 'too-new', skill: 'fresh', severity: 'note' }]);
  });

  test('leave out bundled, removed and retired skills, and matters of style', async () => {
    const { home, skill, ran, audit } = newLibrary();
    home.write(`${home.paths.state}/assertions/removed.yaml`, SUITE);
    ran({ name: 'removed', body: 'Gone.' }, '------');
    ran(skill('retired', SUITE), '------');
    home.write(home.paths.settings, { skillOverrides: { retired: 'off' } });
    ran(skill('styleless', undefined, { description: 'I can do it' }), '+');
    const { told, of } = await audit();
    expect(told).toEqual([]);
    expect(of('removed').alarm).toBe('confirmed');
  });

  test('include what lint finds wrong, once, without repeating a secret', async () => {
    const { home, skill, ran, audit } = newLibrary();
    const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6'}`;
    ran(skill('leaky', undefined, { body: `Log in with ${token}` }), '+');
    home.write('.claude/skills/wide/SKILL.md', Buffer.from('\ufeff---\ndescription: Wide\n---\nText', 'utf16le'));
    const { told, reports } = await audit();
    expect(told.filter((each) => !each.startsWith('lint-warning'))).toEqual(['secret leaky', 'fails-to-load wide']);
    for (const file of Object.values(reports)) expect(home.read(file)).not.toContain(token);
  });

  test('of 300 skills are grouped into a few decisions', async () => {
    const { skill, ran, audit } = newLibrary();
    for (let index = 0; index < 300; index++) {
      const made = skill(`skill-${index}`, undefined, {
        description: 'Use when reviewing Python pull requests for bugs',
      });
      ran(made, '+', { at: daysAgo(index < 40 ? 1 : 60) });
    }
    const { decisions } = await audit();
    expect(decisions.map(({ title }) => title)).toEqual([
      'The skill listing is over its budget',
      expect.stringMatching(/^Switch off 260 skills/),
      expect.stringMatching(/^(\d|10) skills overlap with another skill/),
    ]);
  });

  test('are new once, and the next session is notified of those that nobody has seen', async () => {
    const { home, skill, ran, audit } = newLibrary();
    const notice = `${home.paths.state}/audit-notice.json`;
    const [first, second] = [skill('first'), skill('second')];
    ran(first, '+', { at: daysAgo(50) });
    ran(second, '+');
    const earlier = await audit();
    const again = await audit();
    expect(again.findings).toMatchObject([{ isNew: false, since: earlier.at }]);
    expect(JSON.parse(home.read(notice)).message).toContain(again.reports.html);
    fs.rmSync(notice);
    await audit();
    expect(fs.existsSync(notice)).toBe(false);

    ran(first, '+');
    home.write(`${second.folder}/assertions.yaml`, 'assertions: 3');
    expect(await audit({ seen: true })).toMatchObject({
      resolved: [{ skill: 'first' }],
      findings: [{ skill: 'second', isNew: true }],
    });
    expect(fs.existsSync(notice)).toBe(false);
  });

  test('report silent hooks only for use since they were installed, and unreadable lines', async () => {
    const { home, skill, ran, audit } = newLibrary();
    ran(skill('plan'), '++++');
    expect((await audit()).told).toEqual([]);
    installHooks(home.paths, RECORDER_HOOKS);
    expect((await audit()).told).toEqual([]);
    fs.utimesSync(hookScriptPath(home.paths, RECORDER_SCRIPT), new Date(daysAgo(20)), new Date(daysAgo(20)));
    home.write(home.paths.telemetry, 'not json\n');
    expect((await audit()).findings).toMatchObject([
      { kind: 'hooks-silent', action: 'skill-health doctor', message: expect.stringContaining('4 uses') },
      { kind: 'unreadable', evidence: [`1 line in ${home.paths.telemetry}`] },
    ]);
  });

  test('--quiet prints only them, and --strict fails on a decision but not on a note', async () => {
    const { home, skill, ran } = newLibrary();
    const plan = skill('plan', SUITE);
    ran(plan, '++++');
    expect(await home.run('audit', '--quiet', '--strict')).toEqual({ code: 0, stdout: '', stderr: '' });
    ran(plan, '-');
    expect(await home.run('audit', '--quiet', '--strict')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Worth knowing/),
    });
    ran(plan, '----');
    const { code, stdout } = await home.run('audit', '--quiet', '--strict');
    expect([code, stdout.split('\n')[0]]).toEqual([
      1,
      expect.stringMatching(/^1\. Fix: plan has a confirmed decline \[new\]/),
    ]);
  });
});

describe('logs', () => {
  test('are written for a skill with a suite, and SKILL.md changes only when the config says so', async () => {
    const { home, skill, ran, audit } = newLibrary();
    const own = skill('own', SUITE);
    const bare = skill('bare');
    const inline = skill('inline', SUITE, {
      body: 'Steps.\n\n## Assessment Log\n\n### 2026-01-01 — Pass rate: 0% (0/1)',
    });
    for (const each of [own, bare, inline]) ran(each, '+++');
    const texts = () => [own, bare, inline].map(({ file }) => home.read(file));
    const logged = () => [own, bare, inline].map(({ folder }) => fs.existsSync(`${folder}/ASSESSMENTS.md`));
    const before = texts();
    await audit({ log: false });
    expect(logged()).toEqual([false, false, false]);
    await audit();
    expect([logged(), texts()]).toEqual([[true, false, false], before]);
    home.write(home.paths.config, { log: 'inline' });
    await audit();
    expect(home.read(inline.file)).toContain('Pass rate: 100%');
  });
});

test("charts count every use, mark an edit, and add up each skill's own tokens", async () => {
  const { home, skill, ran, audit } = newLibrary();
  ran(skill('plan', SUITE), '+++', { at: daysAgo(45) });
  const edited = skill('plan', SUITE, { body: 'Be quick.' });
  ran(edited, '---');
  home.write(
    home.paths.telemetry,
    `${JSON.stringify({ ts: new Date(daysAgo(2)), event: 'skill-invoke', skill: 'plan' })}\n`,
  );
  const { skills, of } = await audit();
  const { uses, passRates, edits, total, recent, outputTokens } = skills[0]!.activity;
  expect([uses, passRates, total, recent]).toEqual([
    [3, 0, 0, 0, 0, 3, 1],
    [100, null, null, null, null, 0, null],
    7,
    4,
  ]);
  expect(edits).toMatchObject([{ revision: of('plan').revision }]);
  const shown = await home.json('show', of('plan').sample[0]!.execution);
  expect(outputTokens).toBeGreaterThan(0);
  expect(outputTokens).toBe(3 * (shown.execution ?? shown).ownTokens.output);
});
