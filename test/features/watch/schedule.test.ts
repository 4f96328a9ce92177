import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR } from '../../../src/core/base/time.ts';
import { DEFAULT_CONFIG } from '../../../src/core/system/config.ts';
import {
  defaultScheduler,
  installSchedule,
  planSchedule,
  removeSchedule,
} from '../../../src/features/watch/schedule/install.ts';
import { nextCheckTime, readScheduleStatus } from '../../../src/features/watch/schedule/status.ts';
import type { SchedulerName } from '../../../src/features/watch/schedule/types.ts';
import { type Home, newHome } from '../../support/home.ts';
import { eventually, hasCron, ownCrontab, program, recorded } from './support.ts';

const AWKWARD = `it's "50%" #1 $HOME \\\\ & <é>`;

function awkwardHome() {
  const home = newHome();
  home.env.SKILL_HEALTH_HOME = path.join(home.dir, AWKWARD);
  return home;
}

function plan(home: Home, scheduler: SchedulerName = 'cron', cron = '0 9 * * 1') {
  return planSchedule({ paths: home.paths, config: { ...DEFAULT_CONFIG, audit: { cron } }, now: Date.now }, scheduler);
}

function install(home: Home, scheduler: SchedulerName = 'cron') {
  const planned = plan(home, scheduler);
  installSchedule(home.paths, planned);
  return planned;
}

const status = (home: Home, now = Date.now()) => readScheduleStatus(home.paths, now);

describe('when the scheduler asks', () => {
  test.each([
    ['0 9 * * 1', [0]],
    ['45 6 1 * *', [45]],
    ['*/15 * * * *', [0, 15, 30, 45]],
  ])('"%s" is checked every hour, on its own minutes', (cron, minutes) => {
    expect(plan(newHome(), 'cron', cron).entry.minutes).toEqual(minutes);
  });

  test('never more than every five minutes', () => {
    expect(plan(newHome(), 'cron', '* * * * * *').entry.minutes).toHaveLength(12);
  });

  test('the next run is never the present minute', () => {
    const at = (hour: number, minute: number) => new Date(2026, 2, 4, hour, minute).getTime();
    expect([nextCheckTime([0, 30], at(9, 30)), nextCheckTime([0, 30], at(9, 1))]).toEqual([at(10, 0), at(9, 30)]);
  });
});

test('systemd is chosen only where a user manager runs', () => {
  const home = newHome();
  home.env.XDG_RUNTIME_DIR = home.tmp;
  const chosen = () =>
    (['linux', 'darwin', 'win32'] as const).map((platform) => defaultScheduler(home.paths, platform));
  expect(chosen()).toEqual(['cron', 'launchd', 'windows']);
  fs.mkdirSync(path.join(home.tmp, 'systemd'));
  expect(chosen()[0]).toBe('systemd');
});

describe.skipIf(!hasCron)('a real crontab (needs BusyBox and root)', () => {
  test('other lines keep their bytes, and installing twice equals once', () => {
    const home = newHome();
    const { file } = ownCrontab(home);
    const others = Buffer.from('# caf\xe9\nMAILTO=me\n\n5 4 * * * skill-health audit # mine\n', 'latin1');
    home.write(file, others);
    install(home);
    const { written } = install(home);
    expect(fs.readFileSync(file)).toEqual(Buffer.concat([others, Buffer.from(written[0]!.text)]));
    removeSchedule(home.paths);
    expect(fs.readFileSync(file)).toEqual(others);
  });

  test('two state folders each keep their own line', () => {
    const home = newHome();
    const { file } = ownCrontab(home);
    const first = install(home).written[0]!.text;
    home.env.SKILL_HEALTH_HOME = path.join(home.dir, 'work');
    install(home);
    expect(home.read(file).trim().split('\n')).toHaveLength(2);
    removeSchedule(home.paths);
    expect(home.read(file)).toBe(first);
  });

  test('status notices a daemon that starts nothing, and a line that was commented out', async () => {
    const home = newHome();
    const { file } = ownCrontab(home);
    install(home);
    expect((await status(home)).problems).toEqual([]);
    expect((await status(home, Date.now() + 3 * HOUR)).problems[0]!.fix).toContain('cron daemon is running');
    home.write(file, `# ${home.read(file)}`);
    expect((await status(home)).problems[0]!.message).toContain('gone or switched off');
  });

  // BusyBox always writes these two, so it must not be started where they belong to the machine's own cron.
  const daemonFiles = ['/var/run/crond.pid', '/var/run/crond.reboot'];
  const alone = test.skipIf(daemonFiles.some((file) => fs.existsSync(file)));

  alone('a real cron daemon runs the installed line, and a report comes out (needs no other cron)', async () => {
    onTestFinished(() => {
      for (const file of daemonFiles) fs.rmSync(file, { force: true });
    });
    const home = awkwardHome();
    const { folder, file } = ownCrontab(home);
    home.skill('idle');
    home.session().typed(home.skill('plan')).reply('Planned.').save();
    // The daemon wakes on the minute. This is the first that it will be up for.
    const minute = new Date(Date.now() + 12_000).getUTCMinutes() + 1;
    home.write(home.paths.config, { audit: { cron: `${minute % 60} 9 * * 1` } });
    await home.ok('install', '--schedule');
    const daemon = home.spawn('busybox', ['crond', '-f', '-c', folder, '-L', path.join(home.root, 'cron.log')], {
      env: { HOME: home.tmp, CLAUDE_CONFIG_DIR: home.tmp, SKILL_HEALTH_HOME: home.tmp, PATH: '/usr/bin:/bin' },
    });
    await eventually(() => expect(home.read(`${home.paths.state}/schedule/finished`)).toBe('0\n'), 120_000);
    daemon.child.kill();

    expect(home.read(`${home.paths.state}/audits/latest.json`)).toContain('"idle"');
    expect(await home.json('schedule', 'status')).toMatchObject({
      lastRun: { code: 0 },
      lastError: null,
      audit: { due: false },
      problems: [],
    });
    expect((await home.ok('uninstall')).stdout).toContain("Removed the audit's crontab line");
    expect(home.read(file)).toBe('');
  });
});

describe('a scheduler that fails', () => {
  test('a crontab that cannot be listed is never taken for an empty one', () => {
    const home = newHome();
    const calls = recorded(home, 'crontab', 'echo "crontab: Permission denied" >&2; exit 1');
    expect(() => install(home)).toThrow('Permission denied');
    expect(calls()).toEqual(['-l']);
    expect(removeSchedule(home.paths)).toBeNull();
  });

  test("Vixie cron's word for no crontab is an empty one", () => {
    const home = newHome();
    const calls = recorded(home, 'crontab', '[ "$1" = - ] || { echo "no crontab for me" >&2; exit 1; }');
    install(home);
    expect(calls()).toEqual(['-l', '-']);
  });

  test('a refused timer leaves no unit behind', () => {
    const home = newHome();
    recorded(home, 'systemctl', 'echo "Failed to connect to bus" >&2; exit 1');
    expect(() => install(home, 'systemd')).toThrow('Failed to connect');
    expect(fs.readdirSync(path.join(home.dir, '.config/systemd/user'))).toEqual([]);
  });
});

test('with no entry of ours, no command calls a scheduler', async () => {
  const home = newHome();
  const calls = ['crontab', 'systemctl', 'launchctl', 'schtasks'].map((name) => recorded(home, name));
  const { stdout } = await home.ok('schedule', 'install', '--dry-run');
  expect(stdout).toMatch(/0 \* \* \* \* \/bin\/sh .*run\.sh/);
  expect(fs.existsSync(home.paths.state)).toBe(false);
  const before = await home.json('schedule', 'status');
  expect(before).toMatchObject({ installed: false, lastRun: null, nextRun: null, lastError: null, problems: [] });
  for (const args of [['install'], ['doctor'], ['schedule', 'remove'], ['uninstall']]) await home.ok(...args);
  expect(calls.flatMap((made) => made())).toEqual([]);
});

describe('entries for schedulers that are not run here', () => {
  test('systemd: the units escape the path, and another scheduler takes over cleanly', () => {
    const home = awkwardHome();
    const calls = recorded(home, 'systemctl');
    const { entry } = install(home, 'systemd');
    expect(home.read(entry.files[0]!)).toContain(`it's \\"50%%\\" #1 $$HOME \\\\\\\\ & <é>/schedule/run.sh"`);
    recorded(home, 'crontab');
    install(home, 'cron');
    const timer = `${entry.name}.timer`;
    expect(calls()).toEqual(
      ['daemon-reload', `enable ${timer}`, `restart ${timer}`, `disable --now ${timer}`].map((c) => `--user ${c}`),
    );
    expect(entry.files.filter((file) => fs.existsSync(file))).toEqual([]);
  });

  test.skipIf(spawnSync('systemd-analyze', ['--version']).status !== 0)(
    "systemd's own checker accepts them",
    async () => {
      const home = awkwardHome();
      recorded(home, 'systemctl');
      const env = { XDG_RUNTIME_DIR: home.tmp };
      const args = ['--user', '--generators=no', '--man=no', 'verify', ...install(home, 'systemd').entry.files];
      const { code, stderr } = await home.spawn('systemd-analyze', args, { env });
      expect([code, stderr.split('\n').filter((line) => line.includes('skill-health'))]).toEqual([0, []]);
    },
  );

  test('launchd: the path stays text, and a loaded agent is replaced', () => {
    const home = awkwardHome();
    const calls = recorded(home, 'launchctl');
    const { entry } = install(home, 'launchd');
    expect(home.read(entry.files[0]!)).toContain('&amp; &lt;é&gt;/schedule/run.sh</string>');
    expect(calls().map((call) => call.split(' ')[0])).toEqual(['print', 'bootout', 'enable', 'bootstrap']);
  });

  /** A launchctl that keeps a copy of the agent that it has loaded. `refusal` runs before each load. */
  function loadedAgent(home: Home, refusal: string) {
    const script = `case $1 in print) [ -e "$0.loaded" ];; bootout) rm "$0.loaded"; touch "$0.busy"; exit 36;;
      bootstrap) ${refusal}; cp "$3" "$0.loaded";; esac`;
    recorded(home, 'launchctl', script);
    install(home, 'launchd');
    return () => /<integer>(\d+)/.exec(home.read(`${home.bin}/launchctl.loaded`))?.[1];
  }

  test('launchd: an agent that has not changed is never unloaded', () => {
    const home = newHome();
    const minute = loadedAgent(home, '[ -e "$0.busy" ] && exit 1');
    install(home, 'launchd');
    expect(minute()).toBe('0');
  });

  test('launchd: a changed agent is loaded once the earlier one is gone', () => {
    const home = newHome();
    const minute = loadedAgent(home, 'rm "$0.busy" && exit 5');
    installSchedule(home.paths, plan(home, 'launchd', '45 9 * * 1'));
    expect(minute()).toBe('45');
  });

  test('launchd: when the changed agent is refused, the earlier one is loaded again', () => {
    const home = newHome();
    const minute = loadedAgent(home, 'grep -q ">45<" "$3" && exit 78');
    expect(() => installSchedule(home.paths, plan(home, 'launchd', '45 9 * * 1'))).toThrow('exit code 78');
    expect(minute()).toBe('0');
  });

  test.each([
    ['in the background where that is allowed', '', 'S4U', undefined],
    [
      'on the desktop otherwise, with a warning',
      `tr -d '\\0' < "$6" | grep -qa S4U && exit 1; exit 0`,
      'InteractiveToken',
      expect.stringContaining('console window'),
    ],
  ])('Task Scheduler: the task runs %s', (_, script, logon, warning) => {
    const home = newHome();
    recorded(home, 'schtasks', script);
    const planned = plan(home, 'windows');
    expect(installSchedule(home.paths, planned)).toEqual(warning);
    expect(fs.readFileSync(planned.entry.files[0]!, 'utf16le')).toContain(`<LogonType>${logon}<`);
  });

  test('Task Scheduler: a disabled task is reported, and can be removed', async () => {
    const home = newHome();
    const calls = recorded(home, 'schtasks', 'echo "<Settings><Enabled>false</Enabled></Settings>"');
    install(home, 'windows');
    expect((await status(home)).problems).toMatchObject([{ message: expect.stringContaining('switched off') }]);
    removeSchedule(home.paths);
    expect(calls().at(-1)).toContain('/delete');
  });

  test('Task Scheduler: the task is UTF-16 and runs on battery, and % stays text in the batch file', () => {
    const home = awkwardHome();
    const calls = recorded(home, 'schtasks');
    const { entry, launcher } = install(home, 'windows');
    expect(fs.readFileSync(entry.files[0]!, 'utf16le')).toMatch(/^\ufeff<\?xml[\s\S]*OnBatteries>false/);
    expect(launcher.text).toContain('50%%');
    expect(calls()[0]).toContain(`/create /f /tn ${entry.name} /xml`);
  });
});

describe('the launcher', () => {
  /** Runs the installed launcher in a bare environment, after `edit` has moved things about. */
  async function launch(home: Home, edit = (text: string) => text, env = {}) {
    program(home, 'crontab', `[ "$1" = -l ] && cat "$0.tab" 2>/dev/null; [ "$1" = -l ] || cat > "$0.tab"`);
    const { launcher } = install(home);
    home.write(launcher.file, edit(launcher.text));
    const bare = Object.entries({ HOME: home.tmp, ...env }).map((pair) => pair.join('='));
    await home.spawn('/usr/bin/env', ['-i', ...bare, '/bin/sh', launcher.file]);
    return status(home);
  }
  const moved = (name: string) => (text: string) => text.replace(new RegExp(`^${name}=.*`, 'm'), `${name}=/gone`);

  test('carries places and plain addresses, and never a secret', () => {
    const home = newHome();
    Object.assign(home.env, {
      ANTHROPIC_API_KEY: 'secret-1',
      HTTPS_PROXY: 'http://me:secret-2@127.0.0.1:8',
      SKILL_HEALTH_TEAM_URL: 'postgres://me:secret-3@127.0.0.1/db',
      HTTP_PROXY: 'http://127.0.0.1:8',
    });
    const { launcher, withheld } = plan(home);
    expect(launcher.text).not.toContain('secret-');
    expect(launcher.text).toContain('export HTTP_PROXY=http://127.0.0.1:8');
    expect(withheld).toEqual(['ANTHROPIC_API_KEY', 'HTTPS_PROXY']);
  });

  test('falls back to the Node on the saved PATH', async () => {
    expect(await launch(newHome(), moved('node'))).toMatchObject({ lastRun: { code: 0 }, audit: { due: false } });
  });

  test("finds the nvm Node whose skill-health can open the database, and keeps the scheduler's API key from it", async () => {
    const home = newHome();
    const saw = path.join(home.root, 'saw');
    const fresh = home.write(
      '.nvm/versions/node/v99.0.0/bin/skill-health',
      `#!/bin/sh\necho "$*:$ANTHROPIC_API_KEY" > ${saw}`,
    );
    const old = home.write('.nvm/versions/node/v18.0.0/bin/skill-health', '#!/bin/sh\n[ "$1" = --version ]');
    for (const file of [old, fresh]) fs.chmodSync(file, 0o755);
    await launch(home, moved('script'), { ANTHROPIC_API_KEY: 'dummy-key' });
    expect(home.read(saw)).toBe('audit --due --quiet:\n');
  });

  test('status shows a run that could not even start', async () => {
    const only = (text: string) => moved('script')(text).replace(/for bin in [\s\S]*?; do/, 'for bin in /gone; do');
    const { lastRun, lastError, problems } = await launch(newHome(), only);
    expect(lastRun!.code).toBe(127);
    expect(lastError!.message).toContain('Found no working Node');
    expect(problems).toHaveLength(1);
  });

  test('status shows why the audit failed, even when the cause stops every other command', async () => {
    const home = newHome();
    home.write(home.paths.config, 'staleDays: soon');
    const { lastRun, lastError } = await launch(home);
    expect(lastRun!.code).toBe(2);
    expect(lastError!.message).toMatch(/config\.yaml:1/);
  });
});
