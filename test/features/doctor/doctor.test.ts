import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  hookScriptPath,
  installHooks,
  NOTICE_HOOK,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
} from '../../../src/agents/claude/hooks/install.ts';
import { findUnknownShape } from '../../../src/agents/claude/transcript/format.ts';
import { openSqlite } from '../../../src/engine/store/sqlite.ts';
import { runDoctor } from '../../../src/features/doctor/doctor.ts';
import { DOCTOR_CHECKS } from '../../../src/features/doctor/result.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { program } from '../watch/support.ts';

function installedHome() {
  const home = newHome();
  home.session().typed(home.skill('plan')).reply('Planned.').save();
  installHooks(home.paths, [...RECORDER_HOOKS, NOTICE_HOOK]);
  return home;
}

function editSettings(home: Home, edit: (settings: any) => void) {
  const settings = JSON.parse(home.read(home.paths.settings));
  edit(settings);
  home.write(home.paths.settings, settings);
}

/** The checks of one status, each as a line of text. */
async function listChecks(home: Home, status = 'failed') {
  const checks = (await runDoctor(home.paths)).filter((one) => one.status === status);
  return checks.map(({ check, message, fix }) => `${check}: ${message} ${fix}`);
}

test('a working set-up passes, and testing the hooks leaves no trace', async () => {
  const home = installedHome();
  const { ok, checks } = await home.json('doctor', '--strict');
  expect([ok, checks.map(({ check }: any) => check)]).toEqual([true, DOCTOR_CHECKS]);
  expect(checks[1]).toMatchObject({ check: 'hooks', status: 'ok' });
  expect(await home.json('history')).toHaveLength(1);
  expect([fs.existsSync(home.paths.telemetry), fs.readdirSync(home.tmp)]).toEqual([false, []]);
});

test('a failure exits 1 only with --strict', async () => {
  const home = newHome();
  expect((await home.ok('doctor')).stdout).toMatch(/FAIL +hooks .*not installed[\s\S]*Fix: Run `skill-health install`/);
  expect((await home.run('doctor', '--strict')).code).toBe(1);
});

const FAULTS: [string, (home: Home) => unknown, RegExp][] = [
  ['a trailing comma', (home) => home.write(home.paths.settings, '{"a": 1,}'), /^settings: .*:1:8 .*comma/],
  [
    'disableAllHooks',
    (home) => editSettings(home, (s) => Object.assign(s, { disableAllHooks: true })),
    /^settings: .*disableAllHooks/,
  ],
  [
    'a deleted recorder',
    (home) => fs.rmSync(hookScriptPath(home.paths, RECORDER_SCRIPT)),
    /^hooks: .*recorded nothing.*install/,
  ],
  [
    'a Node that is gone',
    (home) =>
      home.write(
        home.paths.settings,
        home.read(home.paths.settings).replaceAll(process.execPath, '/gone').replaceAll('|| node', '|| /gone'),
      ),
    /^hooks: .*recorded nothing/,
  ],
  [
    'a changed matcher',
    (home) => editSettings(home, (s) => Object.assign(s.hooks.PostToolUse[0], { matcher: 'skill' })),
    /^hooks: The PostToolUse hook is missing/,
  ],
  [
    'hooks that write elsewhere',
    (home) => editSettings(home, (s) => Object.assign(s, { env: { TELEMETRY_DIR: home.tmp } })),
    /^hooks: "env" in the settings sends/,
  ],
  [
    'telemetry that cannot be written',
    (home) => home.write(`${home.claude}/telemetry`, ''),
    /cannot write|Cannot read/,
  ],
  [
    'hooks that stay silent',
    (home) =>
      home
        .session({ at: Date.now() + 1000 })
        .typed(home.skill('plan'))
        .reply('Planned.')
        .save(),
    /^hook-reports: .*1 later use/,
  ],
  ['a bad config', (home) => home.write(home.paths.config, 'staleDays: soon'), /^config: .*config\.yaml:1/],
  ['a bad cron', (home) => home.write(home.paths.config, 'audit: { cron: weekly }'), /^config: .*not a schedule/],
  [
    'a database file with no database in it',
    (home) => home.write(home.paths.database, 'x'.repeat(9000)),
    /^database: .*damaged/,
  ],
  [
    'a damaged page that opening does not read',
    async (home) => {
      (await home.workspace()).store.close();
      const bytes = fs.readFileSync(home.paths.database);
      const db = openSqlite(home.paths.database, {});
      const page = db.prepare("select rootpage from sqlite_schema where name = 'offers'").pluck().get() as number;
      const size = db.pragma('page_size', { simple: true }) as number;
      db.close();
      home.write(home.paths.database, bytes.fill(0xff, (page - 1) * size, page * size));
    },
    /^database: .*damaged.*backup/,
  ],
  [
    'a newer database',
    (home) => openSqlite(home.paths.database, {}).exec('pragma user_version = 99').close(),
    /^database: .*newer skill-health.*Upgrade/,
  ],
  ['a damaged schedule', (home) => home.write(`${home.paths.state}/schedule/entry.json`, '{'), /^schedule: .*damaged/],
  [
    'a weekly budget and no claude',
    (home) => home.write(home.paths.config, 'budget: { weeklyUsd: 2 }'),
    /^claude: .*not found.*SKILL_HEALTH_CLAUDE/,
  ],
  [
    'a reply attributed to a skill that was never seen to load',
    (home) =>
      home
        .session()
        .prompt('Go.')
        .assistant({ type: 'text', text: 'Hi.' }, 'end_turn', { attributionSkill: 'kit:ship' })
        .save(),
    /^transcripts: 1 use .*uncounted[\s\S]*kit:ship/,
  ],
  [
    "a skill's text that no known record loaded",
    (home) =>
      home
        .session()
        .prompt('Go.')
        .user('Base directory for this skill: /x/skills/ship\n\nSteps.', { isMeta: true })
        .save(),
    /^transcripts: 1 use [\s\S]*- ship in/,
  ],
];

test.each(FAULTS)('%s is a failed check, and the only kind', async (_name, breakSetUp, expected) => {
  const home = installedHome();
  await breakSetUp(home);
  const failures = await listChecks(home);
  expect(failures).not.toEqual([]);
  for (const failure of failures) expect(failure).toMatch(expected);
});

test('unreadable lines, unknown records and an old recorder are warnings', async () => {
  const home = installedHome();
  const session = home.session().record({ type: 'hologram', secret: 'private words' }).save();
  fs.appendFileSync(session.file, 'not json\n');
  fs.appendFileSync(hookScriptPath(home.paths, RECORDER_SCRIPT), '// older\n');
  const warnings = (await listChecks(home, 'warning')).join('\n');
  expect(warnings).toMatch(/hooks: .*not this version's[\s\S]*- 1 line in[\s\S]*a record of type "hologram", 1 time/);
  expect(warnings).not.toContain('private words');
});

test.each([
  [{ type: 'assistant', message: { parts: [] } }, 'no content'],
  [{ type: 'user', message: { content: 'Hi' }, timestamp: 5 }, 'no time'],
  [{ type: 'assistant', message: { content: [{ type: 'skill_use' }] } }, 'content of type "skill_use"'],
  [{ type: 'assistant', message: { content: [{ type: 'tool_use', id: 't', name: 'Skill', input: {} }] } }, 'no skill'],
  [{ type: 'attachment', attachment: { type: 'skill_listing', content: [] } }, 'listing with no text'],
])('a known type in a new structure is an unknown shape: %j', (record, words) => {
  expect(findUnknownShape({ timestamp: '2026-03-22T09:00:00Z', ...record })).toContain(words);
});

test('a Claude Code that is too old is named with its fix', async () => {
  const home = installedHome();
  program(home, 'claude', 'echo "2.0.1 (Claude Code)"');
  expect(await listChecks(home, 'warning')).toContainEqual(
    expect.stringMatching(/^claude: .*2\.0\.1 is too old.*update`\.$/),
  );
});

describe.skipIf(!hasClaude)('with the real Claude Code', () => {
  test('a real session passes; then an invalid setting and a lost login are found, with no model call', async () => {
    const home = installedHome();
    const model = await connectClaude(home);
    await model.ask('/plan now');
    const calls = model.requests.length;
    expect(await listChecks(home)).toEqual([]);
    expect(await listChecks(home, 'warning')).toEqual([expect.stringMatching(/^schedule/)]);

    editSettings(home, (settings) => Object.assign(settings, { cleanupPeriodDays: 'long' }));
    delete home.env.ANTHROPIC_API_KEY;
    expect(await listChecks(home)).toEqual([expect.stringMatching(/^settings: [\s\S]*cleanupPeriodDays/)]);
    expect(await listChecks(home, 'warning')).toContainEqual(expect.stringMatching(/^login: .*claude auth login/));
    expect(model.requests).toHaveLength(calls);
  });
});
