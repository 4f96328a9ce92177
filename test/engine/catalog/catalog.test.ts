import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { listRevisions } from '../../../src/engine/store/revisions.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { ODD_FILES } from './odd-files.ts';

const list = async (home: Home, folders = [home.project]) => listSkills(await home.workspace(), folders);
const names = async (home: Home, folders?: string[]) => (await list(home, folders)).skills.map(({ name }) => name);
const plain = (home: Home, folder: string) => home.write(`${folder}/SKILL.md`, `---\ndescription: ${folder}\n---\nDo.`);

function install(home: Home, id: string, root: string) {
  const installPath = path.join(home.dir, root);
  home.write('.claude/plugins/installed_plugins.json', { version: 2, plugins: { [id]: [{ installPath }] } });
  home.write('.claude/settings.json', { enabledPlugins: { [id]: true } });
}

test('a skill is named after its folder and a command after its path, and other layouts do not load', async () => {
  const home = newHome();
  home.skill('With Space');
  home.write('.claude/skills/folder/SKILL.md', '---\nname: front\n---\nDo.');
  for (const file of ['commands/a/b.md', 'skills/loose.md', 'skills/group/inner/SKILL.md', 'skills/low/skill.md']) {
    home.write(`.claude/${file}`, 'Do.');
  }
  const { skills, problems } = await list(home);
  expect(skills.map(({ name, aliases, kind }) => [name, aliases, kind])).toEqual([
    ['With Space', [], 'skill'],
    ['a:b', [], 'command'],
    ['folder', ['front'], 'skill'],
  ]);
  expect(problems).toEqual([expect.stringMatching(/low\/skill\.md\. Rename it to SKILL\.md/)]);
});

test('a linked folder loads once under the name of the link, and broken links and loops are survived', async () => {
  const home = newHome();
  const { folder } = home.skill('target', { root: 'dotfiles' });
  home.write('.claude/commands/go.md', 'Go.');
  fs.mkdirSync(path.join(home.claude, 'skills'));
  const links = { first: path.join(home.dir, folder), second: 'first', dangling: 'gone', loop: 'loop' };
  for (const [name, to] of Object.entries(links)) fs.symlinkSync(to, path.join(home.claude, 'skills', name));
  fs.symlinkSync('.', path.join(home.claude, 'commands/again'));
  const { skills, problems } = await list(home);
  expect(skills.map(({ name }) => name)).toEqual(['first', 'go']);
  expect(problems).toHaveLength(2);
});

test('project skills are sought up to the repository root, and the home folder is no project', async () => {
  const home = newHome();
  home.skill('mine');
  for (const folder of ['work', 'work/repo', 'work/repo/app'])
    plain(home, `${folder}/.claude/skills/${path.basename(folder)}`);
  const app = [path.join(home.dir, 'work/repo/app'), path.join(home.dir, 'gone')];
  expect(await names(home, app)).toEqual(['app', 'mine', 'repo', 'work']);
  home.write('work/repo/.git/HEAD', '');
  expect(await names(home, app)).toEqual(['app', 'mine', 'repo']);
  expect((await list(home, [home.dir])).skills.map(({ scope }) => scope)).toEqual(['user']);
});

test("the user's skill hides a project's, and a skill hides a command", async () => {
  const home = newHome();
  const { file } = home.skill('deploy');
  plain(home, 'shop/.claude/skills/deploy');
  home.write('.claude/commands/deploy.md', 'Old.');
  expect((await list(home)).skills.map(({ shadowedBy }) => shadowedBy)).toEqual([null, file, file]);
});

test('only the installed version of an enabled plugin is listed, and local settings win', async () => {
  const home = newHome();
  plain(home, '.claude/plugins/cache/market/kit/1.0.0/skills/old');
  plain(home, '.claude/plugins/cache/market/kit/1.1.0/skills/tidy');
  install(home, 'kit@market', '.claude/plugins/cache/market/kit/1.1.0');
  expect((await list(home)).skills).toMatchObject([{ name: 'kit:tidy', aliases: ['tidy'], owner: 'kit@market' }]);
  home.write('shop/.claude/settings.json', { enabledPlugins: { 'kit@market': true } });
  home.write('shop/.claude/settings.local.json', { enabledPlugins: { 'kit@market': false } });
  expect(await names(home)).toEqual([]);
  expect(await names(home, [home.project, home.dir])).toEqual(['kit:tidy']);
});

test('a plugin from a folder marketplace is read from that folder', async () => {
  const home = newHome();
  plain(home, 'cache/skills/copied');
  plain(home, 'market/kit/skills/live');
  install(home, 'kit@market', 'cache');
  home.write('market/.claude-plugin/marketplace.json', { plugins: [{ name: 'kit', source: './kit' }] });
  const market = { source: { source: 'directory' }, installLocation: path.join(home.dir, 'market') };
  home.write('.claude/plugins/known_marketplaces.json', { market });
  expect(await names(home)).toEqual(['kit:live']);
});

test('frontmatter switches and settings say who can invoke a skill', async () => {
  const home = newHome();
  home.skill('a', { front: 'user-invocable: no\n' });
  home.skill('b', { front: 'disable-model-invocation: "true"\n' });
  for (const name of ['c', 'd', 'e', 'f']) home.skill(name);
  const skillOverrides = { c: 'off', d: 'name-only', e: 'user-invocable-only' };
  home.write('.claude/settings.json', { skillOverrides, permissions: { deny: ['Skill(f)'] } });
  expect((await list(home)).skills).toMatchObject([
    { userInvocable: false, modelInvocable: true },
    { userInvocable: true, modelInvocable: false },
    { off: true },
    { nameOnly: true, off: false },
    { modelInvocable: false },
    { modelInvocable: false },
  ]);
});

test("below the repository's root its local settings hold, and its shared ones do not", async () => {
  const home = newHome();
  for (const name of ['local', 'shared']) home.skill(name);
  home.write('shop/.git/HEAD', '');
  home.write('shop/.claude/settings.json', { skillOverrides: { shared: 'off' } });
  home.write('shop/.claude/settings.local.json', { skillOverrides: { local: 'off' } });
  const below = path.dirname(home.write('shop/app/index.js', ''));
  expect((await list(home, [below])).skills.map(({ off }) => off)).toEqual([true, false]);
});

test('a file that cannot be read is named with its cause, and the rest is listed', async () => {
  const home = newHome();
  home.write('.claude/settings.json', '{ "a": 1, }');
  home.write('.claude/skills/wide/SKILL.md', Buffer.from('\ufeff---\ndescription: Wide\n---\nDo.', 'utf16le'));
  fs.truncateSync(home.skill('huge').file, 9 * 2 ** 20);
  const { skills, problems } = await list(home);
  expect(skills.map(({ defect }) => defect)).toEqual([
    expect.stringContaining('8 MB'),
    expect.stringContaining('UTF-16'),
  ]);
  expect(problems).toEqual([expect.stringContaining('settings.json is not a valid JSON object')]);
});

test.each([
  ['---\rdescription: Old\r---\rDo.', 'CR alone'],
  ['---\ndescription:\u00a0Pasted\n---\nDo.', 'no-break space'],
  ['\n---\ndescription: Late\n---\nDo.', 'line 1'],
])('frontmatter that is lost to an unseen character names it: %j', async (text, cause) => {
  const home = newHome();
  home.write('.claude/skills/odd/SKILL.md', text);
  expect((await list(home)).skills[0]?.defect).toContain(cause);
});

test('each revision is kept without its log or secrets, and an unchanged library takes no write lock', async () => {
  const home = newHome();
  const workspace = await home.workspace();
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  for (const body of [`Use ${secret}`, 'Second.', 'Second.\n\n## Assessment Log\n\nFine.']) {
    home.skill('plan', { body });
    await listSkills(workspace, []);
  }
  const texts = listRevisions(workspace.store, 'plan').map(({ text }) => text);
  expect(texts).toHaveLength(2);
  expect(texts.join()).not.toMatch(new RegExp(`${secret}|Assessment Log`));

  const readOnly = { ...workspace.store, write: () => expect.unreachable('nothing changed') };
  expect((await listSkills({ ...workspace, store: readOnly }, [])).skills).toHaveLength(1);
});

describe.skipIf(!hasClaude)('against the real Claude Code', () => {
  test('the catalog has the names and descriptions that the model is shown', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.git('init', '-q');
    for (const [name, text] of ODD_FILES) home.write(`.claude/skills/zz-${name}/SKILL.md`, text);
    for (const place of ['.claude/skills/zz-a', 'shop/.claude/skills/zz-a', 'shop/.claude/skills/zz-b'])
      plain(home, place);
    plain(home, '.claude/commands/zz-group/inner');
    home.write('.claude/commands/zz-b.md', 'Hidden by the project skill.');
    const manifest = { name: 'zz-kit', skills: ['./extra', './one'], commands: ['./cmds', './x.md'] };
    home.write('.claude/skills/kit/.claude-plugin/plugin.json', manifest);
    for (const place of ['skills/usual', 'extra/more']) plain(home, `.claude/skills/kit/${place}`);
    home.write('.claude/skills/kit/one/SKILL.md', '---\nname: titled\ndescription: One\n---\nDo.');
    for (const file of ['commands/ignored', 'cmds/deep/c', 'x']) {
      home.write(`.claude/skills/kit/${file}.md`, '---\ndescription: Command\n---\nDo.');
    }
    await model.ask('Hello');

    const sent = model.requests.map(({ text }) => text).join('');
    const shown = new Set(sent.split('\\n').filter((line) => line.startsWith('- zz-')));
    const { skills } = await list(home);
    const ours = skills.filter(({ shadowedBy, path }) => !shadowedBy && !path.endsWith('commands/zz-b.md'));
    expect(new Set(ours.map(({ name, description }) => `- ${name}: ${description}`))).toEqual(shown);
    expect(shown.size).toBe(ODD_FILES.length + 8);
  });
});

test('a file that cannot even be looked at stops no command', async () => {
  const home = newHome();
  home.session().typed(home.skill('plan')).save();
  // A name that is too long fails for root too, as a folder's permissions would not.
  home.write('.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit', commands: [`./${'x'.repeat(300)}.md`] });
  const { stdout, stderr } = await home.ok('usage');
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/ACTIVE[\s\S]*plan/),
    expect.stringMatching(/Cannot read .*x\.md/),
  ]);
});
