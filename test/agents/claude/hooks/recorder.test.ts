import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  hookScriptPath,
  installHooks,
  listInstalledHooks,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
} from '../../../../src/agents/claude/hooks/install.ts';
import { resolvePaths } from '../../../../src/core/system/paths.ts';
import { newHome } from '../../../support/home.ts';

const COMMON = { session_id: 's1', prompt_id: 'p1', cwd: '/shop' };
const CALLED = {
  ...COMMON,
  hook_event_name: 'PostToolUse',
  tool_name: 'Skill',
  tool_input: { skill: '/plan', args: 'private words' },
  tool_response: { success: true, commandName: 'plan' },
  tool_use_id: 't1',
};
const TYPED = {
  ...COMMON,
  hook_event_name: 'UserPromptExpansion',
  expansion_type: 'slash_command',
  command_name: 'kit:plan',
  command_args: 'private words',
  prompt: '/kit:plan private words',
};

function installed(settings: Record<string, string> = {}) {
  const home = newHome();
  Object.assign(home.env, settings);
  installHooks(home.paths, RECORDER_HOOKS);
  const command = listInstalledHooks(JSON.parse(home.read(home.paths.settings)))[0]!.command;
  return {
    home,
    /** Runs the hook as Claude Code does. However it goes, the hook must be silent and exit 0. */
    async fire(payload: unknown, env: Record<string, string> = {}, node = process.execPath) {
      const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
      const result = await home.spawn('/bin/sh', ['-c', command.replace(process.execPath, node)], { input, env });
      expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
    },
    lines(file = home.paths.telemetry) {
      const text = fs.existsSync(file) ? home.read(file) : '';
      return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
    },
  };
}

describe('the recorder', () => {
  test('writes one line for each route, with ids and no prompt text, in a private file', async () => {
    const { home, fire, lines } = installed();
    await fire({ ...CALLED, agent_id: 'a1' });
    await fire(TYPED);
    const shared = { ...COMMON, event: 'skill-invoke', ts: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/) };
    expect(lines()).toEqual([
      { ...shared, skill: 'plan', source: 'tool', tool_use_id: 't1', agent_id: 'a1' },
      { ...shared, skill: 'kit:plan' },
    ]);
    expect(fs.statSync(home.paths.telemetry).mode & 0o777).toBe(0o600);
  });

  test.each([
    ['another event', { ...CALLED, hook_event_name: 'PreToolUse' }],
    ['another tool', { ...CALLED, tool_name: 'Bash' }],
    ['a failed call', { ...CALLED, tool_response: { success: false, commandName: 'plan' } }],
    ['an MCP prompt', { ...TYPED, expansion_type: 'mcp_prompt' }],
    ['a name that is not text', { ...TYPED, command_name: { a: 1 } }],
    ['half a payload', '{"hook_event'],
    ['null', 'null'],
    ['no input', ''],
  ])('writes nothing for %s', async (_, payload) => {
    const { fire, lines } = installed();
    await fire(payload);
    expect(lines()).toEqual([]);
  });

  test('skips our own runs', async () => {
    const { fire, lines } = installed();
    await fire(CALLED, { SKILL_HEALTH_OWN_RUN: '1' });
    expect(lines()).toEqual([]);
  });

  test.each<Record<string, string>>([
    { TELEMETRY_FILE: '~/logs/uses.jsonl', TELEMETRY_DIR: '~/unused' },
    { TELEMETRY_DIR: 'logs' },
    { CLAUDE_CONFIG_DIR: '~/other' },
    { CLAUDE_CONFIG_DIR: '', TELEMETRY_FILE: '' },
  ])('writes where the commands read, given %o', async (env) => {
    const { home, fire, lines } = installed();
    await fire(CALLED, env);
    expect(lines(resolvePaths({ ...home.env, ...env }, home.project).telemetry)).toHaveLength(1);
  });

  test('starts a new line after a torn one', async () => {
    const { home, fire } = installed();
    home.write(home.paths.telemetry, '{"ts":"20');
    await fire(CALLED);
    const [torn, whole] = home.read(home.paths.telemetry).split('\n');
    expect([torn, JSON.parse(whole!).skill]).toEqual(['{"ts":"20', 'plan']);
  });

  test('loses no line when many hooks run at once, or the payload is large', async () => {
    const { fire, lines } = installed();
    const ids = Array.from({ length: 12 }, (_, index) => `t${index}`);
    await Promise.all(ids.map((id) => fire({ ...CALLED, tool_use_id: id, padding: 'x'.repeat(500_000) })));
    expect(new Set(lines().map((line) => line.tool_use_id))).toEqual(new Set(ids));
  });

  test('records with Node off the PATH, with the saved Node gone, and with broken NODE_OPTIONS', async () => {
    const { fire, lines } = installed();
    await fire(CALLED, { PATH: '/nowhere' });
    await fire(CALLED, {}, '/nowhere/node');
    await fire(CALLED, { NODE_OPTIONS: '--require /nowhere/preload.js' });
    expect(lines()).toHaveLength(3);
  });

  test('records from a folder whose name means something to the shell', async () => {
    const { fire, lines } = installed({ SKILL_HEALTH_HOME: `~/it's "$(echo)" \\ & more` });
    await fire(CALLED);
    expect(lines()).toHaveLength(1);
  });

  test('stays silent with no Node at all, nowhere to write, or its own file deleted', async () => {
    const { home, fire, lines } = installed();
    await fire(CALLED, { PATH: '/nowhere' }, '/nowhere/node');
    await fire(CALLED, { TELEMETRY_FILE: path.join(home.paths.settings, 'below-a-file') });
    fs.rmSync(hookScriptPath(home.paths, RECORDER_SCRIPT));
    await fire(CALLED);
    expect(lines()).toEqual([]);
  });

  test.skipIf(!fs.existsSync('/dev/full'))('stays silent on a full disk', async () => {
    await installed().fire(CALLED, { TELEMETRY_FILE: '/dev/full' });
  });
});
