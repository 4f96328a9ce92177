import { describe, expect, it } from 'vitest';
import {
  block,
  call,
  ESC,
  edit,
  FOLDER,
  failed,
  incidentsOf,
  ran,
  type Scenario,
  type TroubleScenario,
  troubleOf,
} from './runs.ts';

const TICKETS = block('gh api repos/{owner}/{repo}/issues/{n}/events --paginate');
const NOT_FOUND = 'gh: Not Found (HTTP 404)';
const SCRIPT = `${FOLDER}/scripts/notes.py`;
const RUNS_SCRIPT = block('python3 <skill-dir>/scripts/notes.py <tag>');

describe("a command from the skill's text", () => {
  it.each<TroubleScenario>([
    [
      'has an unknown flag',
      block('git tag --newest'),
      [failed('git tag --newest', "error: unknown option `newest'", 129)],
      'command-failed:git tag --newest:usage',
    ],
    [
      'is given inline',
      'List them with `git tag --newest`.',
      [failed('cd /shop && git tag --newest', "error: unknown option '--newest'")],
      'command-failed:git tag --newest:usage',
    ],
    [
      'is given in Japanese prose',
      '最初に`git tag --newest`を実行する。',
      [failed('git tag --newest', "git: 認識できないオプション '--newest'")],
      'command-failed:git tag --newest:usage',
    ],
    [
      'has a file saved with CRLF',
      block('git tag --newest').replaceAll('\n', '\r\n'),
      [failed('git tag --newest', "error: unknown option '--newest'")],
      'command-failed:git tag --newest:usage',
    ],
    [
      'names a branch that is not there',
      block('git diff main...HEAD'),
      [failed('git diff main...HEAD', "fatal: ambiguous argument 'main...HEAD': unknown revision or path", 128)],
      'command-failed:git diff:reference',
    ],
    [
      'names a package script that is not there',
      block('npm run lint:all'),
      [failed('npm run lint:all', 'npm error Missing script: "lint:all"')],
      'command-failed:npm run lint:all:usage',
    ],
    [
      'fails behind a pipe',
      TICKETS,
      [ran("gh api repos/a/b/issues/7/events --paginate | jq '.[0]'", `null\n${NOT_FOUND}`)],
      'command-failed:gh api repos/issues/events:http',
    ],
    [
      'has a wrong PowerShell parameter',
      block('Get-ChildItem -Deep src', 'powershell'),
      [
        failed(
          'Get-ChildItem -Deep src',
          "Get-ChildItem : A parameter cannot be found that matches parameter name 'Deep'.",
          1,
          'PowerShell',
        ),
      ],
      'command-failed:get-childitem -Deep:usage',
    ],
    [
      'is run through powershell.exe',
      block('Get-ChildItem -Deep src', 'powershell'),
      [
        failed(
          'powershell.exe -NoProfile -Command "Get-ChildItem -Deep src"',
          "Get-ChildItem : パラメーター名 'Deep' に一致するパラメーターが見つかりません。",
        ),
      ],
      'command-failed:get-childitem -Deep:usage',
    ],
    [
      'is a script that lacks a module',
      RUNS_SCRIPT,
      [
        failed(
          `python3 ${SCRIPT} v2`,
          'Traceback (most recent call last):\n  File "notes.py"\nModuleNotFoundError: No module named \'yaml\'',
        ),
        ran('pip install pyyaml'),
        ran(`python3 ${SCRIPT} v2`),
      ],
      'command-failed:notes.py',
    ],
    [
      'is a script that cannot print on Windows',
      RUNS_SCRIPT,
      [
        failed(
          'python "C:\\Users\\ana\\.claude\\skills\\ship\\scripts\\notes.py" v2',
          "UnicodeEncodeError: 'cp932' codec can't encode character",
        ),
      ],
      'command-failed:notes.py',
    ],
    [
      'is a script that the model has to repair',
      RUNS_SCRIPT,
      [failed(`python3 ${SCRIPT} v2`, 'no tags'), edit(SCRIPT), ran(`python3 ${SCRIPT} v2`)],
      'command-failed:notes.py',
    ],
    [
      'never works',
      block('shipit upload <file>'),
      [failed('shipit upload a.zip', 'Error: no bucket is set')],
      'command-failed:shipit upload',
    ],
  ])('is trouble when it %s', (_name, text, steps, cause) => expect(troubleOf(text, steps)).toEqual([cause]));

  it.each<Scenario>([
    ['a test fails', block('npm test'), [failed('npm test', 'FAIL cart.test.js\nError: expected 2')]],
    [
      'a test cannot import code that is not written yet',
      block('pytest tests/'),
      [failed('pytest tests/', "collecting\nE ModuleNotFoundError: No module named 'cart'")],
    ],
    [
      'a test prints a usage error of the code',
      block('go test ./...'),
      [failed('go test ./...', '=== RUN A\n--- FAIL: A\na_test.go:9:\nunknown flag: --x')],
    ],
    [
      'a validator reports findings',
      block('python scripts/validate.py'),
      [failed('python scripts/validate.py', 'Error: 3 pages lack a title')],
    ],
    [
      'a probe finds nothing',
      block('gh pr view --json url\nls docs/*.md'),
      [
        failed('gh pr view --json url', 'no pull requests found'),
        failed('ls docs/*.md', 'ls: docs/*.md: No such file or directory', 2),
      ],
    ],
    [
      'a compiler finds an unknown field',
      block('go vet ./...'),
      [failed('go vet ./...', 'a.go:3:1: unknown field Size in struct')],
    ],
    [
      'jq is given something other than JSON',
      block("jq 'keys' a"),
      [failed("jq 'keys' a", 'jq: parse error: Invalid numeric literal', 5)],
    ],
    ['a push is behind', block('git push'), [failed('git push', 'error: failed to push some refs')]],
    [
      'the model added the bad flag',
      block('git log --oneline'),
      [failed('git log --oneline --brief', 'fatal: unrecognized argument: --brief', 128)],
    ],
    [
      'the model filled in a bad value',
      block('git diff <base>'),
      [failed('git diff trunk', "fatal: ambiguous argument 'trunk': unknown revision", 128)],
    ],
    [
      "the model's own command beside it may have failed",
      block('shipit status'),
      [failed('shipit status && frob -x', 'Error: broken')],
    ],
    [
      "the model's own jq program is wrong",
      block('jq "$filter" a.json\njq . b.json'),
      [failed("jq '{a' c.json", 'jq: error: syntax error, unexpected end', 3)],
    ],
    [
      'the text forbids it',
      'Never run `git tag --newest`.',
      [failed('git tag --newest', "error: unknown option '--newest'")],
    ],
    [
      'it has a fallback',
      TICKETS,
      [ran('gh api repos/a/b/issues/7/events --paginate || echo none', `${NOT_FOUND}\nnone`)],
    ],
    [
      'it works on the next try',
      block('shipit upload <file>'),
      [failed('shipit upload a', 'Error: a is a folder'), ran('shipit upload a.zip')],
    ],
    [
      'the service is down',
      block('shipit upload <file>'),
      [failed('shipit upload a.zip', 'Error: HTTP 503 Service Unavailable')],
    ],
    ['Esc stopped it', block('shipit upload <file>'), [failed('shipit upload a.zip', 'Error: stopped', 137), ESC]],
    [
      'a log that it prints holds an error',
      block('gh run view <id> --log'),
      [ran('gh run view 5 --log | tail -5', 'a\nb\nc\nd\nerror: unknown option --x')],
    ],
    [
      'an answer that it fetches tells of an error',
      block('shipit ask <question>'),
      [ran('shipit ask why | head', 'Your handler returns HTTP 404 for an invalid argument.')],
    ],
    ['the model explores another address', TICKETS, [failed('gh api repos/a/b/branches/main/protection', NOT_FOUND)]],
  ])('is quiet when %s', (_name, text, steps) => expect(troubleOf(text, steps)).toEqual([]));

  it('points to the line that the error quotes, and gives two forms of one mistake one cause', () => {
    const program = "'map({\n  id: .a // .b,\n})'";
    const [inline] = incidentsOf(block(`jq ${program} x.json`), [
      failed(`jq ${program} x.json`, 'jq: error: syntax error, line 2:\n  id: .a // .b,', 3),
    ]);
    const [variable] = incidentsOf(block('jq "$p"'), [
      failed('cat x | jq "$p"', 'jq: error: Top-level program not given', 3),
    ]);
    expect(inline).toMatchObject({ source: { file: null, line: 'id: .a // .b,' }, certain: true });
    expect(variable?.cause).toBe(inline?.cause);
  });

  it("points to the script when the fault is in the skill's own file", () => {
    const [found] = incidentsOf(RUNS_SCRIPT, [
      failed(`python3 ${SCRIPT} v2`, "ModuleNotFoundError: No module named 'yaml'"),
    ]);
    expect(found?.source).toEqual({ file: 'scripts/notes.py', line: null });
  });

  it('gives guessed addresses of one shape one cause', () => {
    const found = incidentsOf(
      TICKETS,
      ['a/b/issues/7/events/31', 'c/d/issues/9/events/52'].map((path) =>
        ran(`gh api repos/${path} | jq .id`, `null\n${NOT_FOUND}`),
      ),
    );
    expect(found).toMatchObject([{ guessed: true, certain: false }, { cause: found[0]?.cause }]);
  });

  it("is the loaded skill's when that skill gives it", () => {
    const step = { ...failed('git tag --newest', "error: unknown option '--newest'"), handedTo: 'other' };
    const loaded = [{ name: 'tags', folder: null, text: block('git tag --newest') }];
    expect(incidentsOf('Release it.', [step], { skill: { loaded } })).toMatchObject([
      { trouble: true, own: false, source: null },
    ]);
  });
});

describe('a missing program', () => {
  it.each([
    ['bash', 'bash: line 1: shipit: command not found', 127],
    ['zsh', '(eval):1: command not found: shipit', 127],
    ['PowerShell', "shipit : The term 'shipit' is not recognized as the name of a cmdlet", 1],
    ['Japanese PowerShell', "shipit : 用語 'shipit' は、コマンドレットの名前として認識されません。", 1],
    ['Korean cmd', "'shipit'은(는) 내부 또는 외부 명령이 아닙니다.", 1],
    ['Portuguese cmd', "'shipit' não é reconhecido como um comando interno", 1],
    ['Spanish bash', 'bash: shipit: orden no encontrada', 127],
    ['a language that only the exit code gives away', 'bash: shipit: komentoa ei löydy', 127],
  ])('is found in %s', (_shell, output, code) =>
    expect(troubleOf(block('shipit upload'), [failed('shipit upload', output, code)])).toEqual([
      'missing:program:shipit',
    ]),
  );

  it.each<Scenario>([
    ['the text does not name it', block('git status'), [failed('tree', 'bash: tree: command not found', 127)]],
    [
      'the text asks whether it is installed',
      'Run `shipit --version`. If it is missing, install it.',
      [failed('shipit --version', 'bash: shipit: command not found', 127)],
    ],
  ])('is quiet when %s', (_name, text, steps) => expect(troubleOf(text, steps)).toEqual([]));
});

describe('one tool failing again and again', () => {
  const lookup = (output: string, broke = true) => call('mcp__crm__find', { q: 'x' }, output, broke);
  const times = (count: number, step: ReturnType<typeof call>) => Array.from({ length: count }, () => step);

  it.each<TroubleScenario>([
    ['it never works', '', times(3, lookup('Not connected')), 'repeated-failure:mcp__crm__find'],
    [
      'it works only after many tries',
      '',
      [...times(5, lookup('Not connected')), lookup('ok', false)],
      'repeated-failure:mcp__crm__find',
    ],
    ['it is a program', '', times(3, failed('frob sync', 'Error: no session')), 'repeated-failure:frob sync'],
  ])('is trouble when %s', (_name, text, steps, cause) => expect(troubleOf(text, steps)).toEqual([cause]));

  it.each<Scenario>([
    ['the model corrects its calls', '', [...times(3, lookup('Bad query')), lookup('ok', false)]],
    ['it is a test', '', times(6, failed('npm test', 'Error: expected 2'))],
    ['the calls were cancelled with another', '', times(6, lookup('Sibling tool call errored'))],
    ['it is a rate limit', '', times(6, lookup('Rate limit exceeded'))],
    [
      'edits of different files fail',
      '',
      ['a', 'b', 'c'].map((name) => call('Edit', { file_path: name }, 'File has not been read yet.', true)),
    ],
    [
      'different sites refuse a fetch',
      '',
      ['a', 'b', 'c'].map((site) => call('WebFetch', { url: `https://${site}.example/` }, 'status code 403', true)),
    ],
  ])('is quiet when %s', (_name, text, steps) => expect(troubleOf(text, steps)).toEqual([]));
});
