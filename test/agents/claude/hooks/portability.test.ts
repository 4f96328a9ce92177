import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { buildHookGroup, SKILL_TOOL_HOOK } from '../../../../src/agents/claude/hooks/install.ts';
import { packageFile } from '../../../../src/core/system/package-file.ts';
import { newHome } from '../../../support/home.ts';

test('on Windows the hook names its script in quotes and with forward slashes, which Git Bash keeps', () => {
  const paths = { ...newHome().paths, state: 'C:\\Users\\A B\\.claude\\skill-health' };
  const separator = vi.spyOn(path, 'sep', 'get').mockReturnValue('\\');
  const group = JSON.stringify(buildHookGroup(paths, SKILL_TOOL_HOOK));
  separator.mockRestore();
  expect(group).toContain("'C:/Users/A B/.claude/skill-health/hooks/skill-health-record.cjs'");
});

test('under a Node that cannot load the SQLite module the hook still records, and the commands say what to do', async () => {
  const home = newHome();
  const otherNode = home.write(
    'other-node.cjs',
    "process.dlopen = () => { throw new Error('was compiled against a different NODE_MODULE_VERSION'); };",
  );
  const run = (file: string, args: string[], input?: string) =>
    home.spawn(process.execPath, ['--require', otherNode, packageFile(file), ...args], { input });

  const payload = { hook_event_name: 'UserPromptExpansion', expansion_type: 'slash_command', command_name: 'plan' };
  await run('hooks/skill-health-record.cjs', [], JSON.stringify(payload));
  expect(home.read(home.paths.telemetry)).toContain('"skill":"plan"');
  expect(await run('dist/skill-health.js', ['usage'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/built for another Node.*\nInstall skill-health again/),
  });
});
