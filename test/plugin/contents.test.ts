import fs from 'node:fs';
import { expect, test } from 'vitest';
import { installHooks, NOTICE_HOOK, RECORDER_HOOKS } from '../../src/agents/claude/hooks/install.ts';
import { packageFile } from '../../src/core/system/package-file.ts';
import { loadSuite } from '../../src/engine/catalog/suite-file.ts';
import { type Home, newHome } from '../support/home.ts';

const SKILLS = fs.readdirSync(packageFile('skills'));
const { hooks } = JSON.parse(fs.readFileSync(packageFile('hooks/hooks.json'), 'utf8'));

function runNoticeHook(home: Home, env: Record<string, string> = {}) {
  const { command, args } = hooks.SessionStart[0].hooks[0];
  const words = args.map((word: string) => word.replace('${CLAUDE_PLUGIN_ROOT}', packageFile()));
  return home.spawn(command, words, { input: '{}', env: { CLAUDE_CODE_ENTRYPOINT: 'cli', ...env } });
}

test('the skills pass lint with no finding', async () => {
  const { skills, library } = await newHome().json('lint', '--plugin-dir', packageFile());
  expect(skills).toMatchObject(SKILLS.map(() => ({ score: 10, findings: [] })));
  expect(library).toEqual([]);
});

test('the skills add at most 150 tokens to the listing', async () => {
  const home = newHome();
  home.env.CLAUDE_CODE_PLUGIN_DIRS = packageFile();
  const { totals, listingTokens } = await home.json('usage');
  expect(totals.installed).toBe(SKILLS.length);
  expect(listingTokens.all).toBeLessThanOrEqual(150);
});

test.each(SKILLS)('%s has a suite with checks and trigger prompts', (name) => {
  const { assertions, triggers } = loadSuite(packageFile('skills', name, 'assertions.yaml'));
  expect([assertions.some(({ check }) => check), triggers.should.length > 0]).toEqual([true, true]);
});

test.each(SKILLS)('%s permits only commands that cannot spend, and no flags after them', (name) => {
  const text = fs.readFileSync(packageFile('skills', name, 'SKILL.md'), 'utf8');
  const rules = [...text.matchAll(/^ {2}- \w+\(node "[^"]+" (.*)\)$/gm)].map(([, rule]) => rule);
  expect(rules).toHaveLength(text.split('\n---\n')[0]!.split('\n  - ').length - 1);
  for (const rule of rules)
    expect(rule).toMatch(
      /^(assess|usage) --json$|^(show --json|\w+ --json (--dry-run|--judge none( --no-log)?)) -- \*$/,
    );
});

test('it has the hooks that `install` adds', () => {
  const listed = Object.entries<any>(hooks).map(([event, [group]]) => [event, group.matcher, group.hooks[0].args[0]]);
  expect(listed).toEqual(
    [...RECORDER_HOOKS, NOTICE_HOOK].map(({ event, matcher, script }) => [
      event,
      matcher,
      `\${CLAUDE_PLUGIN_ROOT}/hooks/${script}`,
    ]),
  );
});

test.each([
  [{}, '.claude/skill-health'],
  [{ CLAUDE_CONFIG_DIR: '' }, '.claude/skill-health'],
  [{ SKILL_HEALTH_HOME: '~/state' }, 'state'],
])('its hook finds the notice with %o', async (env, folder) => {
  const home = newHome();
  home.write(`${folder}/audit-notice.json`, { message: 'News.' });
  expect((await runNoticeHook(home, env)).stdout).toBe('{"systemMessage":"News."}');
});

test('with `install` as well, the notice shows once', async () => {
  const home = newHome();
  installHooks(home.paths, [NOTICE_HOOK]);
  home.write(`${home.paths.state}/audit-notice.json`, { message: 'News.' });
  const options = { input: '{}', env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } };
  const installed = home.spawn('node', [`${home.paths.state}/hooks/${NOTICE_HOOK.script}`], options);
  const both = await Promise.all([runNoticeHook(home), installed]);
  expect(both.map(({ stdout }) => stdout).join('')).toBe('{"systemMessage":"News."}');
});

test.each([
  [true, 'ok'],
  [false, 'failed'],
])('doctor finds the hooks when the plugin is enabled: %s', async (isOn, status) => {
  const home = newHome();
  home.write(home.paths.settings, { enabledPlugins: { 'skill-health@skill-health': isOn } });
  expect((await home.json('doctor')).checks).toContainEqual(expect.objectContaining({ check: 'hooks', status }));
});
