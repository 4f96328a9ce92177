import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { formatLocalTime } from '../../../src/core/base/time.ts';
import { runAudit } from '../../../src/features/audit/audit.ts';
import { findScheduledTimes } from '../../../src/features/audit/scheduled-times.ts';
import { getAuditStatus } from '../../../src/features/audit/status.ts';
import { newHome } from '../../support/home.ts';
import { newLibrary } from './support.ts';

const local = (time: string) => new Date(time.replace(' ', 'T')).getTime();

function around(cron: string, time: string) {
  const { last, next } = findScheduledTimes(
    { paths: { config: 'config.yaml' }, config: { audit: { cron } } } as any,
    local(time),
  );
  return [last, next].map(formatLocalTime);
}

describe('the schedule', () => {
  test.each([
    ['0 9 * * 1', '2026-03-04 12:00', '2026-03-02 09:00', '2026-03-09 09:00'],
    ['0 9 * * 1', '2026-03-02 09:00', '2026-03-02 09:00', '2026-03-09 09:00'],
    [' 0  9 * * MON ', '2026-03-02 08:59', '2026-02-23 09:00', '2026-03-02 09:00'],
    ['0 */20 * * * *', '2026-03-02 23:50', '2026-03-02 23:40', '2026-03-03 00:00'],
    ['0 6 L * *', '2026-03-04 12:00', '2026-02-28 06:00', '2026-03-31 06:00'],
    ['0 6 * * 1#2', '2026-03-04 12:00', '2026-02-09 06:00', '2026-03-09 06:00'],
    ['0 0 29 2 *', '2026-03-04 12:00', '2024-02-29 00:00', '2028-02-29 00:00'],
    ['@daily', '2026-03-04 12:00', '2026-03-04 00:00', '2026-03-05 00:00'],
  ])('"%s" at %s', (cron, time, last, next) => {
    expect(around(cron, time)).toEqual([last, next]);
  });

  test('keeps a time that summer time skips, and counts a repeated one once', () => {
    vi.stubEnv('TZ', 'Europe/Berlin');
    try {
      expect(around('30 2 * * *', '2026-03-29 12:00')[0]).toBe('2026-03-29 03:30');
      expect(around('30 2 * * *', '2026-10-25 02:31')[1]).toBe('2026-10-26 02:30');
    } finally {
      vi.unstubAllEnvs();
    }
  });

  test.each(['weekly', '61 9 * * 1', '0 9 31 2 *'])('"%s" is an error that names the file', (cron) => {
    expect(() => around(cron, '2026-03-04 12:00')).toThrow(`config.yaml: audit.cron "${cron}"`);
  });

  test('a bad one stops --due, and is a finding of an audit by hand', async () => {
    const { home, audit } = newLibrary();
    home.write(home.paths.config, { audit: { cron: 'weekly' } });
    expect(await home.run('audit', '--due')).toMatchObject({ code: 2, stderr: expect.stringContaining('config.yaml') });
    expect((await audit()).told).toEqual(['bad-schedule']);
  });
});

describe('a due audit', () => {
  async function clocked() {
    const home = newHome();
    let now = 0;
    const workspace = await home.workspace(() => now);
    const ranAt = async (...times: string[]) => {
      const ran = [];
      for (const time of times) {
        now = local(time);
        ran.push((await runAudit(workspace, { due: true })).ran);
      }
      return ran;
    };
    return { home, workspace, ranAt };
  }

  test('runs once for each scheduled time, and once after a sleep through several', async () => {
    const { ranAt } = await clocked();
    expect(await ranAt('2026-03-04 12:00', '2026-03-09 08:59', '2026-03-09 09:00', '2026-03-09 09:01')).toEqual([
      true,
      false,
      true,
      false,
    ]);
    expect(await ranAt('2026-04-08 12:00', '2026-04-08 12:01')).toEqual([true, false]);
  });

  test('does not run again when the clock is set back over its time', async () => {
    const { ranAt } = await clocked();
    expect(await ranAt('2026-03-09 09:00', '2026-03-09 08:00', '2026-03-09 09:00')).toEqual([true, false, false]);
  });

  test('is not held up by one that ran under a clock years ahead', async () => {
    const { ranAt } = await clocked();
    expect(await ranAt('2030-01-01 12:00', '2026-03-04 12:00', '2026-03-05 12:00', '2026-03-09 09:00')).toEqual([
      true,
      true,
      false,
      true,
    ]);
  });

  test('stays due after a failure, which is kept until one succeeds', async () => {
    const { home, workspace, ranAt } = await clocked();
    const inTheWay = home.write(`${home.paths.state}/audits`, 'a file');
    await expect(ranAt('2026-03-04 12:00')).rejects.toThrow('Cannot write');
    expect(getAuditStatus(workspace)).toMatchObject({
      due: true,
      lastRunAt: null,
      lastError: { message: expect.stringContaining('Cannot write') },
    });
    fs.rmSync(inTheWay);
    expect(await ranAt('2026-03-04 12:01')).toEqual([true]);
    expect(getAuditStatus(workspace)).toMatchObject({
      due: false,
      lastError: null,
      nextScheduledAt: local('2026-03-09 09:00'),
    });
  });

  test('keeps 13 dated reports, the latest, and files that are not its own', async () => {
    const { home, ranAt } = await clocked();
    const folder = `${home.paths.state}/audits`;
    home.write(`${folder}/my-notes.md`, 'Mine');
    await ranAt(...Array.from({ length: 15 }, (_, index) => `${2030 + index}-01-01 12:00`), '2026-03-04 12:00');
    const names = fs.readdirSync(folder);
    expect(names).toHaveLength(14 * 3 + 1);
    expect(names).toEqual(
      expect.arrayContaining(['my-notes.md', 'latest.html', '2026-03-04-120000.html', '2044-01-01-120000.md']),
    );
  });

  test('runs in one of four processes, and all print the same shape', async () => {
    const home = newHome();
    const results = await Promise.all([1, 2, 3, 4].map(() => home.json('audit', '--due')));
    expect(results.filter(({ ran }) => ran)).toHaveLength(1);
    expect(new Set(results.map((result) => `${Object.keys(result)} ${Object.keys(result.reports)}`)).size).toBe(1);
    expect(await home.ok('audit', '--due', '--quiet')).toMatchObject({ stdout: '', stderr: '' });
  });

  test('is skipped while another is running, and runs once that is killed', async () => {
    const { home, skill, ran } = newLibrary();
    ran(skill('plan', { assertions: [{ id: 'clear', text: 'Is clear' }] }), '+++');
    const judging = `${home.tmp}/judging`;
    const command = `touch '${judging}'; while [ -e '${judging}' ]; do sleep 0.1; done`;
    home.write(home.paths.config, { budget: { weeklyUsd: 5 }, judge: { command } });
    const first = home.run('audit', '--due');
    await vi.waitUntil(() => fs.existsSync(judging), { timeout: 60_000 });
    fs.rmSync(home.paths.config);
    const workspace = await home.workspace();
    expect(await runAudit(workspace, { due: true })).toMatchObject({ ran: false, why: 'running' });
    expect(getAuditStatus(workspace)).toMatchObject({ running: true, lastError: null });

    first.child.kill('SIGKILL');
    await first;
    fs.rmSync(judging);
    expect(getAuditStatus(workspace)).toMatchObject({
      running: false,
      due: true,
      lastError: { message: expect.stringContaining('stopped') },
    });
    expect((await runAudit(workspace, { due: true })).ran).toBe(true);
  });
});
