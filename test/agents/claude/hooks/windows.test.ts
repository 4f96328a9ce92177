import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  buildSamplePayload,
  hookScriptPath,
  installHooks,
  listInstalledHooks,
  NOTICE_HOOK,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
  uninstallHooks,
} from '../../../../src/agents/claude/hooks/install.ts';
import { readSettingsFile } from '../../../../src/agents/claude/settings/settings-file.ts';
import { checkHooks } from '../../../../src/features/doctor/hooks.ts';
import { type Home, newHome } from '../../../support/home.ts';
import { addPowerShell, hasPowerShell, pretendPlatform } from '../../../support/platform.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';

const HOOKS = [...RECORDER_HOOKS, NOTICE_HOOK];
const PAYLOAD = JSON.stringify(buildSamplePayload('PostToolUse', '計画'));

function awkwardHome() {
  const home = newHome();
  home.env.USERPROFILE = home.dir;
  home.env.SKILL_HEALTH_HOME = path.join(home.dir, "O'Neil ’s $HOME `x` #1; (é) &");
  return home;
}

const installed = (home: Home) => listInstalledHooks(JSON.parse(home.read(home.paths.settings)));

function installOnWindows(home: Home) {
  pretendPlatform('win32');
  installHooks(home.paths, HOOKS);
  return installed(home).map(({ command }) => command) as [string, string, string];
}

function testHookUnder(shell: string, flags: string[], prepare: (home: Home) => void) {
  const run = (home: Home, command: string, env = {}) => {
    prepare(home);
    return home.spawn(shell, [...flags, command], { input: PAYLOAD, env });
  };

  test('it records a use and prints nothing, whatever NODE_OPTIONS says', async () => {
    const home = awkwardHome();
    const result = await run(home, installOnWindows(home)[0], { NODE_OPTIONS: '--require /gone.js' });
    expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
    expect(JSON.parse(home.read(home.paths.telemetry)).skill).toBe('計画');
  });

  test('it uses the Node on PATH when its own is gone', async () => {
    const home = awkwardHome();
    await run(home, installOnWindows(home)[0].replaceAll(process.execPath, '/gone/node'));
    expect(JSON.parse(home.read(home.paths.telemetry)).skill).toBe('計画');
  });

  test('it exits 0 when its script is gone', async () => {
    const home = awkwardHome();
    const [command] = installOnWindows(home);
    fs.rmSync(hookScriptPath(home.paths, RECORDER_SCRIPT));
    expect(await run(home, command)).toMatchObject({ code: 0, stdout: '' });
  });

  test('the notice is all that it prints', async () => {
    const home = awkwardHome();
    home.write(path.join(home.paths.state, 'audit-notice.json'), { message: 'Open é' });
    const { stdout } = await run(home, installOnWindows(home)[2], { CLAUDE_CODE_ENTRYPOINT: 'cli' });
    expect(stdout).toBe('{"systemMessage":"Open é"}');
  });
}

async function diagnose(home: Home) {
  const outcomes = await checkHooks(home.paths, readSettingsFile(home.paths.settings), home.tmp);
  return outcomes.map(({ status }) => status);
}

describe('with Bash, the Windows hook', () => {
  testHookUnder('bash', ['-c'], () => {});
});

test('installing on Windows replaces the commands that only Bash could run, and uninstalling removes the new ones', () => {
  const home = awkwardHome();
  installHooks(home.paths, HOOKS);
  expect(installOnWindows(home).map((command) => command.includes('$env:NODE_OPTIONS'))).toEqual([true, true, true]);
  uninstallHooks(home.paths);
  expect(fs.existsSync(home.paths.settings)).toBe(false);
});

describe.skipIf(!hasPowerShell)('with PowerShell, the Windows hook', { timeout: 120_000 }, () => {
  testHookUnder('pwsh', ['-NoProfile', '-NonInteractive', '-Command'], addPowerShell);

  test('passes doctor, which fails the command that only Bash could run', async () => {
    const home = awkwardHome();
    addPowerShell(home);
    installHooks(home.paths, HOOKS);
    pretendPlatform('win32');
    const before = await diagnose(home);
    installHooks(home.paths, HOOKS);
    expect([before, await diagnose(home)]).toEqual([['failed', 'failed'], ['ok']]);
  });

  test.skipIf(!hasClaude)('records a typed skill when the real client runs it', async () => {
    const home = awkwardHome();
    addPowerShell(home);
    const model = await connectClaude(home);
    home.skill('plan');
    const [command] = installOnWindows(home);
    const hook = { type: 'command', shell: 'powershell', command, timeout: 60 };
    home.write(home.paths.settings, { hooks: { UserPromptExpansion: [{ hooks: [hook] }] } });
    await model.ask('/plan');
    expect(JSON.parse(home.read(home.paths.telemetry)).skill).toBe('plan');
  });
});
