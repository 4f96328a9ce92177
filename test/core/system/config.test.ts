import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../../src/core/system/config.ts';
import { loadConfig } from '../../../src/core/system/load-config.ts';
import { resolvePaths } from '../../../src/core/system/paths.ts';
import { newHome } from '../../support/home.ts';

const load = (content: string | Buffer) => loadConfig(newHome().write('config.yaml', content));
const clean = 'staleDays: 45\nlog: inline\nbudget:\n  weeklyUsd: 2.5\n';

test('no file, an empty file and empty sections give the defaults', async () => {
  expect(await loadConfig(`${newHome().dir}/absent.yaml`)).toEqual(DEFAULT_CONFIG);
  expect(await load('# nothing yet\n')).toEqual(DEFAULT_CONFIG);
  expect(await load('budget:\njudge:\n')).toEqual(DEFAULT_CONFIG);
});

test.each([
  ['as it is', clean],
  ['with a byte order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  [
    'with quoted numbers and a capital',
    clean.replace('45', '"45"').replace('inline', 'Inline').replace('2.5', '$2.50'),
  ],
])('a config %s keeps the defaults of what it leaves out', async (_, content) => {
  expect(await load(content)).toEqual({
    ...DEFAULT_CONFIG,
    staleDays: 45,
    log: 'inline',
    budget: { commandUsd: 5, weeklyUsd: 2.5 },
  });
});

test.each([
  ['prices:\n  m: { input: 1, output: 2, cacheread: 1 }\n', /config.yaml:2: unknown key "cacheread"/, /"cacheRead"/],
  ['log: beside\nbudget:\n  weeklyUSD: 3\n', /config.yaml:3: unknown key "weeklyUSD"/, /"weeklyUsd"/],
  [
    Buffer.from('log: beside\n# café\n', 'latin1'),
    /config.yaml:2: this line is not valid UTF-8/,
    /Save the file as UTF-8/,
  ],
  [Buffer.from(clean, 'utf16le'), /config.yaml:1: this line is not valid UTF-8/, /Save the file as UTF-8/],
  ['\nstaleDays: soon\n', /config.yaml:2: staleDays cannot be "soon"/, /whole number of days/],
  ['budget:\n  weeklyUsd: 2,50\n', /config.yaml:2: weeklyUsd cannot be "2,50"/, /with a point/],
  ['budget:\n\tweeklyUsd: 3\n', /config.yaml:2: not valid YAML/, /spaces, not tabs/],
])('the mistake in %j comes with its line and its fix', async (content, message, hint) => {
  await expect(load(content)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
});

test('the environment moves each place', () => {
  const paths = resolvePaths(
    { HOME: '/h', CLAUDE_CONFIG_DIR: '~/c', TELEMETRY_DIR: 'logs', SKILL_HEALTH_HOME: '/s' },
    '/srv',
  );
  expect(paths).toMatchObject({
    claude: '/h/c',
    claudeJson: '/h/c/.claude.json',
    telemetry: '/srv/logs/telemetry.jsonl',
    config: '/s/config.yaml',
  });
  expect(resolvePaths({ HOME: '/h', TELEMETRY_DIR: '/d', TELEMETRY_FILE: '/f' }, '/')).toMatchObject({
    telemetry: '/f',
    state: '/h/.claude/skill-health',
  });
});
