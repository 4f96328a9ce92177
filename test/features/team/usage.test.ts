import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { daysAgo, type Home } from '../../support/home.ts';
import { hasPostgres } from '../../support/postgres.ts';
import { newLibrary } from '../assess/support.ts';
import { countsOn, newMachine, withPostgres } from './support.ts';

const deployIn = (home: Home, project: string) => home.skill('deploy', { root: `${project}/.claude/skills` });
const runDeployIn = (home: Home, cwd: string) => home.session({ cwd }).typed(deployIn(home, cwd)).reply('Done.').save();

describe.skipIf(!hasPostgres)("with PostgreSQL, the team's view", () => {
  const postgres = withPostgres();

  test('calls a skill dead only if nobody uses it, and adds what this machine has not pushed', async () => {
    const url = await postgres.newDatabase();
    const [one, two, fresh] = [await newMachine(url), await newMachine(url), await newMachine(url)];
    for (const { home } of [one, fresh]) for (const name of ['plan', 'ship', 'idle', 'rare']) home.skill(name);
    one.ran('plan');
    expect(await one.used()).toEqual(['plan 1 on 1']);
    two.ran('plan', 2);
    two.ran('ship');
    two.ran('theirs');
    two.home
      .session({ at: daysAgo(90) })
      .typed(two.home.skill('rare'))
      .reply('Done.')
      .save();
    await two.push();

    expect(await one.usage()).toMatchObject({
      team: { machines: 2 },
      dead: [{ skill: 'idle' }],
      stale: [{ skill: 'rare', machines: 1 }],
      orphans: [{ skill: 'theirs', count: 1, machines: 1 }],
    });
    expect(await one.used()).toEqual(['plan 3 on 2', 'ship 1 on 1']);
    expect((await countsOn(url)).plan).toBe(2);
    await one.push();
    expect(await one.used()).toEqual(['plan 3 on 2', 'ship 1 on 1']);
    const { stdout } = await fresh.home.ok('usage', '--team');
    expect(stdout).toContain('3 machines');
    expect(stdout).toMatch(/Uses +Machines[\s\S]*plan +3 +2 /);
    expect(stdout).toMatch(/DEAD \(1\)/);
  });

  test("knows a project's skill in every clone and worktree, and tells it from namesakes", async () => {
    const url = await postgres.newDatabase();
    const [author, colleague] = [await newMachine(url), await newMachine(url)];
    const { home } = author;
    deployIn(home, home.project);
    home.git('init', '-q');
    home.git('add', '.');
    home.git('commit', '-m', 'Start');
    home.git('commit', '--allow-empty', '-m', 'More');
    home.git('remote', 'add', 'origin', 'git@git.example.com:acme/shop.git');
    runDeployIn(home, home.project);
    home.git('worktree', 'add', '-q', `${home.dir}/branch`);
    runDeployIn(home, `${home.dir}/branch`);
    await author.push();

    const clone = (name: string, origin: string | null, ...flags: string[]) => {
      const folder = `${colleague.home.dir}/${name}`;
      home.git('clone', '-q', ...flags, `file://${home.project}`, folder);
      if (origin) home.git('-C', folder, 'remote', 'set-url', 'origin', origin);
      runDeployIn(colleague.home, folder);
      return folder;
    };
    const shallow = clone('shallow', 'https://someone:token@Git.example.com/acme/shop/', '--depth=1');
    clone('fork', 'ssh://git@work-alias:2222/someone/shop.git');
    clone('local', null);
    const started = clone('started-from-it', 'git@git.example.com:acme/blog.git');
    home.git('-C', colleague.home.project, 'init', '-q');
    home.git('-C', colleague.home.project, 'commit', '--allow-empty', '-m', 'Unrelated');
    runDeployIn(colleague.home, colleague.home.project);
    await colleague.push();

    expect(await author.used()).toEqual(['deploy 5 on 2']);
    expect(await author.used(home.dir, { skillsDir: 'shop/.claude/skills' })).toEqual(['deploy 5 on 2']);
    expect(await colleague.used(shallow)).toEqual(['deploy 5 on 2']);
    expect(await colleague.used(started)).toEqual(['deploy 1 on 1']);
    expect(await colleague.used()).toEqual(['deploy 1 on 1']);
    const personal = await newMachine(url);
    personal.home.skill('deploy');
    expect(await personal.used()).toEqual([]);

    fs.rmSync(`${home.dir}/branch`, { recursive: true });
    const other = await postgres.newDatabase();
    expect((await author.push(other)).skills).toHaveLength(1);
  });

  test('is pushed to by every audit, and gives one with --team the pass rates of each revision', async () => {
    const url = await postgres.newDatabase();
    const [mine, theirs] = [await newLibrary(), await newLibrary()];
    for (const { home } of [mine, theirs]) home.env.SKILL_HEALTH_TEAM_URL = url;
    theirs.ran('++');
    theirs.ran('---+', theirs.home.skill('round', { body: 'Round it, somehow.' }));
    theirs.session().typed(theirs.home.skill('ship')).reply('Done.').save();
    expect((await theirs.home.json('audit')).team).toMatchObject({ pushed: 7, passRates: [], machines: null });

    mine.ran('+-');
    mine.home.skill('ship');
    const { team, usage, reports } = await mine.home.json('audit', '--team');
    expect(usage.dead).toEqual([]);
    expect(usage.active[0]).toMatchObject({ skill: 'round', count: 8, machines: 2 });
    expect(team.passRates.filter(({ skill }: any) => skill === 'round')).toMatchObject([
      { installed: false, runs: 4, machines: 1, passRate: 25 },
      { installed: true, runs: 4, machines: 2, passRate: 75 },
    ]);
    const { stdout } = await mine.home.ok('audit', '--team');
    for (const text of [stdout, mine.home.read(reports.markdown), mine.home.read(reports.html)]) {
      expect(text).toMatch(/round.*8.*2.*25%[\s\S]*\*.*4.*75%/);
    }
  });
});
