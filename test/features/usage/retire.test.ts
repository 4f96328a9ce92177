import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Workspace } from '../../../src/engine/store/workspace.ts';
import { restoreSkill } from '../../../src/features/usage/retire/restore.ts';
import { type RetireOptions, retireSkills } from '../../../src/features/usage/retire/retire.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { daysAgo } from '../../support/sandbox.ts';

const retireSkill = async (workspace: Workspace, typed: string, options?: RetireOptions) =>
  (await retireSkills(workspace, [typed], options))[0]!;

const SETTINGS = '.claude/settings.json';
const LOCAL = 'shop/.claude/settings.local.json';
const inProject = (home: Home) => ({ root: path.join(home.project, '.claude/skills') });
const valuesOf = (home: Home, file: string) => JSON.parse(home.read(file));

function installKit(home: Home, settings = SETTINGS) {
  for (const name of ['one', 'two']) home.skill(name, { root: path.join(home.dir, 'kit/skills') });
  const plugins = { 'kit@market': [{ installPath: path.join(home.dir, 'kit') }] };
  home.write('.claude/plugins/installed_plugins.json', { version: 2, plugins });
  home.write(settings, { enabledPlugins: { 'kit@market': true } });
}

test.each([
  '{\r\n\t"model": "opus"\r\n}',
  '{ "skillOverrides": {} }\n',
  '\ufeff{\n    "skillOverrides": { "plan": "name-only", "other": "off" }\n}\n',
])('restore leaves the settings byte for byte as they were, even after retiring twice: %j', async (text) => {
  const home = newHome();
  home.skill('plan');
  home.write(SETTINGS, text);
  const workspace = await home.workspace();
  const { backups } = await retireSkill(workspace, '/plan');
  expect(home.read(backups[0]!)).toBe(text);
  expect(home.read(SETTINGS)).toContain('"plan": "off"');
  expect((await retireSkill(workspace, 'plan')).retirement).toBeNull();
  await restoreSkill(workspace, 'plan');
  expect(home.read(SETTINGS)).toBe(text);
});

test.each(['{ "model": "opus", }', '{ "skillOverrides": [] }'])(
  'settings of %s are refused untouched',
  async (text) => {
    const home = newHome();
    home.skill('plan');
    home.write(SETTINGS, text);
    const { code, stderr } = await home.run('retire', 'plan');
    expect([code, home.read(SETTINGS), await home.json('restore')]).toEqual([2, text, []]);
    expect(stderr).toContain('settings.json:1:');
  },
);

test("a project's skill is switched off in that project's local settings alone", async () => {
  const home = newHome();
  home.skill('plan', inProject(home));
  const workspace = await home.workspace();
  await retireSkill(workspace, 'plan', { dryRun: true });
  expect(fs.readdirSync(path.join(home.project, '.claude'))).toEqual(['skills']);
  await retireSkill(workspace, 'plan');
  expect(valuesOf(home, LOCAL)).toEqual({ skillOverrides: { plan: 'off' } });
  expect(fs.existsSync(home.paths.settings)).toBe(false);
  await restoreSkill(workspace, 'plan');
  expect(fs.readdirSync(path.join(home.project, '.claude'))).toEqual(['skills']);
});

test('a shared name is never switched off unasked, and a linked copy moves without its target', async () => {
  const home = newHome();
  home.skill('plan');
  const target = home.skill('plan', { root: path.join(home.dir, 'vendor') });
  const link = path.join(home.project, '.claude/skills/plan');
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.symlinkSync('../../../vendor/plan', link);
  const workspace = await home.workspace();
  await expect(retireSkill(workspace, 'plan')).rejects.toThrow('2 copies are named plan');

  await retireSkill(workspace, link);
  expect([link, target.file, home.paths.settings].map(fs.existsSync)).toEqual([false, true, false]);
  expect((await retireSkill(workspace, link)).retirement).toBeNull();
  fs.mkdirSync(link);
  await expect(restoreSkill(workspace, 'plan')).rejects.toThrow('cannot go back');
  fs.rmdirSync(link);
  await restoreSkill(workspace, 'plan');
  expect(fs.readlinkSync(link)).toBe('../../../vendor/plan');
  expect(fs.readdirSync(path.join(home.project, '.claude'))).toEqual(['skills']);

  await retireSkill(workspace, 'plan', { allCopies: true });
  expect(valuesOf(home, SETTINGS)).toEqual({ skillOverrides: { plan: 'off' } });
});

test("a plugin's skill goes only with its plugin, as the usage report advises", async () => {
  const home = newHome();
  installKit(home);
  home
    .session({ at: daysAgo(80) })
    .typed({ name: 'kit:one', body: 'Do.' })
    .save();
  expect((await home.ok('usage')).stdout.replace(/\s+/g, ' ')).toContain('skill-health retire kit@market --plugin');
  const workspace = await home.workspace();
  await expect(retireSkill(workspace, 'kit:one')).rejects.toThrow('cannot switch off one skill of a plugin');
  await retireSkill(workspace, 'kit@market', { plugin: true });
  expect(valuesOf(home, SETTINGS).enabledPlugins).toEqual({ 'kit@market': false });
  expect((await retireSkill(workspace, 'kit:two', { plugin: true })).retirement).toBeNull();
  await restoreSkill(workspace, 'kit:two');
  expect(valuesOf(home, SETTINGS).enabledPlugins).toEqual({ 'kit@market': true });
});

test("a plugin that a project enables is switched off without editing the project's shared settings", async () => {
  const home = newHome();
  installKit(home, 'shop/.claude/settings.json');
  await retireSkill(await home.workspace(), 'one', { plugin: true });
  expect(valuesOf(home, LOCAL).enabledPlugins).toEqual({ 'kit@market': false });
  expect(valuesOf(home, 'shop/.claude/settings.json').enabledPlugins).toEqual({ 'kit@market': true });
});

test('restore keeps a value that was changed since, and also undoes an "off" set by hand', async () => {
  const home = newHome();
  for (const name of ['plan', 'ship']) home.skill(name);
  const workspace = await home.workspace();
  await retireSkill(workspace, 'plan');
  home.write(SETTINGS, { skillOverrides: { plan: 'name-only', ship: 'off' } });
  expect((await restoreSkill(workspace, 'plan')).warnings).toEqual([expect.stringContaining('has been changed')]);
  await restoreSkill(workspace, 'ship');
  expect(valuesOf(home, SETTINGS)).toEqual({ skillOverrides: { plan: 'name-only' } });
});

test('it warns of recent use, of a short history, and of a project that keeps the skill on', async () => {
  const home = newHome();
  home.session().typed(home.skill('plan')).save();
  home.skill('ship');
  home.write(LOCAL, { skillOverrides: { ship: 'on' } });
  expect((await home.ok('retire', 'plan')).stderr).toContain('plan is in use: 1 time');
  expect((await home.ok('retire', 'ship')).stderr).toMatch(/only 1 day.*only 1 session.*stays on in one project/s);
});

test('a long history gives no warning, and a common word counts only where it is written as a name', async () => {
  const home = newHome();
  const plan = home.skill('plan');
  for (let week = 1; week <= 10; week++) {
    home
      .session({ at: daysAgo(7 * week) })
      .typed(week === 10 ? plan : { name: 'other', body: 'Do.' })
      .save();
  }
  home.write('.claude/CLAUDE.md', 'Make a plan. See docs/plan and /plan-b.\n');
  home.write('.claude/agents/other.md', '---\nskills:\n  - test-plan\n---\n- plan\n');
  expect((await home.json('retire', 'plan', '--dry-run')).warnings).toEqual([]);

  home.write('shop/CLAUDE.md', '# Shop\nStart with /plan.\n');
  home.write('.claude/agents/team/lead.md', '---\nskills:\n  - ship\n  - plan\n---\n');
  home.write('shop/.claude/agents/flow.md', '---\nskills: [ship, plan]\n---\n');
  home.skill('ship', { body: 'Use the plan skill first.' });
  const { warnings } = await home.json('retire', 'plan');
  expect(warnings.map((text: string) => /[^/]+:\d+/.exec(text)?.[0])).toEqual([
    'lead.md:4',
    'CLAUDE.md:2',
    'flow.md:2',
    'SKILL.md:6',
  ]);
});

test('commands at the same moment lose no switch and no record', async () => {
  const home = newHome();
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const name of names) home.skill(name);
  const text = '{ "skillOverrides": { "a": "name-only" } }';
  home.write(SETTINGS, text);
  const workspace = await home.workspace();
  await Promise.all(names.map((name, at) => (at % 2 ? home.ok('retire', name) : retireSkill(workspace, name))));
  expect((await home.json('restore')).map(({ name }: any) => name).sort()).toEqual(names);
  await Promise.all(names.map((name) => home.ok('restore', name)));
  expect([home.read(SETTINGS), await home.json('restore')]).toEqual([text, []]);
});

test("of two projects' namesakes, the advice names the dead one, and a bare name is not guessed at", async () => {
  const home = newHome();
  const blog = path.join(home.dir, 'blog');
  const dead = home.skill('seed', { root: `${blog}/.claude/skills` });
  home.session({ cwd: blog }).listing({ seed: 'Seeds.' }).prompt('Hello').save();
  home
    .session()
    .typed(home.skill('seed', inProject(home)))
    .save();
  expect((await home.json('usage', '--all-projects')).dead[0].advice).toContain(`retire '${dead.file}'`);

  const workspace = await home.workspace();
  const outside = { ...workspace, paths: { ...workspace.paths, cwd: home.dir } };
  const filesFor = async (typed: string, from = outside, allCopies = false) =>
    (await retireSkill(from, typed, { dryRun: true, allCopies })).retirement!.switches.map(({ file }) => file);
  await expect(filesFor('seed')).rejects.toThrow('2 copies are named seed');
  expect(await filesFor('~/blog/.claude/skills/seed')).toEqual([`${blog}/.claude/settings.local.json`]);
  expect(await filesFor('seed', workspace)).toEqual([path.join(home.dir, LOCAL)]);
  expect(await filesFor('seed', workspace, true)).toEqual([home.paths.settings]);
});

describe.skipIf(!hasClaude)('against the real Claude Code', () => {
  test('what is retired is no longer offered, the live copy stays, and what is restored is offered again', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.git('init', '-q');
    for (const name of ['zz-user', 'zz-both', 'zz-swap']) home.skill(name, { description: 'Own' });
    for (const name of ['zz-project', 'zz-both', 'zz-swap'])
      home.skill(name, { description: 'Shop', ...inProject(home) });
    home.write('.claude/commands/zz-group/old.md', 'Legacy');
    const linked = home.skill('zz-link', { description: 'Linked', root: path.join(home.dir, 'vendor') });
    fs.symlinkSync(linked.folder, path.join(home.claude, 'skills/zz-link'));
    home.skill('one', { description: 'Kit', root: path.join(home.dir, 'market/kit/skills') });
    const market = { name: 'market', owner: { name: 'Test' }, plugins: [{ name: 'zz-kit', source: './kit' }] };
    home.write('market/.claude-plugin/marketplace.json', market);
    await home.spawn('claude', ['plugin', 'marketplace', 'add', path.join(home.dir, 'market')]);
    await home.spawn('claude', ['plugin', 'install', 'zz-kit@market']);
    const offered = async () => {
      model.requests.length = 0;
      await model.ask('Hello', '--no-session-persistence');
      const lines = model.requests.flatMap(({ text }) => text.split('\\n'));
      return [...new Set(lines.filter((line) => line.startsWith('- zz-')))].sort();
    };
    const before = await offered();
    expect(before).toHaveLength(7);

    const workspace = await home.workspace();
    const copies = ['.claude/skills/zz-both', path.join(home.claude, 'skills/zz-swap/SKILL.md')];
    const targets = ['zz-user', 'zz-project', 'zz-group:old', 'zz-link', 'zz-kit:one', ...copies];
    for (const target of targets) await retireSkill(workspace, target, { plugin: target === 'zz-kit:one' });
    expect(await offered()).toEqual(['- zz-both: Own', '- zz-swap: Shop']);
    for (const target of targets) await restoreSkill(workspace, target);
    expect(await offered()).toEqual(before);
  });
});
