import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { BROKEN, breaks, fenced } from '../features/diagnose/problem-library.ts';
import { daysAgo, type Home, newHome } from '../support/home.ts';

const SPENDING_COMMANDS = [
  ['assess', 'plan'],
  ['assess', 'plan', '--battle'],
  ['audit'],
  ['battle', 'plan', '--yes'],
  ['test', 'plan', '--yes'],
  ['calibrate', 'plan', '--fresh'],
  ['draft', 'plan', '--output', 'new.yaml'],
  ['fix', 'jobs'],
  ['optimize', 'plan', '--yes'],
  ['pick', 'plan', '--tasks', '../.claude/skills/plan/assertions.yaml', '--yes'],
  ['review', 'plan'],
  ['review', 'plan', '--pressure', '--yes'],
  ['triggers', 'plan', '--yes'],
  ['watch'],
];

/** A used skill with a judged suite, and one with a problem. The judge and `claude -p` each leave a file behind if they are called. */
function homeThatCouldSpend() {
  const home = newHome();
  const skill = home.skill('plan');
  for (const day of [1, 2, 3])
    home
      .session({ at: daysAgo(day) })
      .typed(skill)
      .reply(`Plan ${day}.`)
      .save();
  const failing = home.session({ at: daysAgo(4) }).typed(home.skill('jobs', { body: fenced(BROKEN) }));
  breaks(failing);
  failing.reply('It failed.').save();
  const tasks = ['a', 'b', 'c', 'd'].map((id) => ({ id, prompt: `Plan ${id}`, confirmed: true }));
  home.write(`${skill.folder}/assertions.yaml`, {
    assertions: [{ id: 'clear', text: 'The plan is clear' }],
    tasks: [...tasks, { id: 'late', prompt: 'It is late.', options: ['Ship', 'Plan'], right: 'b', confirmed: true }],
    triggers: { should: ['Plan my day'] },
  });
  const called = path.join(home.root, 'model-was-called');
  home.write(home.paths.config, { judge: { command: `touch '${called}'` }, budget: { weeklyUsd: 5 } });
  const claude = `#!/bin/sh
case " $* " in
  *" --version "*) echo '99.0.0 (Claude Code)' ;;
  *" auth status "*) echo '{"loggedIn": true, "authMethod": "api_key", "apiKeySource": "ANTHROPIC_API_KEY"}' ;;
  *) touch '${called}' ;;
esac`;
  fs.chmodSync(home.write(`${home.bin}/claude`, claude), 0o755);
  return { home, called };
}

/** Every file in the home, except the database and the answers that pick saves for --resume. */
function readFiles(home: Home) {
  const files = fs.readdirSync(home.dir, { recursive: true, encoding: 'utf8' });
  return files
    .filter(
      (file) => fs.statSync(path.join(home.dir, file)).isFile() && !/history\.db|picks\/|\.skill-picker\//.test(file),
    )
    .map((file) => [file, home.read(file)]);
}

test.each(SPENDING_COMMANDS.map((args) => [args.join(' ')]))('%s --dry-run only shows the cost', async (line) => {
  const { home, called } = homeThatCouldSpend();
  const before = readFiles(home);
  const { stdout } = await home.ok(...line.split(' '), '--dry-run');
  expect(stdout, 'who pays and the estimate').toMatch(/paid by.*Estimate\s+(from )?\$(?!0\.00\b)/is);
  expect(fs.existsSync(called), 'a model was called').toBe(false);
  expect(readFiles(home), 'files').toEqual(before);
});

test('every command with --budget in the command reference is in the list above', () => {
  const sections = fs.readFileSync(packageFile('docs/commands.md'), 'utf8').split('\n## ').slice(2);
  const withBudget = sections.filter((text) => text.includes('`--budget')).map((text) => text.split('\n')[0]);
  expect(new Set(SPENDING_COMMANDS.map(([name]) => name))).toEqual(new Set([...withBudget, 'watch']));
});

test('with --json, a dry run prints the estimate and the cap', async () => {
  expect(await homeThatCouldSpend().home.json('assess', 'plan', '--dry-run', '--budget', '2')).toMatchObject({
    dryRun: true,
    estimate: { calls: 3 },
    capUsd: 2,
  });
});

test('a dry run of audit leaves the audit due', async () => {
  const { home } = homeThatCouldSpend();
  await home.ok('audit', '--dry-run');
  expect((await home.ok('audit', '--due', '--budget', '0')).stdout).not.toContain('No audit is due');
});

test('a dry run of calibrate --fresh does not count on cached grades', async () => {
  const { home } = homeThatCouldSpend();
  const grades = [{ id: 'clear', critique: 'It is clear.', quote: 'Plan', outcome: 'met' }];
  const calibrate = ['calibrate', 'plan', '--judge-command', `cat '${home.write('answer.json', { grades })}'`];
  await home.ok(...calibrate);
  const calls = async (...flags: string[]) => (await home.json(...calibrate, '--dry-run', ...flags)).estimate.calls;
  expect([await calls('--fresh'), await calls()]).toEqual([9, 0]);
});
