import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { listSkills } from '../../../../src/engine/catalog/catalog.ts';
import { lintRequestedSkills } from '../../../../src/features/lint/run-lint.ts';
import { type Home, newHome } from '../../../support/home.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';

const list = (home: Home) => listSkills({ paths: home.paths, store: null, now: Date.now }, [home.project]);
const names = async (home: Home) =>
  (await list(home)).skills.flatMap(({ name, shadowedBy }) => (shadowedBy ? [] : name));

const SKILL = '---\ndescription: Works.\n---\nDo.';
const titled = (name: string) => `---\nname: ${name}\ndescription: Works.\n---\nDo.`;

interface Layout {
  manifest?: object | string;
  entry?: object;
  files: Record<string, string>;
  /** What Claude Code 2.1.358 calls them, after the colon. */
  loads: string[];
}

const LAYOUTS: Record<string, Layout> = {
  odd: {
    manifest: {},
    files: {
      'skills/見積/SKILL.md': SKILL,
      'skills/予算/SKILL.md': SKILL,
      'skills/v2.x/SKILL.md': SKILL,
      'commands/確認.md': SKILL,
    },
    loads: ['--', 'v2-x', '確認'],
  },
  mapped: {
    manifest: { commands: { about: { source: './intro.md' }, ping: { content: 'Pong.' }, pong: { content: 'Ping.' } } },
    files: { 'intro.md': SKILL, 'commands/replaced.md': SKILL },
    loads: ['about', 'ping', 'pong'],
  },
  single: { manifest: {}, files: { 'SKILL.md': titled('so.lo') }, loads: ['so-lo'] },
  untitled: { manifest: {}, files: { 'SKILL.md': SKILL }, loads: ['untitled'] },
  both: { manifest: {}, files: { 'SKILL.md': titled('top'), 'skills/in/SKILL.md': titled('other') }, loads: ['in'] },
  added: {
    manifest: {},
    entry: { commands: ['./extra.md'], skills: ['./more'] },
    files: { 'extra.md': SKILL, 'commands/usual.md': SKILL, 'more/m/SKILL.md': SKILL },
    loads: ['extra', 'm', 'usual'],
  },
  unlisted: { files: { 'skills/a/SKILL.md': SKILL }, loads: ['a'] },
  broken: { manifest: '{ oops', files: { 'skills/a/SKILL.md': SKILL }, loads: [] },
  needy: { manifest: { dependencies: ['absent'] }, files: { 'skills/a/SKILL.md': SKILL }, loads: [] },
};

/** A marketplace in a folder, whose plugins the project enables without installing them. */
function publish(home: Home, plugins: Record<string, Layout>, listing: object = {}) {
  for (const [name, { manifest, files }] of Object.entries(plugins)) {
    const text = typeof manifest === 'object' ? { name, ...manifest } : manifest;
    if (text) home.write(`market/${name}/.claude-plugin/plugin.json`, text);
    for (const [file, content] of Object.entries(files)) home.write(`market/${name}/${file}`, content);
  }
  const entries = Object.entries(plugins).map(([name, { entry }]) => ({ name, source: `./${name}`, ...entry }));
  home.write('market/.claude-plugin/marketplace.json', {
    name: 'm',
    owner: { name: 'Test' },
    plugins: entries,
    ...listing,
  });
  const folder = path.join(home.dir, 'market');
  const m = { source: { source: 'directory', path: folder }, installLocation: folder, lastUpdated: new Date() };
  home.write('.claude/plugins/known_marketplaces.json', { m });
  const enabledPlugins = Object.fromEntries(entries.map(({ name }) => [`${name}@m`, true]));
  home.write('shop/.claude/settings.json', { enabledPlugins });
}

function place(home: Home, folder: string, manifest: object, skill: string) {
  home.write(`${folder}/.claude-plugin/plugin.json`, manifest);
  home.write(`${folder}/skills/${skill}/SKILL.md`, SKILL);
}

test.each(Object.entries(LAYOUTS))(
  'the skills of the plugin "%s" get the names that Claude Code gives',
  async (name, layout) => {
    const home = newHome();
    publish(home, { [name]: layout });
    expect(await names(home)).toEqual(layout.loads.map((skill) => `${name}:${skill}`));
  },
);

test.each([
  ['broken', /plugin\.json is not a valid JSON object/],
  ['needy', /needy@m does not load without absent/],
])('the plugin "%s" is reported with the reason why it does not load', async (name, reason) => {
  const home = newHome();
  publish(home, { [name]: LAYOUTS[name]! });
  expect((await list(home)).problems).toEqual([expect.stringMatching(reason)]);
});

test('a command whose text is in the manifest is described by it, and lint does not call its file missing', async () => {
  const home = newHome();
  publish(home, { mapped: LAYOUTS.mapped! });
  expect((await list(home)).skills.map(({ description }) => description)).toEqual(['Works.', 'Pong.', 'Ping.']);
  const { skills } = await lintRequestedSkills(home.paths, [], [], () => {});
  expect(skills.map(({ skill }) => skill)).toEqual(['mapped:about']);
});

test('a setting under an old name enables the renamed plugin, whose skills answer to the old names', async () => {
  const home = newHome();
  publish(home, { kit: LAYOUTS.unlisted! }, { renames: { first: 'second', second: 'kit', loop: 'loop' } });
  home.write('shop/.claude/settings.json', { enabledPlugins: { 'first@m': true, 'loop@m': true } });
  expect((await list(home)).skills).toMatchObject([
    { name: 'kit:a', owner: 'kit@m', aliases: ['a', 'first:a', 'second:a'] },
  ]);
});

test("a bare source is looked for under the marketplace's pluginRoot", async () => {
  const home = newHome();
  publish(home, { kit: { entry: { source: 'kit' }, files: {}, loads: [] } }, { metadata: { pluginRoot: './all' } });
  home.write('market/all/kit/skills/a/SKILL.md', SKILL);
  expect(await names(home)).toEqual(['kit:a']);
});

test('a plugin from a git marketplace loads only once it is installed', async () => {
  const home = newHome();
  publish(home, { kit: LAYOUTS.unlisted! });
  const m = { source: { source: 'git' }, installLocation: path.join(home.dir, 'market') };
  home.write('.claude/plugins/known_marketplaces.json', { m });
  expect(await names(home)).toEqual([]);
});

test('plugins are found in the folders that variables name, in the environment or in the settings', async () => {
  const home = newHome();
  place(home, 'seed/cache/m/seeded/1.0', { name: 'seeded' }, 'a');
  place(home, 'moved/synced/account/0f3a', { name: 'cloud' }, 'b');
  place(home, 'dev/one', { name: 'one' }, 'c');
  home.env.CLAUDE_CODE_PLUGIN_SEED_DIR = path.join(home.dir, 'seed');
  const env = { CLAUDE_CODE_PLUGIN_CACHE_DIR: '~/moved', CLAUDE_CODE_PLUGIN_DIRS: '~/dev' };
  home.write('.claude/settings.json', { env, enabledPlugins: { 'seeded@m': true } });
  expect((await list(home)).skills.map(({ owner }) => owner)).toEqual(['cloud@synced', 'one@inline', 'seeded@m']);
});

test('of plugins with one name, only the one from the first origin loads', async () => {
  const home = newHome();
  place(home, '.claude/plugins/synced/account/kit', { name: 'kit' }, 'synced');
  place(home, '.claude/skills/kit', { name: 'kit' }, 'folder');
  expect(await names(home)).toEqual(['kit:folder']);
  publish(home, { kit: LAYOUTS.unlisted! });
  expect(await names(home)).toEqual(['kit:a']);
});

test('a plugin in a skills folder that is off by default needs a setting', async () => {
  const home = newHome();
  place(home, '.claude/skills/kit', { name: 'kit', defaultEnabled: false }, 'a');
  expect(await names(home)).toEqual([]);
  home.write('.claude/settings.json', { enabledPlugins: { 'kit@skills-dir': true } });
  expect(await names(home)).toEqual(['kit:a']);
});

describe.skipIf(!hasClaude)('against the real Claude Code', () => {
  test('it loads the same skills from every layout', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    publish(home, LAYOUTS);
    const lines = (await model.ask('Hello', '--output-format', 'stream-json', '--verbose')).trim().split('\n');
    const commands: string[] = lines
      .map((line) => JSON.parse(line))
      .find(({ subtype }) => subtype === 'init').slash_commands;
    expect(await names(home)).toEqual(commands.filter((name) => name.includes(':')).sort());
  });
});
