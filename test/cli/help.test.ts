import fs from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { newHome } from '../support/home.ts';

const listedCommands = (help: string) => [...help.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name);

test.each([[[]], [['--help']], [['-h']]])('%j lists only the common commands', async (args) => {
  const { stdout } = await newHome().ok(...args);
  expect(listedCommands(stdout).join(' ')).toBe('install demo doctor assess usage lint audit fix history');
});

test('the help says how to list all commands, and that lists them', async () => {
  const home = newHome();
  const advice = /list all \d+ commands: +skill-health (.+)/.exec((await home.ok('--help')).stdout)![1]!;
  const files = fs.readdirSync(packageFile('src/cli/commands')).map((file) => file.replace('.ts', ''));
  expect(listedCommands((await home.ok(advice)).stdout).sort()).toEqual([...files, 'help'].sort());
});

test('each common command is described in one line of a narrow terminal', async () => {
  const { stdout } = await newHome().ok('--help');
  expect(stdout.split('\n').filter((line) => line.length > 80 || /^ {3}/.test(line))).toEqual([]);
});

test('help with a command shows its options', async () => {
  expect((await newHome().ok('help', 'triggers')).stdout).toContain('--repeats');
});
