import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readListingBudget } from '../../../../src/agents/claude/skills/listing-budget.ts';
import { isListed } from '../../../../src/core/domain/skill.ts';
import { resolvePaths } from '../../../../src/core/system/paths.ts';
import { listSkills } from '../../../../src/engine/catalog/catalog.ts';
import { isEditable } from '../../../../src/engine/catalog/editable.ts';
import { resolveSkill } from '../../../../src/engine/catalog/resolve-skill.ts';
import { lintRequestedSkills } from '../../../../src/features/lint/run-lint.ts';
import { type Home, newHome } from '../../../support/home.ts';

const list = async (home: Home, cwd = home.project) =>
  (await listSkills({ paths: resolvePaths(home.env, cwd), store: null, now: Date.now }, [cwd])).skills;
const names = async (home: Home, cwd?: string) => (await list(home, cwd)).map(({ name }) => name);
const inProject = (home: Home, folder: string, name: string) =>
  home.skill(name, { root: path.join(home.project, folder, '.claude/skills') });

function newRepository() {
  const home = newHome();
  home.git('init', '-q');
  return home;
}

describe("a monorepo's packages", () => {
  test('their skills are found before any has run, and cost nothing at the start of a session', async () => {
    const home = newRepository();
    inProject(home, 'packages/ui/forms', 'stories');
    expect((await list(home)).map((skill) => [skill.name, isListed(skill)])).toEqual([['stories', false]]);
  });

  test("a namesake of the root's or the user's skill loads beside it, under the package's path", async () => {
    const home = newRepository();
    home.skill('mine');
    inProject(home, '.', 'ship');
    for (const name of ['mine', 'ship', 'solo']) inProject(home, 'apps/web', name);
    const shown = (await list(home)).map((skill) => [skill.qualifiedName ?? skill.name, skill.shadowedBy]);
    expect(shown).toEqual(['mine', 'apps/web:mine', 'ship', 'apps/web:ship', 'solo'].map((name) => [name, null]));
  });

  test.each([
    ['ship', [true, true]],
    ['apps/web:ship', [false, true]],
  ])('an override for %s switches off %j of the root and the package', async (key, off) => {
    const home = newRepository();
    for (const folder of ['.', 'apps/web']) inProject(home, folder, 'ship');
    home.write('shop/.claude/settings.local.json', { skillOverrides: { [key]: 'off' } });
    expect((await list(home)).map((skill) => skill.off)).toEqual(off);
  });

  test.each([
    ['ship', '.'],
    ['/apps/web:ship', 'apps/web'],
  ])('the name %s means the copy in %s', async (typed, owner) => {
    const home = newRepository();
    for (const folder of ['.', 'apps/web']) inProject(home, folder, 'ship');
    expect((await resolveSkill(await home.workspace(), typed)).skill?.owner).toBe(path.join(home.project, owner));
  });

  test('their commands, ignored folders and other repositories are left out', async () => {
    const home = newRepository();
    for (const folder of ['web', 'vendor/lib', 'node_modules/x', 'clone'])
      inProject(home, folder, path.basename(folder));
    home.write('shop/web/.claude/commands/go.md', 'Go.');
    home.write('shop/.gitignore', 'vendor\n');
    home.git('init', '-q', 'clone');
    expect(await names(home)).toEqual(['web']);
  });

  test('projects below the home folder are no packages', async () => {
    const home = newHome();
    inProject(home, '.', 'ship');
    expect(await names(home, home.dir)).toEqual([]);
  });
});

describe('a linked worktree', () => {
  function withWorktree() {
    const home = newRepository();
    home.git('commit', '-q', '--allow-empty', '-m', 'Start');
    const tree = path.join(home.dir, 'tree');
    home.git('worktree', 'add', '-q', tree);
    inProject(home, '.', 'tidy');
    home.write('shop/.claude/commands/standup.md', 'Report.');
    return { home, tree };
  }

  test("takes the main checkout's skills and commands", async () => {
    const { home, tree } = withWorktree();
    expect(await names(home, tree)).toEqual(['standup', 'tidy']);
  });

  test("with skills of its own takes only the main checkout's commands", async () => {
    const { home, tree } = withWorktree();
    inProject(home, '../tree', 'own');
    expect(await names(home, tree)).toEqual(['own', 'standup']);
  });

  test("obeys the main checkout's local settings over its own, and not its shared ones", async () => {
    const { home, tree } = withWorktree();
    home.write('shop/.claude/settings.json', { skillOverrides: { standup: 'off' } });
    home.write('shop/.claude/settings.local.json', { skillOverrides: { tidy: 'off' } });
    home.write('tree/.claude/settings.local.json', { skillOverrides: { tidy: 'on' } });
    expect((await list(home, tree)).map(({ off }) => off)).toEqual([false, true]);
  });
});

describe('managed skills and settings', () => {
  test("a managed skill hides the user's, and is not editable", async () => {
    const home = newHome();
    const managed = home.skill('deploy', { root: path.join(home.paths.managed, '.claude/skills') });
    home.skill('deploy');
    expect((await list(home)).map((skill) => [skill.scope, skill.shadowedBy, isEditable(skill)])).toEqual([
      ['managed', null, false],
      ['user', managed.file, true],
    ]);
  });

  test("managed settings override a project's, and a drop-in file overrides the main one", async () => {
    const home = newHome();
    for (const name of ['a', 'b']) home.skill(name);
    home.write('shop/.claude/settings.local.json', { skillOverrides: { a: 'on', b: 'off' } });
    home.write(`${home.paths.managed}/managed-settings.json`, { skillOverrides: { a: 'off', b: 'off' } });
    home.write(`${home.paths.managed}/managed-settings.d/10.json`, { skillOverrides: { b: 'on' } });
    expect((await list(home)).map(({ off }) => off)).toEqual([true, false]);
  });

  test("a policy that allows only plugins leaves out the user's skills", async () => {
    const home = newHome();
    home.skill('mine');
    home.write(`${home.paths.managed}/managed-settings.json`, { strictPluginOnlyCustomization: ['skills'] });
    expect(await names(home)).toEqual([]);
  });
});

describe('skills synced from claude.ai', () => {
  const sync = (home: Home, account: string, name: string) =>
    home.skill(name, { root: path.join(home.claude, 'skills/synced', account) });

  test("those of the latest account load beside the user's, and are not editable", async () => {
    const home = newHome();
    home.skill('pdf');
    sync(home, 'now', 'pdf');
    fs.utimesSync(path.dirname(sync(home, 'earlier', 'old').folder), 1, 1);
    expect((await list(home)).map((skill) => [skill.name, skill.aliases, isEditable(skill)])).toEqual([
      ['anthropic-skills:pdf', ['pdf'], false],
      ['pdf', [], true],
    ]);
  });

  test('none loads when syncing is off', async () => {
    const home = newHome();
    sync(home, 'now', 'pdf');
    home.write('.claude/settings.json', { syncClaudeAiSkills: false });
    expect(await names(home)).toEqual([]);
  });
});

describe("the user's listing limits", () => {
  test.each([
    [{}, { small: 8000, large: 30_000, description: 1536 }],
    [{ skillListingBudgetFraction: 0.02 }, { small: 16_000, large: 60_000, description: 1536 }],
    [{ skillListingMaxDescChars: 200 }, { small: 8000, large: 30_000, description: 200 }],
    [
      { skillListingBudgetFraction: 0.5, env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '900' } },
      { small: 900, large: 900, description: 1536 },
    ],
  ])('%j gives %j', (settings, budget) => {
    const home = newHome();
    home.write('.claude/settings.json', settings);
    expect(readListingBudget(home.paths)).toEqual(budget);
  });

  test.each([
    [{}, ['value-cut', 'listing-budget']],
    [{ skillListingMaxDescChars: 3000, env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '50000' } }, []],
  ])('lint under %j finds %j', async (settings, rules) => {
    const home = newHome();
    home.write('.claude/settings.json', settings);
    for (const name of 'abcdef') home.skill(name, { description: `${name}word `.repeat(400) });
    const { skills, library } = await lintRequestedSkills(home.paths, [], [], () => {});
    const found = [...skills.flatMap(({ findings }) => findings), ...library].map(({ rule }) => rule);
    expect([...new Set(found)].filter((rule) => /cut|budget/.test(rule))).toEqual(rules);
  });
});
