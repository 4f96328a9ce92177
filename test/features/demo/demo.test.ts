import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { newCodexHistory } from '../../agents/codex/support.ts';
import { newHome } from '../../support/home.ts';

describe('demo', () => {
  test('finds each kind of dead skill, a healthy skill, a confirmed decline and a problem', async () => {
    const { madeUp, usage, assessments } = await newHome().json('demo');
    expect(madeUp).toBe(true);
    expect(Object.fromEntries(usage.dead.map((dead: any) => [dead.skill, dead.reason]))).toEqual({
      accessibility: 'too-new',
      'api-docs': 'offered-not-chosen',
      deploy: 'shadowed',
      'flaky-tests': 'description-dropped',
      'rotate-keys': 'manual-only',
      standup: 'fails-to-load',
      'terraform-style': 'never-offered',
    });
    expect(usage.totals).toMatchObject({ installed: 14, stale: 2, active: 4 });
    expect(assessments).toMatchObject([
      { skill: 'code-review', health: 'healthy', alarm: 'none' },
      { skill: 'commit', health: 'degrading', alarm: 'confirmed' },
      { skill: 'ci-status', problems: [{ kind: 'command-failed', status: 'open', line: 9 }] },
    ]);
  });

  test("says that it is made up, and neither reads nor leaves anything in the user's folders", async () => {
    const home = newHome();
    home.session().typed(home.skill('my-own-skill')).reply('Done.').save();
    home.write('state/config.yaml', 'not: [valid');
    Object.assign(home.env, { SKILL_HEALTH_HOME: '~/state', TELEMETRY_DIR: '~/state' });
    const files = () => fs.readdirSync(home.dir, { recursive: true }).sort();
    const before = files();

    const { stdout, stderr } = await home.ok('demo');
    expect(stdout).toMatch(/^DEMO: .* made up[\s\S]*DEAD[\s\S]*\$ assess commit[\s\S]*made up/);
    expect(stdout).not.toContain('my-own-skill');
    expect(stderr).toBe('');
    expect(files()).toEqual(before);
    const page = /report in a browser: (.+)\n$/.exec(stdout)?.[1] ?? '';
    expect(home.read(page)).toMatch(/made up[\s\S]*commit has a confirmed decline[\s\S]*Winner: commit@/);
    expect(fs.readdirSync(home.tmp)).toEqual([expect.stringContaining('skill-health-report-')]);
  });

  test.each([2, 10, 300])('makes up %i skills when asked', async (size) => {
    const { usage } = await newHome().json('demo', '--skills', String(size));
    expect(usage.totals.installed).toBe(size);
  });

  test('--keep leaves a library that other commands can read', async () => {
    const home = newHome();
    const { folder } = await home.json('demo', '--keep');
    home.env.CLAUDE_CONFIG_DIR = `${folder}/.claude`;
    expect(await home.json('history', 'commit')).toHaveLength(21);
  });

  test("--keep leaves the user's own Codex history out of it", async () => {
    const { home, rollout, tidy } = await newCodexHistory();
    rollout.prompt('$tidy').typed(tidy).reply().save();
    const listAgents = async () => [...new Set((await home.json('history')).map(({ agent }: any) => agent))];
    expect(await listAgents()).toEqual(['codex']);
    home.env.CLAUDE_CONFIG_DIR = `${(await home.json('demo', '--keep')).folder}/.claude`;
    expect(await listAgents()).toEqual(['claude']);
  });

  test('the overview and fix name the decline that it confirmed', async () => {
    const home = newHome();
    home.env.CLAUDE_CONFIG_DIR = `${(await home.json('demo', '--keep')).folder}/.claude`;
    expect((await home.ok('assess')).stdout.match(/^\S+ has got worse/gm)).toEqual(['commit has got worse']);
    expect((await home.ok('fix', 'commit')).stdout).toContain('To see what changed: skill-health assess commit');
  });
});
