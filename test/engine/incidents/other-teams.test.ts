import { describe, expect, it } from 'vitest';
import type { RunStep } from '../../../src/core/domain/execution.ts';
import {
  block,
  call,
  ESC,
  edit,
  FOLDER,
  failed,
  incidentsOf,
  midRun,
  ran,
  refused,
  type Scenario,
  say,
  type TroubleScenario,
  troubleOf,
  user,
} from './runs.ts';

const read = (path: string, text: string): RunStep => call('Read', { file_path: path }, text);
const absent = (path: string): RunStep => call('Read', { file_path: path }, 'File does not exist.', true);
const tooLarge = (path: string): RunStep =>
  call('Read', { file_path: path }, 'File content (40000 tokens) exceeds maximum allowed tokens (25000).', true);
const hooked = (name: string, input: Record<string, string>): RunStep =>
  call(name, input, `PreToolUse:${name} hook error: no`, true);

describe('a reference file', () => {
  const steps = '     1→```sh\n     2→shipit --canary\n     3→```';
  const failure = failed('shipit --canary', 'unknown option --canary');
  const sourcesOf = (...args: Parameters<typeof incidentsOf>) => incidentsOf(...args).map(({ source }) => source);

  it('is blamed at its own line', () =>
    expect(sourcesOf('', [read(`${FOLDER}/docs/steps.md`, steps), failure])).toEqual([
      { file: 'docs/steps.md', line: 'shipit --canary' },
    ]));

  it("outside the skill's folder is blamed at the line that names it", () =>
    expect(sourcesOf('Follow @~/kit/workflows/go.md', [read('/home/ana/kit/workflows/go.md', steps), failure])).toEqual(
      [{ file: null, line: 'Follow @~/kit/workflows/go.md' }],
    ));

  it.each<Scenario>([
    ['was read after the failure', '', [failure, read(`${FOLDER}/steps.md`, steps)]],
    ['belongs to another skill', '', [read('/home/ana/.claude/skills/other/steps.md', steps), failure]],
  ])('is not blamed when it %s', (_name, text, run) => expect(troubleOf(text, run)).toEqual([]));
});

describe('trouble', () => {
  it.each<TroubleScenario>([
    [
      'Windows has no python3',
      block('python3 sync.py'),
      [failed('python3 sync.py', 'Python', 49)],
      'missing:program:python3',
    ],
    [
      'a script has CRLF line ends',
      block('./check.sh'),
      [failed('./check.sh', "/usr/bin/env: 'bash\\r': No such file or directory", 127)],
      'command-failed:check.sh',
    ],
    [
      "the skill's own checker cannot start",
      block('python validate.py'),
      [failed(`python ${FOLDER}/validate.py`, "ModuleNotFoundError: No module named 'yaml'")],
      'command-failed:validate.py',
    ],
    [
      'a substitution fails behind exit code 0',
      block('git log --since=$(date -d monday)'),
      [ran('git log --since=$(date -d monday)', 'date: illegal option -- d')],
      'command-failed:date -d:usage',
    ],
    [
      'a server that it names is not connected',
      'Playwright MCPで画面を開く。',
      [call('mcp__playwright__go', {}, 'No such tool available: mcp__playwright__go', true)],
      'missing:tool:mcp__playwright__go',
    ],
    [
      'only the user may load a skill that it names',
      'Finish with /deploy.',
      [
        call(
          'Skill',
          { skill: 'deploy' },
          'Skill deploy cannot be used with Skill tool due to disable-model-invocation',
          true,
        ),
      ],
      'denied:deploy',
    ],
    [
      'a file that its command prints is absent',
      block('cat STATE.md'),
      [absent('/shop/STATE.md')],
      'missing:file:STATE.md',
    ],
    ['the model concedes after Esc', '', [ESC, user('設計が先では'), say('おっしゃる通りです。')], 'interrupted'],
    ['the user says that a part is left out', '', [say('끝.'), user('3장이 빠졌잖아')], 'corrected'],
  ])('is found when %s', (_name, text, steps, cause) => expect(troubleOf(text, steps)).toEqual([cause]));
});

describe('a lookalike', () => {
  const change = { file_path: '/shop/a.ts' };
  it.each<Scenario>([
    [
      'a guarded file is named in passing',
      'Versions are in package.json.',
      [hooked('Edit', { file_path: '/shop/package.json' })],
    ],
    ['an absent file is in a drawing', block('├── src/app.ts', ''), [absent('/shop/src/app.ts')]],
    ['an absent file is in sample code', block('"main": "src/app.ts"', 'json'), [absent('/shop/src/app.ts')]],
    ['an absent file is named in passing', 'Metadata lives in pyproject.toml.', [absent('/shop/pyproject.toml')]],
    [
      'a guarded file is in sample code',
      block('env_file: .env', 'yaml'),
      [hooked('Read', { file_path: '/shop/.env' })],
    ],
    ['a large file is in a folder that it names', 'Views live in src/views/.', [tooLarge('/shop/src/views/a.tsx')]],
    ['"push" is a figure of speech', '- Push back on weak advice', [hooked('Bash', { command: 'git push' })]],
    [
      'it says what to do without a program',
      'Run `uv sync`.\n失敗したらpipを使う。',
      [failed('uv sync', 'bash: uv: command not found', 127)],
    ],
    [
      'it says what a 404 means',
      `${block('gh api repos/a/b/pages')}If that gives 404, skip it.`,
      [failed('gh api repos/a/b/pages', 'gh: Not Found (HTTP 404)')],
    ],
    [
      'the app in progress gives a 404',
      block('curl -f localhost:3000/a'),
      [failed('curl -f localhost:3000/a', 'curl: (22) The requested URL returned error: 404')],
    ],
    [
      "a commit's hook finds a mistake",
      block('git commit -m "<text>"'),
      [failed('git commit -m "a"', 'a.py:3: error: Unexpected keyword argument "b"')],
    ],
    ['the user answers no in Japanese', '', [say('同じDBですか？'), user('違います。新しく作ります')]],
    ['a Korean word only looks like "do not"', '', [ran('ls'), midRun('끝까지 마무리해줘')]],
    ['an English word only looks like a French no', '', [ran('ls'), midRun('non-blocking is fine')]],
    ['the model is only being polite', '', [say('?'), user('はい'), say('申し訳ありませんが、URLをください。')]],
    ['the model expects something', '', [say('?'), user('try now'), say('I should have access now.')]],
    [
      'a refused edit goes through unchanged',
      '',
      [refused('Edit', change), user('そのまま続けてください'), call('Edit', change)],
    ],
  ])('stays quiet when %s', (_name, text, steps) => expect(troubleOf(text, steps)).toEqual([]));
});

describe("the model's reply to the message after a run", () => {
  it.each<[string, RunStep, string, string[]]>([
    ['is an apology after an edit', edit('/shop/a.ts'), '申し訳ありません。追加します。', ['corrected']],
    ['is an apology after a commit', ran('git commit'), '申し訳ありません。調べます。', []],
    ['is only a regret', edit('/shop/a.ts'), 'Good question, I should have covered that.', []],
  ])('%s', (_name, step, nextReply, causes) =>
    expect(troubleOf('', [step], { next: 'テストがありません', nextReply })).toEqual(causes),
  );
});

it('gives the address that the text has for what the model guessed', () => {
  const text = block('gh api repos/{repo}/issues/{n}/comments\ngh api repos/{repo}/issues/comments/{id}');
  expect(incidentsOf(text, [failed('gh api repos/a/b/issues/1/comments/7', 'gh: Not Found (HTTP 404)')])).toMatchObject(
    [{ guessed: true, suggestion: 'gh api repos/{repo}/issues/comments/{id}' }],
  );
});
