import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { newHome } from '../../../support/home.ts';

describe('install', () => {
  test('ends with a report on the history from before it', async () => {
    const home = newHome();
    home.skill('idle');
    home.session().typed(home.skill('plan')).reply('Planned.').save();
    const { stdout } = await home.ok('install');
    expect(stdout).toMatch(/^Installed the hooks in ~\/\.claude\/settings\.json/);
    expect(stdout).toMatch(/DEAD[\s\S]*idle[\s\S]*ACTIVE[\s\S]*plan/);
  });

  test('--dry-run shows the new lines, keeps other settings off the screen and writes nothing', async () => {
    const home = newHome();
    home.write(home.paths.settings, '{"env": {"TOKEN": "private-value"}}');
    const { stdout } = await home.ok('install', '--dry-run');
    expect(stdout).toContain('UserPromptExpansion');
    expect(stdout).not.toContain('private-value');
    expect(fs.readdirSync(home.claude)).toEqual(['settings.json']);
    expect(home.read(home.paths.settings)).toBe('{"env": {"TOKEN": "private-value"}}');
  });

  test.each([
    ['disableAllHooks', { disableAllHooks: true }],
    ['Save it as UTF-8', Buffer.from('\ufeff{"a": 1}', 'utf16le').swap16()],
  ])('warns when no hook will run: %s', async (warning, settings) => {
    const home = newHome();
    home.write(home.paths.settings, settings);
    expect((await home.ok('install')).stderr).toContain(warning);
  });

  test.each([
    ['2.1.99', ['PostToolUse', 'SessionStart']],
    ['2.1.101', ['PostToolUse', 'UserPromptExpansion', 'SessionStart']],
  ])('adds no event that would make Claude Code %s drop the settings', async (version, events) => {
    const home = newHome();
    fs.chmodSync(home.write(home.paths.claudeProgram, `#!/bin/sh\necho '${version} (Claude Code)'`), 0o755);
    const { stderr } = await home.ok('install');
    expect(Object.keys(JSON.parse(home.read(home.paths.settings)).hooks)).toEqual(events);
    expect(stderr.includes('claude update')).toBe(!events.includes('UserPromptExpansion'));
  });
});

test.each(['install', 'uninstall'])('%s exits 2 on settings that it cannot read, with the line', async (command) => {
  const home = newHome();
  home.write(home.paths.settings, '{\n"a": 1,\n}');
  const { code, stdout, stderr } = await home.run(command);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/settings\.json:2:7 is not valid JSON/);
});

test('uninstall keeps the history, and says so when there is nothing to remove', async () => {
  const home = newHome();
  await home.ok('install');
  expect((await home.ok('uninstall')).stdout).toContain('Removed the hooks');
  expect(fs.existsSync(home.paths.database)).toBe(true);
  expect((await home.ok('uninstall')).stdout).toContain('No hooks of skill-health');
});
