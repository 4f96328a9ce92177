import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { forget } from '../../../../src/features/history/forget.ts';
import { newMachine, textOn } from './support.ts';

/** `shop` is a repository with the skill `deploy` and the command `standup`. */
async function newShop() {
  const machine = await newMachine();
  machine.skill('shop', 'deploy');
  const standup = machine.command('shop', 'standup');
  machine.commit('shop');
  return {
    ...machine,
    useBothIn(folder: string) {
      machine.ran(machine.copyIn(folder, 'deploy'), folder);
      machine.ran(standup, folder);
    },
    /** Afterwards only the place can tie the earlier uses to them. */
    rewriteBothIn(folder: string) {
      machine.skill(folder, 'deploy', textOn('rewritten'));
      machine.command(folder, 'standup', textOn('reworded'));
    },
  };
}
const BOTH_USED = ['deploy used 1', 'standup used 1'];

describe('a worktree', () => {
  test.each([false, true])('counts for the main checkout, with all projects listed: %s', async (allProjects) => {
    const shop = await newShop();
    shop.git('shop', 'worktree', 'add', '-q', shop.at('spike'));
    shop.useBothIn('spike');
    shop.rewriteBothIn('shop');
    expect(await shop.usage('shop', allProjects)).toEqual(BOTH_USED);
  });

  test("sees the main checkout's runs", async () => {
    const shop = await newShop();
    shop.git('shop', 'worktree', 'add', '-q', shop.at('spike'));
    shop.useBothIn('shop');
    expect(await shop.history('deploy', 'spike')).toHaveLength(1);
  });

  test('counts after its removal, once an import has seen it', async () => {
    const shop = await newShop();
    shop.git('shop', 'worktree', 'add', '-q', shop.at('spike'));
    shop.useBothIn('spike');
    await shop.sync();
    shop.git('shop', 'worktree', 'remove', shop.at('spike'));
    shop.rewriteBothIn('shop');
    expect(await shop.usage()).toEqual(BOTH_USED);
  });

  test.each(['shop/.claude/worktrees/fix', 'shop/.worktrees/ann/fix', 'shop.worktrees/fix'])(
    'that was never seen counts by its place at %s',
    async (folder) => {
      const shop = await newShop();
      shop.useBothIn(folder);
      shop.rewriteBothIn('shop');
      expect(await shop.usage()).toEqual(BOTH_USED);
    },
  );

  test('that was never seen, and lay anywhere, counts by its texts', async () => {
    const shop = await newShop();
    shop.useBothIn('somewhere/else');
    expect(await shop.usage()).toEqual(BOTH_USED);
  });
});

describe('a renamed folder', () => {
  test('is known by its repository', async () => {
    const shop = await newShop();
    shop.useBothIn('shop');
    await shop.sync();
    shop.move('shop', 'store');
    shop.rewriteBothIn('store');
    expect(await shop.usage('store')).toEqual(BOTH_USED);
  });

  test('with no repository is known by one unchanged skill, which the edited ones follow', async () => {
    const machine = await newMachine();
    for (const name of ['deploy', 'seed']) machine.ran(machine.skill('shop', name));
    machine.move('shop', 'store');
    machine.skill('store', 'seed', textOn('rewritten'));
    expect(await machine.usage('store')).toEqual(['deploy used 1', 'seed used 1']);
  });
});

describe('another clone', () => {
  test.each([false, true])('is the same project, with all projects listed: %s', async (allProjects) => {
    const shop = await newShop();
    shop.git('.', 'clone', '-q', 'shop', 'second');
    shop.useBothIn('second');
    shop.rewriteBothIn('shop');
    expect(await shop.usage('shop', allProjects)).toEqual(BOTH_USED);
  });

  test('is known by its remote when it is shallow', async () => {
    const shop = await newShop();
    shop.git('.', 'clone', '-q', '--depth=1', `file://${shop.at('shop')}`, 'second');
    shop.git('shop', 'remote', 'add', 'origin', 'git@example.com:acme/shop.git');
    shop.git('second', 'remote', 'set-url', 'origin', 'https://ann:secret@example.com/acme/shop');
    shop.useBothIn('second');
    expect(await shop.usage()).toEqual(BOTH_USED);
  });

  test('of a starter that became another repository is another project', async () => {
    const shop = await newShop();
    shop.git('.', 'clone', '-q', 'shop', 'blog');
    shop.git('shop', 'remote', 'add', 'origin', 'git@example.com:acme/shop.git');
    shop.git('blog', 'remote', 'set-url', 'origin', 'git@example.com:acme/blog.git');
    shop.useBothIn('blog');
    expect(await shop.history('deploy')).toEqual([]);
  });

  test('is not asked about again', async () => {
    const shop = await newShop();
    shop.git('.', 'clone', '-q', 'shop', 'second');
    shop.useBothIn('second');
    await shop.usage();
    const calls = shop.at('git-calls');
    fs.writeFileSync(`${shop.home.bin}/git`, `#!/bin/sh\necho "$@" >> '${calls}'\n`, { mode: 0o755 });
    expect(await shop.usage('shop', true)).toEqual(BOTH_USED);
    expect(fs.existsSync(calls)).toBe(false);
  });
});

describe('a new home folder', () => {
  test.each(['/Users/ann', '/mnt/old-home'])('keeps the uses of a personal skill under %s', async (former) => {
    const machine = await newMachine();
    machine.skill('.', 'notes', textOn('rewritten'));
    machine.ran(machine.copyIn(former, 'notes'), `${former}/shop`);
    expect(await machine.usage()).toEqual(['notes used 1']);
  });

  test("keeps the uses of a project's skills", async () => {
    const shop = await newShop();
    shop.useBothIn('/Users/ann/shop');
    shop.rewriteBothIn('shop');
    expect(await shop.usage()).toEqual(BOTH_USED);
  });
});

describe('after cd in a session', () => {
  const runAfterCd = (machine: Awaited<ReturnType<typeof newMachine>>, folder: string) => {
    const { id } = machine.session('shop').prompt('Look over there').reply('I am there.').save();
    const standup = { name: 'standup', body: `${textOn('standup')}\n` };
    machine.home
      .session({ id, cwd: machine.at(folder) })
      .typed(standup)
      .reply('Done.')
      .save();
  };

  test.each(['shop/src', 'blog'])(
    'a command typed in %s is of the project that the session began in',
    async (folder) => {
      const shop = await newShop();
      shop.command('blog', 'standup', textOn('blogging'));
      runAfterCd(shop, folder);
      expect(await shop.history('standup')).toHaveLength(1);
      expect(await shop.history('standup', 'blog')).toEqual([]);
    },
  );

  test('a skill is that of the folder it was loaded from', async () => {
    const shop = await newShop();
    shop.skill('blog', 'deploy');
    shop.ran(shop.copyIn('shop', 'deploy'), 'blog');
    expect(await shop.history('deploy')).toHaveLength(1);
    expect(await shop.history('deploy', 'blog')).toEqual([]);
  });
});

test("a drive letter's case makes no second project", async () => {
  const machine = await newMachine();
  for (const [drive, topic] of Object.entries({ c: 'first', C: 'second' })) {
    const project = `${drive}:\\work\\shop`;
    machine.ran({ name: 'deploy', body: textOn(topic), folder: `${project}\\.claude\\skills\\deploy` }, project);
    machine.ran({ name: 'standup', body: textOn(topic) }, project);
  }
  expect(await machine.usage()).toEqual(['deploy orphan 2', 'standup orphan 2']);
});

describe('forgetting a project', () => {
  test('erases its folder and its remote', async () => {
    const shop = await newShop();
    shop.git('shop', 'remote', 'add', 'origin', 'git@example.com:acme/hidden-plan.git');
    shop.useBothIn('shop');
    const workspace = await shop.sync('.');
    const stored = () =>
      workspace.store.statement('select root from checkouts union select address from clones').pluck().all();
    expect(stored()).toEqual([shop.at('shop'), 'example.com/acme/hidden-plan']);
    forget(workspace, { kind: 'project', folder: shop.at('shop'), always: false });
    expect(stored()).toEqual([]);
  });

  test('names its other folders, and leaves their runs', async () => {
    const shop = await newShop();
    shop.git('shop', 'worktree', 'add', '-q', shop.at('spike'));
    for (const folder of ['shop', 'spike']) shop.useBothIn(folder);
    const { otherFolders } = await shop.home.json('forget', '--project', shop.at('shop'), '--yes');
    expect(otherFolders).toEqual([shop.at('spike')]);
    expect(await shop.history('deploy')).toHaveLength(1);
  });
});
