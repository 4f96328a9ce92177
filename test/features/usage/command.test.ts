import fs from 'node:fs';
import { expect, test } from 'vitest';
import { daysAgo, newHome } from '../../support/home.ts';

const line = (skill: string, days: number) =>
  `${JSON.stringify({ ts: new Date(daysAgo(days)), event: 'skill-invoke', skill, session_id: 'unknown' })}\n`;

test('a telemetry file gives the answers of skill-usage.mjs, and nothing is stored', async () => {
  const home = newHome();
  for (const name of ['edge', 'old', 'idle', '_draft']) home.skill(name, { root: 'library' });
  home.skill('member', { root: 'library', front: 'user-invocable: false\n' });
  const file = home.write('t.jsonl', `${line('edge', 30.9)}null\n${line('old', 31.1)}${line('gone', 1)}`);
  const flags = ['usage', '--telemetry', file, '--skills-dir', '../library'];
  expect(await home.json(...flags, '--quiet')).toMatchObject({
    telemetryFile: file,
    totals: { installed: 4, invocable: 3, dead: 1, stale: 1, active: 1 },
    dead: [{ skill: 'idle' }],
    stale: [{ skill: 'old', count: 1, ageDays: 31 }],
    active: [{ skill: 'edge', ageDays: 30 }],
    orphanTelemetry: [{ skill: 'gone' }],
    excluded: ['member'],
  });
  const strict = await home.run(...flags, '--strict');
  expect([strict.code, strict.stderr]).toEqual([1, expect.stringContaining('1 unreadable line')]);
  expect(fs.existsSync(home.paths.state)).toBe(false);
});

test.each(['--telemetry', '--skills-dir'])('a wrong %s is an error, not a report', async (flag) => {
  const result = await newHome().run('usage', flag, 'nowhere');
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('nowhere does not exist') });
});

test('with no history one line says so, and no skill is called dead', async () => {
  const home = newHome();
  home.skill('plan');
  expect((await home.ok('usage', '--strict')).stdout).toMatch(/^No history yet.*\n$/);
  expect((await home.ok('usage', '--quiet')).stdout).toMatch(/^No history yet.*\n$/);
  expect(await home.json('usage')).toMatchObject({
    dead: [],
    unobserved: [{ skill: 'plan' }],
    observed: { from: null },
  });
});

test('--quiet prints nothing when only orphans and warnings are left', async () => {
  const home = newHome();
  home.session().typed(home.skill('plan')).reply('Done.').save();
  home.write(home.paths.telemetry, line('simplify', 1));
  home.write('.claude/skills/low/skill.md', 'Do.');
  expect(await home.run('usage', '--quiet', '--strict')).toEqual({ code: 0, stdout: '', stderr: '' });
});
