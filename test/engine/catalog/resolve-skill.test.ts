import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { buildSkillIndex } from '../../../src/engine/catalog/identity/skill-index.ts';
import { resolveSkill } from '../../../src/engine/catalog/resolve-skill.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { newHome } from '../../support/home.ts';

async function library() {
  const home = newHome();
  const at = (place: string) => path.join(home.dir, place);
  home.write('.claude/skills/folder/SKILL.md', '---\nname: front\n---\nDo.');
  home.skill('deploy');
  home.skill('target', { root: 'dotfiles' });
  fs.symlinkSync(at('dotfiles/target'), at('.claude/skills/linked'));
  for (const name of ['deploy', 'seed']) home.skill(name, { root: 'shop/.claude/skills' });
  for (const name of ['seed', 'post']) home.skill(name, { root: 'blog/.claude/skills' });
  const cache = (plugin: string) => at(`.claude/plugins/cache/m/${plugin}/2.0`);
  for (const name of ['review', 'tidy']) home.skill(name, { root: `${cache('kit')}/skills` });
  home.skill('review', { root: `${cache('box')}/skills` });
  const plugins = { 'kit@m': [{ installPath: cache('kit') }], 'box@m': [{ installPath: cache('box') }] };
  home.write('.claude/plugins/installed_plugins.json', { version: 2, plugins });
  home.write('.claude/settings.json', { enabledPlugins: { 'kit@m': true, 'box@m': true } });
  return { home, at, workspace: await home.workspace() };
}

test.each([
  ['deploy', null, 'shop', '.claude/skills/deploy'],
  ['deploy', 'shop/.claude/skills/deploy', 'shop', 'shop/.claude/skills/deploy'],
  ['front', null, 'shop', '.claude/skills/folder'],
  ['target', 'dotfiles/target', 'shop', '.claude/skills/linked'],
  ['seed', null, 'blog/drafts', 'blog/.claude/skills/seed'],
  ['seed', null, 'shop-two', null],
  ['tidy', null, 'shop', '.claude/plugins/cache/m/kit/2.0/skills/tidy'],
  ['tidy', 'gone/.claude/skills/tidy', 'gone', null],
  ['review', null, 'shop', null],
  ['review', '.claude/plugins/cache/m/box/1.0/skills/review', 'shop', '.claude/plugins/cache/m/box/2.0/skills/review'],
  ['deploy', '.claude/plugins/cache/m/gone/1.0/skills/deploy', 'shop', null],
])('a use of %s from %s in %s belongs to %s', async (skill, folder, project, expected) => {
  const { at, workspace } = await library();
  const { skills } = await listSkills(workspace, [at('shop'), at('blog')]);
  const use = { skill, folder: folder && at(folder), project: at(project) };
  expect(buildSkillIndex(workspace, skills, []).identify(use).skill?.folder ?? null).toBe(expected && at(expected));
});

test('a typed name may have a slash, be an alias, or be known only from the history', async () => {
  const { home, at, workspace } = await library();
  const removed = { name: 'old:thing', body: 'Do.\n', folder: at('gone') };
  home
    .session({ cwd: at('blog') })
    .typed(removed)
    .reply('Done.')
    .save();
  await catchUp(workspace);
  expect(await resolveSkill(workspace, '/deploy')).toMatchObject({ name: 'deploy', skill: { scope: 'user' } });
  expect((await resolveSkill(workspace, 'Front')).name).toBe('folder');
  expect((await resolveSkill(workspace, 'tidy')).name).toBe('kit:tidy');
  expect((await resolveSkill(workspace, 'seed')).skill?.owner).toBe(at('shop'));
  expect((await resolveSkill(workspace, 'post')).skill?.owner).toBe(at('blog'));
  expect(await resolveSkill(workspace, 'thing')).toMatchObject({ name: 'old:thing', skill: null });
});

test('an ambiguous name lists the candidates, and a mistyped one suggests the nearest', async () => {
  const { workspace } = await library();
  await expect(resolveSkill(workspace, 'review')).rejects.toThrow('box:review, kit:review');
  await expect(resolveSkill(workspace, 'tidi')).rejects.toMatchObject({ hint: 'Did you mean kit:tidy?' });
});
