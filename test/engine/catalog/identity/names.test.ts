import { describe, expect, test } from 'vitest';
import { resolveSkill } from '../../../../src/engine/catalog/resolve-skill.ts';
import { openBudget } from '../../../../src/engine/llm/budget.ts';
import { openModel } from '../../../../src/engine/llm/model.ts';
import { eraseBefore } from '../../../../src/engine/store/erase.ts';
import { assessSkill } from '../../../../src/features/assess/assess.ts';
import { usageFindings } from '../../../../src/features/usage/findings.ts';
import { buildUsageReport } from '../../../../src/features/usage/report.ts';
import { usageJson } from '../../../../src/features/usage/view/json.ts';
import { renderUsage } from '../../../../src/features/usage/view/report.ts';
import { newMachine, textOn } from './support.ts';

type Machine = Awaited<ReturnType<typeof newMachine>>;

async function assess(machine: Machine, name: string, cwd?: string) {
  const workspace = await machine.sync(cwd);
  const judge = openModel(workspace, { kind: 'none' }, openBudget(workspace, {}));
  return assessSkill(workspace, await resolveSkill(workspace, name), { judge, log: false });
}

describe('a renamed skill', () => {
  async function newRenamed(project: string, body = textOn('build'), before?: (machine: Machine) => Promise<unknown>) {
    const machine = await newMachine();
    for (let run = 0; run < 3; run++) machine.ran(machine.skill(project, 'build'));
    await machine.usage();
    await before?.(machine);
    machine.remove(`${project}/.claude/skills/build`);
    machine.skill(project, 'make', body);
    return machine;
  }

  test.each(['shop', '.'])('in %s keeps its uses', async (project) => {
    expect(await (await newRenamed(project)).usage()).toEqual(['make used 3']);
  });

  test('keeps them through a small edit', async () => {
    expect(await (await newRenamed('shop', `# Make\n${textOn('build')}`)).usage()).toEqual(['make used 3']);
  });

  test('keeps them through a later rewrite and a second rename', async () => {
    const machine = await newRenamed('shop');
    await machine.usage();
    machine.ran(machine.skill('shop', 'make', textOn('rewritten')));
    await machine.usage();
    machine.remove('shop/.claude/skills/make');
    machine.skill('shop', 'compile', textOn('rewritten'));
    expect(await machine.usage()).toEqual(['compile used 4']);
  });

  test('keeps them through a rewrite, while its frontmatter has the former name', async () => {
    const machine = await newRenamed('shop');
    machine.home.write(
      'shop/.claude/skills/make/SKILL.md',
      `---\nname: build\ndescription: D\n---\n${textOn('other')}`,
    );
    expect(await machine.usage()).toEqual(['make used 3']);
  });

  test.each([false, true])(
    'is one skill while a clone has the former name, with all projects listed: %s',
    async (all) => {
      const machine = await newMachine();
      machine.ran(machine.skill('shop', 'build'));
      machine.commit('shop');
      machine.git('.', 'clone', '-q', 'shop', 'second');
      machine.ran(machine.copyIn('second', 'build'), 'second');
      machine.remove('shop/.claude/skills/build');
      machine.skill('shop', 'make', textOn('build'));
      expect(await machine.usage('shop', all)).toEqual(['make used 2']);
      expect(await machine.usage('second')).toEqual(['build used 2']);
    },
  );

  test('is one orphan once it is removed', async () => {
    const machine = await newRenamed('shop');
    machine.ran(machine.copyIn('shop', 'make', textOn('build')));
    await machine.usage();
    machine.remove('shop/.claude/skills/make');
    expect(await machine.usage()).toEqual(['make orphan 4']);
  });

  test('answers to its former name', async () => {
    expect(await assess(await newRenamed('shop'), 'build')).toMatchObject({ skill: 'make', sampled: 3 });
  });

  test('keeps its trend', async () => {
    const machine = await newRenamed('shop', undefined, (machine) => assess(machine, 'build'));
    machine.ran(machine.copyIn('shop', 'make', textOn('build')));
    expect((await assess(machine, 'make')).trend.map(({ skill }) => skill)).toEqual(['build', 'make']);
  });

  test('keeps the outcomes of runs whose text has expired', async () => {
    const machine = await newRenamed('shop', undefined, (machine) => assess(machine, 'build'));
    eraseBefore((await machine.sync()).store, Date.now());
    const { store } = await machine.sync();
    await machine.usage();
    expect(store.statement(`select count(*) from outcomes where skill = 'make'`).pluck().get()).toBe(3);
  });

  test('keeps a suite that is stored under its former name', async () => {
    const machine = await newRenamed('.');
    const assertions = [{ id: 'done', text: 'Says so', check: { says: 'Done' } }];
    const file = machine.home.write(`${machine.home.paths.state}/assertions/build.yaml`, { assertions });
    expect((await assess(machine, 'make')).suite.file).toBe(file);
  });

  test('is not any new skill', async () => {
    expect(await (await newRenamed('shop', textOn('other'))).usage()).toEqual(['build orphan 3', 'make dead']);
  });

  test('is not a like skill that was in use beside it', async () => {
    const machine = await newMachine();
    machine.ran(machine.skill('shop', 'deploy-test', `${textOn('deploy')} to test`));
    machine.ran(machine.skill('shop', 'deploy-live', `${textOn('deploy')} to live`));
    machine.remove('shop/.claude/skills/deploy-live');
    expect(await machine.usage()).toEqual(['deploy-live orphan 1', 'deploy-test used 1']);
  });

  test('is not a copy made while the first stays', async () => {
    const machine = await newMachine();
    machine.ran(machine.skill('shop', 'build'));
    machine.skill('shop', 'make', textOn('build'));
    expect(await machine.usage()).toEqual(['build used 1', 'make dead']);
  });
});

test('a command that became a skill keeps its uses', async () => {
  const machine = await newMachine();
  machine.ran(machine.command('shop', 'standup'));
  machine.remove('shop/.claude/commands');
  machine.skill('shop', 'standup', textOn('rewritten'));
  expect(await machine.usage()).toEqual(['standup used 1']);
});

describe('a renamed plugin keeps its uses', () => {
  async function newRenamedPlugin(body: string, renames: object) {
    const machine = await newMachine();
    const folder = machine.at('.claude/plugins/cache/bazaar/old-kit/1.0/skills/polish');
    machine.ran({ name: 'old-kit:polish', body: `${textOn('polish')}\n`, folder });
    const installPath = machine.at('.claude/plugins/cache/bazaar/new-kit/2.0');
    const installLocation = machine.at('.claude/plugins/marketplaces/bazaar');
    const { home } = machine;
    home.skill('polish', { root: `${installPath}/skills`, body });
    const plugins = [{ name: 'new-kit', source: './new-kit' }];
    home.write(`${installLocation}/.claude-plugin/marketplace.json`, { name: 'bazaar', plugins, renames });
    const source = { source: 'github', repo: 'acme/bazaar' };
    home.write('.claude/plugins/known_marketplaces.json', { bazaar: { source, installLocation } });
    home.write('.claude/plugins/installed_plugins.json', {
      version: 2,
      plugins: { 'new-kit@bazaar': [{ installPath }] },
    });
    home.write('.claude/settings.json', { enabledPlugins: { 'new-kit@bazaar': true } });
    return machine;
  }

  test('when its marketplace says so', async () => {
    const machine = await newRenamedPlugin(textOn('rewritten'), { 'old-kit': 'new-kit' });
    expect(await machine.usage()).toEqual(['new-kit:polish used 1']);
  });

  test('when the text is the same', async () => {
    expect(await (await newRenamedPlugin(textOn('polish'), {})).usage()).toEqual(['new-kit:polish used 1']);
  });
});

describe("different projects' namesakes", () => {
  test('stay apart with the same text, when one is removed', async () => {
    const machine = await newMachine();
    machine.skill('shop', 'deploy');
    machine.ran(machine.skill('blog', 'deploy'), 'blog');
    machine.remove('blog/.claude');
    expect(await machine.history('deploy')).toEqual([]);
  });

  test('stay apart when a repository that was seen is deleted', async () => {
    const machine = await newMachine();
    machine.skill('shop', 'deploy');
    machine.ran(machine.skill('blog', 'deploy'), 'blog');
    machine.commit('blog');
    await machine.sync();
    machine.remove('blog');
    expect(await machine.history('deploy')).toEqual([]);
  });

  test.each([
    ['skills', 'deploy', true],
    ['commands', 'standup', false],
    ['commands with a built-in name', 'review', false],
  ])('stay apart when none is installed: %s', async (_, name, hasFolder) => {
    const machine = await newMachine();
    for (const project of ['shop', 'blog', 'blog']) {
      const copy = machine.copyIn(project, name, textOn(project));
      machine.ran({ ...copy, folder: hasFolder ? copy.folder : null }, project);
    }
    expect(await machine.usage()).toEqual([`${name} orphan 1`, `${name} orphan 2`]);
    expect((await machine.history(name)).map(({ project }) => project)).toEqual([machine.at('shop')]);
  });

  test('are pointed out, and each is reached by the id of one of its runs', async () => {
    const machine = await newMachine();
    for (const project of ['shop', 'blog']) machine.ran(machine.copyIn(project, 'deploy', textOn(project)), project);
    const { stderr } = await machine.home.ok('history', 'deploy');
    const id = /blog\D+1 run\W+([\da-f]{8})/.exec(stderr)?.[1] ?? stderr;
    expect((await machine.history(id)).map(({ project }) => project)).toEqual([machine.at('blog')]);
  });
});

describe('a built-in skill', () => {
  test.each([
    ['simplify', null],
    ['not-yet-known', '/tmp/claude/bundled-skills/2.1.358/0a1b/not-yet-known'],
  ])('is no revision of the personal %s', async (name, folder) => {
    const machine = await newMachine();
    for (let run = 0; run < 2; run++) machine.ran({ name, body: textOn('bundled'), folder });
    const own = machine.skill('.', name);
    machine.ran(own);
    expect(await machine.usage()).toEqual([`${name} orphan 2`, `${name} used 1`]);
    expect(await assess(machine, name)).toMatchObject({ sampled: 1, revisions: [{}] });
  });

  test('does not take the earlier runs of a command with its name', async () => {
    const machine = await newMachine();
    machine.ran(machine.command('shop', 'review'));
    await machine.sync();
    machine.command('shop', 'review', textOn('rewritten'));
    expect(await machine.usage()).toEqual(['review used 1']);
  });

  test('cannot be told from an unseen version of a command with its name', async () => {
    const machine = await newMachine();
    machine.ran({ name: 'review', body: textOn('unseen') });
    machine.command('shop', 'review');
    expect(await machine.usage()).toEqual(['review unexplained-uses']);
  });

  test('is one skill in every project and version of Claude Code', async () => {
    const machine = await newMachine();
    machine.ran({ name: 'review', body: textOn('early') }, 'shop', '2.1.20');
    machine.ran({ name: 'review', body: textOn('late') }, 'blog', '2.1.200');
    expect(await machine.usage()).toEqual(['review orphan 2']);
  });
});

describe('uses of its name that nothing explains', () => {
  async function newDoubt() {
    const machine = await newMachine();
    machine.skill('shop', 'deploy');
    machine.ran(machine.copyIn('gone', 'deploy', textOn('other')), 'gone');
    machine.session('shop').listing({ deploy: 'Deploys.' }).prompt('Hello').reply('Hi.').save();
    return machine;
  }

  test('do not make a skill both dead and an orphan', async () => {
    expect(await (await newDoubt()).usage()).toEqual(['deploy unexplained-uses']);
  });

  test.each(['dead', 'stale'] as const)('keep any report from advising to retire a %s skill', async (state) => {
    const machine = await newDoubt();
    if (state === 'stale') machine.ran(machine.copyIn('shop', 'deploy'));
    const workspace = await machine.sync();
    const { report } = await buildUsageReport(workspace, { days: 1 });
    expect(report[state]).toMatchObject([{ skill: 'deploy', unexplainedUses: 1 }]);
    const { index } = await resolveSkill(workspace, 'deploy');
    const screen = renderUsage({ width: 100, colour: false, home: '' }, report);
    expect(JSON.stringify([screen, usageJson(report), usageFindings(report, index)])).not.toContain('retire');
  });

  test('make retire warn', async () => {
    const { warnings } = await (await newDoubt()).home.json('retire', 'deploy', '--dry-run');
    expect(warnings.join('\n')).toContain('Its name has 1 use that may have been its own');
  });
});
