import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { buildUsageReport, type UsageOptions } from '../../../src/features/usage/report.ts';
import { renderUsage } from '../../../src/features/usage/view/report.ts';
import { daysAgo, type Home, newHome } from '../../support/home.ts';

async function reportOf(home: Home, options: UsageOptions = {}) {
  const workspace = await home.workspace();
  await catchUp(workspace);
  return (await buildUsageReport(workspace, options)).report;
}
const counts = (entries: readonly { skill: string; count: number }[]) => entries.map((e) => [e.skill, e.count]);
const age = ({ file }: { file: string }) => fs.utimesSync(file, new Date(daysAgo(99)), new Date(daysAgo(99)));
const screen = (width: number) => ({ width, colour: false, home: '' });

test('each dead skill gets the first reason that fits', async () => {
  const home = newHome();
  const deploy = home.skill('deploy');
  home.skill('deploy', { root: 'shop/.claude/skills' });
  home.skill('garbled', { description: '"a" and "b"' });
  home.skill('manual', { front: 'disable-model-invocation: true\n' });
  for (const name of ['broken', 'dropped', 'ignored', 'fresh']) home.skill(name);
  age(home.skill('unlisted'));
  const failure = 'Shell command failed for pattern "!`ls nope`": No such file';
  home
    .session()
    .listing({ deploy: 'D', broken: 'B', dropped: null, ignored: 'I' })
    .typed(deploy)
    .tool('Skill', { skill: 'broken' }, failure, { failed: true, toolUseResult: `Error: ${failure}` })
    .reply('Done.')
    .save();
  const { dead, active } = await reportOf(home);
  expect(Object.fromEntries(dead.map(({ skill, reason }) => [skill, reason]))).toEqual({
    deploy: 'shadowed',
    broken: 'fails-to-load',
    garbled: 'fails-to-load',
    manual: 'manual-only',
    dropped: 'description-dropped',
    ignored: 'offered-not-chosen',
    fresh: 'too-new',
    unlisted: 'never-offered',
  });
  expect(active).toMatchObject([{ skill: 'deploy', scope: 'user' }]);
  expect(dead.filter(({ listingTokens }) => listingTokens === 0).map(({ skill }) => skill)).toEqual([
    'deploy',
    'manual',
  ]);
});

test('a short history with no listings claims no more than it covers', async () => {
  const home = newHome();
  age(home.skill('rare'));
  home.session().prompt('Hello').reply('Hi.').save();
  const report = await reportOf(home, { days: 90 });
  expect(report.dead).toMatchObject([{ skill: 'rare', reason: 'no-evidence' }]);
  expect(renderUsage(screen(200), report)).toContain('(1 day, 1 session). That is less than 90 days');
});

test("Claude Code's counter is used only for a use from before the history", async () => {
  const home = newHome();
  for (const name of ['earlier', 'lately']) home.skill(name);
  home
    .session({ at: daysAgo(10) })
    .prompt('Hello')
    .reply('Hi.')
    .save();
  const counter = (days: number) => ({ usageCount: 4, lastUsedAt: daysAgo(days) });
  home.write('.claude/.claude.json', { skillUsage: { earlier: counter(50), lately: counter(2), gone: counter(50) } });
  expect(await reportOf(home)).toMatchObject({
    stale: [{ skill: 'earlier', count: 4, ageDays: 50, source: 'counter' }],
    dead: [{ skill: 'lately' }],
    orphans: [],
  });
});

test("a use of another project's copy keeps no namesake alive, unless the copy has moved", async () => {
  const home = newHome();
  const theirs = home.skill('seed', { root: path.join(home.dir, 'blog/.claude/skills') });
  home
    .session({ cwd: path.join(home.dir, 'blog') })
    .typed(theirs)
    .reply('Done.')
    .save();
  home.skill('seed');
  expect(await reportOf(home)).toMatchObject({ dead: [{ scope: 'user' }], orphans: [{ skill: 'seed' }] });
  expect(await reportOf(home, { allProjects: true })).toMatchObject({ active: [{ scope: 'project' }], orphans: [] });
  fs.rmSync(theirs.folder, { recursive: true });
  expect(await reportOf(home)).toMatchObject({ active: [{ scope: 'user' }], orphans: [] });
});

test('uses in a git worktree and in a nested package count for the copies here', async () => {
  const home = newHome();
  const seed = home.skill('seed', { root: 'shop/.claude/skills' });
  const nested = home.skill('style', { root: path.join(home.project, 'web/.claude/skills') });
  const tree = path.join(home.dir, 'shop-fix');
  for (const args of ['init -q', 'add -A', 'commit -qm start']) home.git(...args.split(' '));
  home.git('worktree', 'add', '-q', tree);
  home
    .session({ cwd: tree })
    .typed({ ...seed, folder: `${tree}/.claude/skills/seed` })
    .reply('Done.')
    .save();
  home.session().typed(nested).reply('Done.').save();
  for (const allProjects of [false, true]) {
    const { active, dead, orphans } = await reportOf(home, { allProjects });
    expect([counts(active), dead, orphans]).toEqual([
      [
        ['seed', 1],
        ['style', 1],
      ],
      [],
      [],
    ]);
  }
});

test('a plugin is idle only when none of its skills was used', async () => {
  const home = newHome();
  const plugins = ['busy', 'idle'].map((name) => {
    home.write(`.claude/skills/${name}/.claude-plugin/plugin.json`, { name });
    home.skill('b', { root: path.join(home.claude, 'skills', name, 'skills') });
    return { ...home.skill('a', { root: path.join(home.claude, 'skills', name, 'skills') }), name: `${name}:a` };
  });
  const listing = { 'busy:a': 'A', 'busy:b': 'B', 'idle:a': 'A', 'idle:b': 'B' };
  home.session().listing(listing).typed(plugins[0]!).reply('Done.').save();
  expect((await reportOf(home)).idlePlugins).toMatchObject([{ plugin: 'idle@skills-dir', skills: 2 }]);
});

test('a library that is too new to judge takes few lines, however long its names are', async () => {
  const home = newHome();
  for (let index = 10; index < 50; index++)
    home.skill(index === 10 ? 'a-name-long-enough-to-fill-half-a-screen' : `new-${index}`);
  home.session().prompt('Hello').reply('Hi.').save();
  const text = renderUsage(screen(80), await reportOf(home));
  expect(text.match(/new-\d+/g)).toHaveLength(39);
  expect(text.split('\n').length).toBeLessThan(22);
});

test('300 skills fit the terminal, each named once, and a name cannot steer it', async () => {
  const home = newHome();
  for (let index = 100; index < 400; index++) home.skill(`skill-${index}`);
  home.skill('odd\u001b[2Jname');
  home.session().prompt('Hello').reply('Hi.').save();
  const report = await reportOf(home);
  for (const width of [40, 80, 120]) {
    const text = renderUsage(screen(width), report);
    expect(text.split('\n').filter((line) => line.length > width)).toEqual([]);
    expect(text.match(/skill-\d+/g)).toHaveLength(300);
    expect(text).not.toContain('\u001b');
  }
  expect(renderUsage(screen(120), report).split('\n').length).toBeLessThan(100);
});
