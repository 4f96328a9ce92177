import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { restoreSkill } from '../../../src/features/usage/retire/restore.ts';
import { retireSkills } from '../../../src/features/usage/retire/retire.ts';
import { type Home, newHome } from '../../support/home.ts';

const SETTINGS = '{\n  "model": "opus"\n}\n';

function withSkills(...names: string[]) {
  const home = newHome();
  for (const name of names) home.skill(name);
  home.write('.claude/settings.json', SETTINGS);
  return home;
}

const switchedOff = async (home: Home) =>
  (await listSkills(await home.workspace(), [home.project])).skills.flatMap((skill) =>
    skill.off ? (skill.qualifiedName ?? skill.name) : [],
  );

test('several skills go in one edit, and the printed command brings the settings back as they were', async () => {
  const home = withSkills('a', 'b', 'c');
  const { stdout } = await home.ok('retire', 'a', 'b', '/a');
  expect(await switchedOff(home)).toEqual(['a', 'b']);
  expect(stdout.match(/Backup:/g)).toHaveLength(1);
  expect(stdout).toContain('To undo: skill-health restore a b\n');
  expect(await home.json('restore', 'a', 'b')).toMatchObject([{ name: 'a' }, { name: 'b' }]);
  expect(home.read('.claude/settings.json')).toBe(SETTINGS);
});

test('one unknown name changes nothing', async () => {
  const home = withSkills('plan');
  await expect(retireSkills(await home.workspace(), ['plan', 'nope'])).rejects.toThrow('No skill named "nope"');
  expect(home.read('.claude/settings.json')).toBe(SETTINGS);
});

test('a skill that goes too is no reason to keep the one that it names', async () => {
  const home = withSkills('lint-all');
  home.skill('release', { body: 'Run lint-all first.' });
  const workspace = await home.workspace();
  const warnings = async (...typed: string[]) =>
    (await retireSkills(workspace, typed, { dryRun: true }))[0]!.warnings.join();
  expect(await warnings('lint-all')).toContain('names it');
  expect(await warnings('lint-all', 'release')).not.toContain('names it');
});

test('two skills of a plugin are one change, and --plugin lets other skills go with them', async () => {
  const home = withSkills('plan');
  home.write('.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit' });
  for (const name of ['x', 'y']) home.skill(name, { root: '.claude/skills/kit/skills' });
  const workspace = await home.workspace();
  await expect(retireSkills(workspace, ['plan'], { plugin: true })).rejects.toThrow('does not belong to a plugin');
  const outcomes = await retireSkills(workspace, ['kit:x', 'kit:y', 'plan'], { plugin: true });
  expect(outcomes.map(({ name }) => name)).toEqual(['kit@skills-dir', 'plan']);
});

test("a package's skill goes off in the root's settings, even where the root has no .claude folder", async () => {
  const home = withSkills();
  home.git('init', '-q');
  home.skill('stories', { root: 'shop/apps/web/.claude/skills' });
  await retireSkills(await home.workspace(), ['stories']);
  expect(JSON.parse(home.read('shop/.claude/settings.local.json'))).toEqual({ skillOverrides: { stories: 'off' } });
});

test("a qualified name switches off the package's copy alone, and moves no file", async () => {
  const home = withSkills('ship');
  home.git('init', '-q');
  const { file } = home.skill('ship', { root: 'shop/apps/web/.claude/skills' });
  const workspace = await home.workspace();
  await retireSkills(workspace, ['apps/web:ship']);
  expect(await switchedOff(home)).toEqual(['apps/web:ship']);
  expect(fs.existsSync(file)).toBe(true);
  await restoreSkill(workspace, 'apps/web:ship');
  expect(await switchedOff(home)).toEqual([]);
});

test("a project's skill goes off in that project, though the home folder is a repository", async () => {
  const home = withSkills();
  home.git('init', '-q', home.dir);
  home.skill('stories', { root: 'shop/.claude/skills' });
  const [outcome] = await retireSkills(await home.workspace(), ['stories']);
  expect(outcome?.retirement?.switches).toMatchObject([
    { file: path.join(home.project, '.claude/settings.local.json') },
  ]);
});

test('a synced skill goes off under its full name', async () => {
  const home = withSkills();
  home.skill('pdf', { root: '.claude/skills/synced/account' });
  await retireSkills(await home.workspace(), ['pdf']);
  expect(await switchedOff(home)).toEqual(['anthropic-skills:pdf']);
});

test('a managed copy is never moved', async () => {
  const home = withSkills('deploy');
  const { file } = home.skill('deploy', { root: path.join(home.paths.managed, '.claude/skills') });
  await expect(retireSkills(await home.workspace(), [file])).rejects.toThrow('is managed, so it cannot be moved');
});

test('a plugin that managed settings keep on is refused', async () => {
  const home = withSkills();
  home.write('.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit' });
  home.skill('x', { root: '.claude/skills/kit/skills' });
  home.write(`${home.paths.managed}/managed-settings.json`, { enabledPlugins: { 'kit@skills-dir': true } });
  await expect(retireSkills(await home.workspace(), ['kit:x'], { plugin: true })).rejects.toThrow('managed settings');
});
