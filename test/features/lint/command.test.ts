import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { LINT_RULES } from '../../../src/features/lint/diagnostics.ts';
import { lintInstalled } from '../../../src/features/lint/lint-installed.ts';
import { type Home, newHome } from '../../support/home.ts';

const FRONT = '---\ndescription: Sorts.\n---\nSort.';
const withErrors = ({ skills }: any) =>
  skills.flatMap((skill: any) => (skill.findings[0]?.severity === 'error' ? skill.skill : [])).sort();

async function installed(home: Home, projects = [home.project]) {
  const { skills } = await listSkills({ paths: home.paths, store: null, now: Date.now }, projects);
  return lintInstalled(home.paths, skills);
}

test('files that never load are errors, unless they are put aside or load by a link', async () => {
  const home = newHome();
  const strays = ['loose.md', 'low/skill.md', 'group/inner/SKILL.md'];
  const inOrder = ['README.md', '_old/a/SKILL.md', 'group/linked/SKILL.md', 'ok/SKILL.md', 'ok/sample/SKILL.md'];
  for (const file of [...strays, ...inOrder]) home.write(`.claude/skills/${file}`, FRONT);
  const links = { linked: 'group/linked', dangling: 'nowhere', 'group/loop': '.' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(home.claude, 'skills', name));
  home.write('.agents/skills/foreign/SKILL.md', FRONT);

  const report = await home.json('lint');
  expect(withErrors(report)).toEqual(['dangling', 'inner', 'loose', 'low']);
  expect(report.library.at(-1)).toMatchObject({ rule: 'not-loaded', severity: 'note', skills: [{ skill: 'foreign' }] });
  expect(withErrors(await home.json('lint', home.claude))).toEqual(['dangling', 'inner', 'loose', 'low']);
});

test("a plugin's nested skill is an error, unless its manifest or a marketplace names it", async () => {
  const home = newHome();
  for (const name of ['a', 'b']) home.write(`shop/kit/skills/group/${name}/SKILL.md`, FRONT);
  home.write('shop/kit/.claude-plugin/plugin.json', { name: 'kit', skills: ['./skills/group/a'] });
  expect(withErrors(await home.json('lint', '--plugin-dir', 'kit'))).toEqual(['b']);
  home.write('shop/.claude-plugin/marketplace.json', { plugins: [{ source: './kit', skills: ['./skills/group/b'] }] });
  const report = await home.json('lint', '--plugin-dir', 'kit');
  expect([report.skills.length, withErrors(report)]).toEqual([2, []]);
});

test('a command has no score, a shadowed copy is a warning, and a retired skill is left out', async () => {
  const home = newHome();
  for (const name of ['plan', 'old']) home.skill(name);
  home.skill('plan', { root: path.join(home.project, '.claude/skills') });
  home.write('.claude/commands/ship.md', 'Ship it.');
  home.write('.claude/settings.json', { skillOverrides: { old: 'off' } });
  const { skills, library } = await installed(home);
  expect(skills.map(({ skill, score, findings }) => [skill, score, findings[0]?.rule])).toEqual([
    ['plan', 9, 'desc-boundary'],
    ['plan', 9, 'shadowed'],
    ['ship', null, undefined],
  ]);
  expect(library).toEqual([]);
});

test('descriptions overlap only when they are listed together', async () => {
  const home = newHome();
  const description = 'Writes conventional commit messages from the staged diff. Use when committing changes.';
  const projects = ['shop', 'blog'].map((name) => path.join(home.dir, name));
  for (const [index, project] of projects.entries()) {
    home.skill(`commit-${index}`, { description, root: path.join(project, '.claude/skills') });
  }
  expect((await installed(home, projects)).library).toEqual([]);
  home.skill('commit', { description });
  expect((await installed(home, projects)).library.map(({ rule }) => rule)).toEqual(['overlap', 'overlap']);
});

test("the listing's budget follows the settings, and long output stays short", async () => {
  const home = newHome();
  for (let index = 0; index < 200; index++) {
    home.skill(`s${index}`, { description: `w${index}`.repeat(15), front: 'user-invokable: true\n' });
  }
  const { stdout } = await home.ok('lint');
  expect(stdout).toMatch(/key-misspelt \(200\).*and 195 more.*warning listing-budget/s);
  expect(stdout.split('\n').length).toBeLessThan(50);
  home.write('.claude/settings.json', { skillListingBudgetFraction: 0.03 });
  expect((await installed(home)).library).toEqual([]);
});

test('the gates exit 1, and a path with nothing to lint exits 2', async () => {
  const home = newHome();
  home.skill('plan', { root: path.join(home.project, 'kit/skills'), front: 'tools: Bash\n' });
  home.write('shop/empty/notes.txt', '');
  const runs = [
    ['--plugin-dir', 'kit'],
    ['--plugin-dir', 'kit', '--strict'],
    ['kit', '--strict', '--min-score', '9', '--fail-on', 'error'],
    ['kit/skills/plan/SKILL.md', '--fail-on', 'warning'],
    ['empty'],
    ['gone'],
    ['--plugin-dir', 'empty'],
  ];
  const results = await Promise.all(runs.map((args) => home.run('lint', ...args)));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 0, 1, 2, 2, 2]);
  expect(await home.json('lint')).toEqual({ skills: [], library: [] });
});

test('a gate with no path does not pass where nothing is installed', async () => {
  const home = newHome();
  home.skill('Poor', { root: `${home.project}/skills` });
  expect((await home.run('lint')).code).toBe(0);
  expect(await home.run('lint', '--strict')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lint . --strict'),
  });
});

test("a skill's text cannot send control codes to the terminal", async () => {
  const home = newHome();
  home.skill('plan', { front: '"\\e[2Jkey": x\n' });
  const { stdout } = await home.ok('lint', 'plan');
  expect(stdout).toContain('[2Jkey');
  expect(stdout).not.toContain('\u001b');
});

test('the manual has every rule', () => {
  const manual = fs.readFileSync(packageFile('docs/lint.md'), 'utf8');
  expect(Object.keys(LINT_RULES).filter((rule) => !manual.includes(`| \`${rule}\` `))).toEqual([]);
});
