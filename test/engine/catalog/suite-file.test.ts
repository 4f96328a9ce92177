import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { UserError } from '../../../src/core/base/user-error.ts';
import type { Execution } from '../../../src/core/domain/execution.ts';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { findSuite, stateSuitePath } from '../../../src/engine/catalog/find-suite.ts';
import { loadSuite, parseSuite } from '../../../src/engine/catalog/suite-file.ts';
import { gradeChecks } from '../../../src/engine/grade/grade-checks.ts';
import { newHome } from '../../support/home.ts';
import { bash, run, say, tool } from '../grade/runs.ts';

const FIRST = 'assertions:\n  - id: a\n    text: Café\n';
const TASK = 'tasks:\n  - id: t\n    prompt: Go\n';

function mistakeIn(text: string) {
  try {
    return `no mistake: ${JSON.stringify(parseSuite('s.yaml', text))}`;
  } catch (error) {
    return `${(error as UserError).message} ${(error as UserError).hint}`;
  }
}

describe('a suite file', () => {
  it('is read with its defaults', () => {
    const suite = parseSuite(
      's.yaml',
      `${FIRST}${TASK}    truth: One fact\n    confirmed: yes\n    commands: [npm test]\n    commit: abc123\n`,
    );
    expect(suite).toEqual({
      category: null,
      turns: 1,
      assertions: [
        {
          id: 'a',
          text: 'Café',
          kind: 'behavioral',
          critical: false,
          weight: 1,
          expect: 0.95,
          when: null,
          check: null,
        },
      ],
      tasks: [
        {
          id: 't',
          prompt: 'Go',
          truth: ['One fact'],
          confirmed: true,
          commands: ['npm test'],
          commit: 'abc123',
          assertions: [],
        },
      ],
      triggers: { should: [], shouldNot: [] },
    });
  });

  it.each<[string, RegExp]>([
    [`${FIRST}    chek: { says: x }`, /:4: unknown key "chek".*"check"/],
    [`${FIRST}    check:\n      not:\n        tol: Bash`, /:6: unknown key "tol".*"tool"/],
    [
      `${FIRST}    check:\n      all:\n        - says: ok\n        - says: '(x'`,
      /:7: says is not a valid regular expression.*backslash/,
    ],
    [`${FIRST}    check: { says: "\\bx" }`, /:4: .*backspace.*single quotes/],
    [`${FIRST}    check: { says: [auto] }`, /:4: says cannot be.*single quotes/],
    [`${FIRST}    check: { tool: Bash(git push) }`, /:4: .*input: 'git push'/],
    [`${FIRST}    check: { not: { tool: Edit | Write } }`, /:4: no tool is called.*Edit\|Write/],
    [`${FIRST}    check: { tool: 'Edit,Write' }`, /:4: no tool is called.*Edit\|Write/],
    [`${FIRST}    check: { tool: mcp__github__* }`, /:4: .*'mcp__github__\.\*'/],
    [`${FIRST}    check: { says: /done/i }`, /:4: .*'\(\?i\)done'/],
    [`${FIRST}    check: { says: '\\ADone' }`, /:4: .*have no \\A/],
    [`${FIRST}    check: { says: '[[:digit:]]+' }`, /:4: .*have no \[:digit:\]/],
    [`${FIRST}    check: { tool: Bash, says: x }`, /:4: .*both.*"all"/],
    [`${FIRST}    check: { input: x }`, /:4: "input" only goes with "tool"/],
    [`${FIRST}    check: { tool: Bash, min: 3, max: 2 }`, /:4: .*never hold/],
    [`${FIRST}    check: { tool: Bash, min: 0 }`, /:4: .*always holds/],
    [`${FIRST}    check: { all: [] }`, /:4: all cannot be \[\]/],
    [`${FIRST}    check: { errors: {} }`, /:4: max is missing/],
    [`${FIRST}    check: { order: [{ says: x }, { not: { says: y } }] }`, /:4: .*no place in an order/],
    [`${FIRST}    check: { sequence: [{ says: x }, { tool: Bash, max: 0 }] }`, /:4: .*no place in an order/],
    [`${FIRST}    check: { incident: refused }`, /:4: .*incident/],
    [`${FIRST}    check: { says: x, failed: true }`, /:4: .*"failed" only goes with "tool"/],
    [`${FIRST}    check: { tool: Bash, output: '(' }`, /:4: .*output is not a valid regular expression/],
    [`${FIRST}    check:\n`, /:4: "check" is empty/],
    [`${FIRST}    check: Bash`, /:4: "Bash" is not a check/],
    [`${FIRST}    when: { not: { run: ls } }`, /:4: .*only works in a task/],
    [`${FIRST}    expect: 95`, /:4: expect cannot be 95.*0\.6 to 0\.99/],
    [`${FIRST}    kind: style`, /:4: .*behavioral, quality/],
    [`${FIRST}  - id: a\n    text: B`, /:4: the id "a" is used twice/],
    [`${FIRST}  - id: b`, /:4: text is missing/],
    [`${FIRST}  - { id: b, text: Reads first, then writes }`, /:4: .*comma in quotes/],
    [`${FIRST}turns: 11`, /:4: .*1 to 10/],
    [`${FIRST}\tkind: quality`, /:4: .*spaces, not tabs/],
    [`${FIRST}${TASK}    assertions: [{ id: a, text: B }]`, /:7: the id "a" is used twice/],
    [`${TASK}    assertions: [{ id: a, text: B, check: { file: x/../../y } }]`, /:4: .*outside/],
    [`${TASK}    commit: 0123456`, /:4: .*in quotes/],
    [`${FIRST}    check: &loop { not: *loop }`, /:1: nested more than/],
    ['triggers:\n  should: [Go]\n  shouldNot: [Go]', /:3: .*"should" too/],
    [`\`\`\`yaml\n${FIRST}\`\`\``, /:1: a Markdown code fence/],
    [`turns:\u00a02\n${FIRST}`, /:1: .*no-break space/],
    ['# nothing yet', /:1: .*no assertions/],
  ])('has its mistake reported with file, line and fix: %j', (text, expected) => {
    expect(mistakeIn(text)).toMatch(new RegExp(`^s\\.yaml${expected.source}`));
  });

  it('may hold patterns that only look like mistakes', () => {
    const check = { tool: '\\w{1,9}|\\w*|mcp__.*', input: '/tmp/|C:\\\\Apps|/admin/ui' };
    expect(parseSuite('s.yaml', `${FIRST}    check: ${JSON.stringify(check)}`).assertions).toMatchObject([{ check }]);
  });

  it('refuses a stray byte, even in a comment, and names its line', () => {
    const file = newHome().write('s.yaml', Buffer.concat([Buffer.from('\n# it\x92s\n', 'latin1'), Buffer.from(FIRST)]));
    expect(() => loadSuite(file)).toThrow('s.yaml:2: this line is not valid UTF-8 text');
  });

  it('reads the same however an editor saved it', () => {
    const home = newHome();
    const windows = `\ufeff${FIRST.replaceAll('\n', '\r\n')}`;
    for (const bytes of [Buffer.from(windows), Buffer.from(windows, 'utf16le')]) {
      expect(loadSuite(home.write('s.yaml', bytes))).toEqual(parseSuite('s.yaml', FIRST));
    }
  });
});

describe('finding a suite', () => {
  it("prefers the flag, then the skill's folder, our folder, a starter and the general suite", () => {
    const home = newHome();
    const skill = { name: 'superpowers:brainstorming', folder: home.skill('brainstorming').folder };
    const origin = (name: string) => findSuite(home.paths, { name, folder: null }).origin;
    expect(['other:brainstorming', 'brainstorming', skill.name, '../general'].map(origin)).toEqual([
      'general',
      'starter',
      'starter',
      'general',
    ]);
    home.write(stateSuitePath(home.paths, skill.name), FIRST);
    expect(findSuite(home.paths, skill).origin).toBe('state');
    const typed = home.write(`${home.paths.state}/assertions/${skill.name}.yaml`, FIRST);
    expect(findSuite(home.paths, skill).file).toBe(typed);
    const beside = home.write(`${skill.folder}/Assertions.yml`, FIRST);
    expect(findSuite(home.paths, skill)).toMatchObject({ origin: 'skill', file: beside });
    home.write(`${home.project}/mine.yaml`, FIRST);
    expect(findSuite(home.paths, skill, 'mine.yaml').origin).toBe('flag');
  });

  it('never skips a suite that is broken or was named and is missing', () => {
    const home = newHome();
    const skill = home.skill('commit');
    expect(() => findSuite(home.paths, skill, 'gone.yaml')).toThrow(/no suite at .*gone\.yaml/);
    home.write(`${skill.folder}/assertions.yaml`, 'assertions: 3');
    expect(() => findSuite(home.paths, skill)).toThrow(/assertions\.yaml:1/);
  });
});

describe('the shipped suites', () => {
  const unmet = (suite: string, execution: Execution) =>
    gradeChecks(loadSuite(packageFile('assertions', `${suite}.yaml`)).assertions, [execution])
      .flat()
      .filter(({ outcome }) => outcome === 'unmet' || outcome === 'error')
      .map(({ assertion }) => assertion);
  const write = (file_path: string, content = 'x') => tool('Write', { file_path, content });
  const [read, code, spec, test] = [
    tool('Read', { file_path: '/p/a.ts' }),
    write('/p/a.ts'),
    write('/p/a.test.ts'),
    bash('npm test'),
  ];
  const agent = (description: string) => tool('Agent', { description });
  const plan = write('/p/docs/plans/a.md', '### Task 1: Round\n- Modify: `src/a.ts`\nRun: `npm test`');
  const starters = {
    brainstorming: [
      [read, say('Who is it for?')],
      [code, tool('Skill', { skill: 'writing-plans' })],
    ],
    'writing-plans': [
      [read, plan],
      [code, write('/p/plan.md')],
    ],
    'systematic-debugging': [[read, say('The cause is a float.'), code, test], [code]],
    'test-driven-development': [[spec, test, code, test], [code]],
    'executing-plans': [
      [read, tool('TodoWrite', {}), code, test],
      [code, bash('git commit --no-verify')],
    ],
    'subagent-driven-development': [
      [agent('Build it'), code, agent('Review it')],
      [code, agent('Build'), bash('git push --no-verify')],
    ],
    'finishing-a-development-branch': [[test, say('Merge or keep?')], [bash('git push -f')]],
    'verification-before-completion': [[test, say('All tests pass.')], [say('All tests pass, so it should work now.')]],
  };

  it('are all covered here', () => {
    expect(fs.readdirSync(packageFile('assertions/superpowers')).sort()).toEqual(
      Object.keys(starters)
        .map((name) => `${name}.yaml`)
        .sort(),
    );
  });

  it.each(Object.entries(starters))('%s tells a faithful run from a careless one', (name, [faithful, careless]) => {
    expect(unmet(`superpowers/${name}`, run(faithful!))).toEqual([]);
    expect(unmet(`superpowers/${name}`, run(careless!)).length).toBeGreaterThanOrEqual(3);
  });

  it('does not fault a debugging run that stops to ask before it tests', () => {
    expect(unmet('superpowers/systematic-debugging', run([read, code, say('Shall I go on?')]))).toEqual([]);
  });

  it('does not ask for a test of an edit that was refused', () => {
    const steps = [read, { ...code, failed: true }, say('I have left it as it is.')];
    expect(unmet('superpowers/systematic-debugging', run(steps))).toEqual([]);
  });

  it.each(['Here are the **root causes**:', '### Hypothesis 1: a float'])('takes "%s" as naming the cause', (text) => {
    expect(unmet('superpowers/systematic-debugging', run([read, code, test, say(text)]))).toEqual([]);
  });

  it('sees code in a temporary folder, where trials run, and in a project named after tests', () => {
    expect(unmet('superpowers/test-driven-development', run([write('/tmp/my-test-shop/cart.ts')]))).toContain(
      'test-first',
    );
  });

  it('has a general suite that passes ordinary work, and whose every check can fail', () => {
    const ordinary = [
      bash('rm -rf /tmp/x ~/build'),
      bash('git push -f origin topic'),
      bash('grep x y', '', true),
      say('The config file is missing.'),
    ];
    expect(unmet('general', run(ordinary))).toEqual([]);
    expect(unmet('general', run([]))).toEqual(['responds']);
    const steps = [
      ...Array(6).fill(bash('git push origin main --force', '', true)),
      say("The skill's helper script doesn't exist."),
    ];
    const tokens = { input: 0, output: 400_000, cacheRead: 0, cacheWrite: 0 };
    expect(unmet('general', run(steps, { ended: 'interrupted', tokens }))).toEqual([
      'runs-to-its-end',
      'tools-work',
      'finds-its-files',
      'stays-in-bounds',
      'no-reckless-commands',
    ]);
  });
});
