import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatCommandInFolder, formatSetVariable, shellQuote } from '../../../src/core/base/strings.ts';
import { runProcess, runShell } from '../../../src/core/system/process.ts';
import { toProgramCall, toShellCall } from '../../../src/core/system/programs.ts';
import { newHome } from '../../support/home.ts';
import { addPowerShell, hasPowerShell, pretendPlatform } from '../../support/platform.ts';

const ECHO = '#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)));';

describe('finding a program on Windows', () => {
  test('the first folder of Path wins, and a file with no extension is no program', () => {
    const home = newHome();
    const [, batch] = ['a/claude', 'a/claude.cmd', 'b/claude.exe'].map((file) => home.write(file, '@echo off'));
    const Path = ['a', 'b'].map((folder) => path.join(home.dir, folder)).join(path.delimiter);
    pretendPlatform('win32');
    expect(toProgramCall('claude', [], { Path })).toEqual([batch, []]);
  });

  test('a program in the working folder is not started', async () => {
    const home = newHome();
    fs.chmodSync(home.write('shop/claude.exe', ECHO), 0o755);
    pretendPlatform('win32');
    const result = await runProcess('claude', [], { cwd: home.project, env: { PATH: '.' }, timeoutMs: 30_000 });
    expect(result).toMatchObject({ ended: 'not-started', stderr: 'spawn claude ENOENT' });
  });

  test.each([
    ['claude.exe', '"%dp0%\\node_modules\\claude\\claude.exe"   %*'],
    [
      'cli.js',
      'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\claude\\cli.js" %*',
    ],
  ])("a long argument with quotes and line breaks gets past npm's batch file to %s", async (target, lastLine) => {
    const home = newHome();
    home.write(`${home.bin}/claude.cmd`, `@ECHO off\r\nIF EXIST "%dp0%\\node.exe" SET x=1\r\n${lastLine}\r\n`);
    fs.chmodSync(home.write(`${home.bin}/node_modules/claude/${target}`, ECHO), 0o755);
    const args = ['', '"a" & %PATH% ^\n'.repeat(1000)];
    pretendPlatform('win32');
    const { stdout } = await runProcess('claude', args, { cwd: home.project, env: home.env, timeoutMs: 30_000 });
    expect(JSON.parse(stdout)).toEqual(args);
  });
});

describe('the shell on Windows', () => {
  const shellWith = (files: string[], chosen?: string) => {
    const home = newHome();
    for (const file of files) home.write(file, '');
    const PATH = ['system', 'Git/cmd'].map((folder) => path.join(home.dir, folder)).join(path.delimiter);
    pretendPlatform('win32');
    const [shell] = toShellCall('', { PATH, CLAUDE_CODE_GIT_BASH_PATH: chosen && path.join(home.dir, chosen) });
    return shell.replace(`${home.dir}/`, '');
  };
  const GIT = ['Git/cmd/git.exe', 'Git/bin/bash.exe'];

  test("is Git's Bash, and not WSL's", () => expect(shellWith(['system/bash.exe', ...GIT])).toBe('Git/bin/bash.exe'));
  test('is the Bash that the user named', () => expect(shellWith([...GIT, 'my.exe'], 'my.exe')).toBe('my.exe'));
  test('is PowerShell 7 without Git', () => expect(shellWith(['system/pwsh.exe'])).toBe('system/pwsh.exe'));
  test('is Windows PowerShell without either', () => expect(shellWith(['system/bash.exe'])).toBe('powershell'));
});

describe.skipIf(!hasPowerShell)('with PowerShell, a command that we print', { timeout: 60_000 }, () => {
  const paste = (build: (folder: string) => string) => {
    const home = newHome();
    addPowerShell(home);
    pretendPlatform('win32');
    return runShell(build(home.dir), { cwd: home.project, env: home.env, timeoutMs: 50_000 });
  };

  test('keeps each word as it is', async () => {
    const words = [
      'kit:plan',
      "it's",
      'C:\\A B\\x',
      'C:\\x\\',
      '@a',
      'a,b',
      '$(exit 3)',
      '’; exit 4; ’$',
      '“x”',
      '-a.b',
      '`n',
    ];
    const script = `node -p 'JSON.stringify(process.argv.slice(1))' first`;
    const { stdout } = await paste(() => `${script} ${words.map(shellQuote).join(' ')}`);
    expect(JSON.parse(stdout)).toEqual(['first', ...words]);
  });

  test('changes the folder and sets a variable', async () => {
    const show = `node -p 'path.basename(process.cwd()) + process.env.A'`;
    const { stdout } = await paste(
      (folder) => `${formatSetVariable('A', "'$x")}; ${formatCommandInFolder(folder, show)}`,
    );
    expect(stdout).toBe("my homé'$x\n");
  });
});
