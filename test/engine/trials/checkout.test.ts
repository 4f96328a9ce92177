import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createWorktree, findCheckout, hasUncommittedChanges } from '../../../src/engine/trials/checkout.ts';
import { commitAll } from '../../features/battle/support.ts';
import { newHome } from '../../support/home.ts';

test('nothing that a trial does in git reaches the project, and no git hook runs', async () => {
  const home = newHome();
  for (const file of ['web/cart.js', 'web/my tasks.yaml', '.claude/skills/own/SKILL.md'])
    home.write(`shop/${file}`, 'x');
  commitAll(home);
  for (const hook of ['post-checkout', 'reference-transaction', 'post-commit', 'post-index-change']) {
    fs.chmodSync(home.write(`hooks/${hook}`, `#!/bin/sh\ntouch "${home.dir}/hooked"\n`), 0o755);
  }
  home.write('.gitconfig', `[core]\nhooksPath = "${home.dir}/hooks"\n`);
  const refs = home.git('for-each-ref');
  const checkout = (await findCheckout(home.paths, `${home.project}/web`))!;
  const cwd = await createWorktree(home.paths, home.tmp, { ...checkout, hidden: ['web/my tasks.yaml'] });
  const git = (...args: string[]) => execFileSync('git', args, { cwd, env: home.env, encoding: 'utf8' });

  expect([fs.readdirSync(cwd), fs.existsSync(`${cwd}/../.claude`)]).toEqual([['cart.js'], false]);
  expect([git('status', '--porcelain'), git('branch', '--show-current'), git('remote')]).toEqual(['', 'main\n', '']);
  git('commit', '--allow-empty', '-qm', 'On main');
  git('branch', 'stray');
  expect(home.git('for-each-ref')).toBe(refs);
  expect(home.git('worktree', 'list').trim()).not.toContain('\n');
  expect(fs.existsSync(`${home.dir}/hooked`)).toBe(false);
});

test('a trial starts from the commit that its task names', async () => {
  const home = newHome();
  home.write('shop/cart.js', 'old');
  commitAll(home);
  home.write('shop/cart.js', 'new');
  home.git('commit', '-qam', 'Later');
  const cwd = await createWorktree(home.paths, home.tmp, await findCheckout(home.paths, home.project, 'HEAD~1'));
  expect(home.read(`${cwd}/cart.js`)).toBe('old');
  await expect(findCheckout(home.paths, home.project, 'abc123')).rejects.toThrow('has no commit "abc123"');
});

test('outside a repository, and before its first commit, there is nothing to check out', async () => {
  const home = newHome();
  expect(await findCheckout(home.paths, home.project)).toBeNull();
  home.git('init', '-q');
  expect(await findCheckout(home.paths, home.project)).toBeNull();
});

test('what pick keeps in a subfolder is no uncommitted change', async () => {
  const home = newHome();
  commitAll(home);
  const isDirty = async () => hasUncommittedChanges(home.paths, (await findCheckout(home.paths, home.project))!);
  for (const folder of ['shop', 'shop/web']) home.write(`${folder}/.skill-picker/tasks.yaml`, 'x');
  expect(await isDirty()).toBe(false);
  home.write('shop/web/cart.js', 'x');
  expect(await isDirty()).toBe(true);
});

test('a partial clone that lacks files of the commit is named as the cause', async () => {
  const home = newHome();
  home.write('shop/web/cart.js', 'x');
  commitAll(home);
  home.git('config', 'uploadpack.allowFilter', 'true');
  home.git('clone', '-q', '--sparse', '--filter=blob:none', `file://${home.project}`, '../part');
  const checkout = await findCheckout(home.paths, `${home.dir}/part`);
  await expect(createWorktree(home.paths, home.tmp, checkout)).rejects.toMatchObject({
    hint: expect.stringContaining('partial clone'),
  });
});
