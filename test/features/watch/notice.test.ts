import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installHooks, listInstalledHooks, NOTICE_HOOK } from '../../../src/agents/claude/hooks/install.ts';
import { type Home, newHome } from '../../support/home.ts';
import { CLAUDE, connectClaude, hasClaude } from '../../support/real-claude.ts';
import { eventually } from './support.ts';

const noticeFile = (home: Home) => `${home.paths.state}/audit-notice.json`;

function withNotice(notice: unknown = { message: 'News.' }) {
  const home = newHome();
  installHooks(home.paths, [NOTICE_HOOK]);
  home.write(noticeFile(home), notice);
  const { command } = listInstalledHooks(JSON.parse(home.read(home.paths.settings)))[0]!;
  const start = async (env: Record<string, string> = {}) => {
    const options = { input: '{}', env: { CLAUDE_CODE_ENTRYPOINT: 'cli', ...env } };
    const { code, stdout, stderr } = await home.spawn('/bin/sh', ['-c', command], options);
    expect([code, stderr]).toEqual([0, '']);
    return stdout;
  };
  return { home, start };
}

test('of sessions that start together, one tells the user', async () => {
  const { start } = withNotice();
  expect((await Promise.all([start(), start(), start()])).join('')).toBe('{"systemMessage":"News."}');
});

test.each([{ CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, { SKILL_HEALTH_OWN_RUN: '1' }] as Record<string, string>[])(
  'a run that nobody sees leaves the notice: %o',
  async (env) => {
    const { home, start } = withNotice();
    expect([await start(env), fs.existsSync(noticeFile(home))]).toEqual(['', true]);
  },
);

test('a damaged notice or a deleted script is silent', async () => {
  const { home, start } = withNotice('{"mess');
  expect(await start()).toBe('');
  fs.rmSync(home.paths.state, { recursive: true });
  expect(await start()).toBe('');
});

const hasTmux = spawnSync('tmux', ['-V']).status === 0;

describe.skipIf(!hasClaude || !hasTmux)('in the real Claude Code (needs tmux)', () => {
  test("an audit's notice waits out a headless run, is shown at a terminal, and never reaches the model", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.write(`${home.skill('plan').folder}/assertions.yaml`, 'assertions: [broken');
    home.session().typed(home.skill('plan')).reply('Planned.').save();
    await home.ok('install');
    await home.ok('audit', '--due', '--quiet');
    await model.ask('Hello');
    // As when the model itself starts `claude -p` from within a session.
    await home.spawn(CLAUDE, ['-p'], { input: 'Hello', env: { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDECODE: '1' } });
    expect(fs.existsSync(noticeFile(home))).toBe(true);

    home.write(home.paths.claudeJson, {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['dummy-key'] },
      projects: { [home.project]: { hasTrustDialogAccepted: true } },
    });
    const tmux = (...args: string[]) =>
      spawnSync('tmux', ['-S', `${home.root}/tmux`, '-f', '/dev/null', ...args], {
        env: home.env,
        cwd: home.project,
        encoding: 'utf8',
      }).stdout;
    onTestFinished(() => void tmux('kill-session'));
    tmux('new-session', '-d', '-x', '200', '-y', '50', CLAUDE, 'Hello at the terminal');
    await eventually(() => expect(tmux('capture-pane', '-p')).toMatch(/new finding[\s\S]*Done\./));
    expect(fs.existsSync(noticeFile(home))).toBe(false);
    tmux('kill-session');

    await model.ask('And again', '--continue');
    expect(model.requests.some(({ text }) => text.includes('Hello at the terminal'))).toBe(true);
    expect(model.requests.filter(({ text }) => text.includes('new finding'))).toEqual([]);
    const { checks } = await home.json('doctor');
    expect(checks.find(({ check }: any) => check === 'transcripts')).toMatchObject({ status: 'ok' });
  });
});
