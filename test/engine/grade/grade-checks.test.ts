import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { type Execution, NO_TOKENS } from '../../../src/core/domain/execution.ts';
import { assertionFingerprint, type Check, newAssertion } from '../../../src/core/domain/suite.ts';
import { mapWithTimeLimit } from '../../../src/core/system/time-limit.ts';
import { runFolderChecks } from '../../../src/engine/grade/folder-checks.ts';
import { gradeChecks } from '../../../src/engine/grade/grade-checks.ts';
import { newHome } from '../../support/home.ts';
import { bash, run, say, tool } from './runs.ts';

const asserting = (check: Check | null, when: Check | null = null) => newAssertion({ id: 'a', text: 'A', check, when });
const ran = (input: string) => ({ tool: 'Bash', input });
const sample = run(
  [
    say('First the diff.\nThen the commit.'),
    bash('git diff --staged && git commit -m "Round totals"'),
    bash('npm test', 'Error: 1 failing', true),
    tool('Task', { prompt: 'Review it' }),
    { ...tool('Write', { file_path: '/shop/notes.md', content: 'never git push' }), agent: 'x' },
    say('Committed.'),
  ],
  { tokens: { ...NO_TOKENS, output: 500 } },
);
const grade = (check: Check, execution: Execution = sample) => gradeChecks([asserting(check)], [execution])[0]![0]!;

describe('checks', () => {
  it.each<[string, Check]>([
    ['a tool name may have alternatives, and sub-agents count', { tool: 'Edit|Write' }],
    ['a tool name has any letter case', { tool: 'bash', min: 2, max: 2 }],
    ['Agent is the renamed Task', { tool: 'Agent' }],
    ['max: 0 alone means never', { tool: 'Read', max: 0 }],
    ['input looks at every string value', { tool: 'Write', input: 'git push' }],
    ['^ matches at every line', { says: '^Then the' }],
    ['(?i) ignores case', { says: '(?i)^committed' }],
    ['a pattern may span messages', { says: '(?s)diff.*Committed' }],
    ['Unicode classes work', { says: '^\\p{Lu}ommitted' }],
    ['bounds are inclusive', { all: [{ errors: { max: 1 } }, { tokens: { max: 500 } }, { ended: 'completed' }] }],
  ])('met: %s', (_, check) => expect(grade(check).outcome).toBe('met'));

  it.each<[string, Check]>([
    ['a tool name is matched whole', { tool: 'Bas' }],
    ['too few calls', { tool: 'Bash', min: 3 }],
    ['too many calls', { tool: 'Bash', max: 1 }],
    ['keys are not values', ran('command')],
    ["a tool's output is not its input", ran('failing')],
    ['field narrows the input', { tool: 'Write', field: 'file_path', input: 'git push' }],
    ["the user's words are not the assistant's", { says: 'Commit the fix' }],
    ['patterns are case-sensitive', { says: 'committed' }],
    ['no alternative holds', { any: [{ errors: { max: 0 } }, { tokens: { max: 499 } }] }],
  ])('unmet: %s', (_, check) => expect(grade(check).outcome).toBe('unmet'));

  it('counts a stop in mid-work against "ended: completed", but not an outage', () => {
    const endings = ['unfinished', 'interrupted', 'error'] as const;
    expect(endings.map((ended) => grade({ ended: 'completed' }, run([], { ended })).outcome)).toEqual([
      'unmet',
      'unmet',
      'not-applicable',
    ]);
  });

  it.each<[string, Check, string]>([
    ['work that it never reached', { tool: 'Write' }, 'not-applicable'],
    ['a rule that it had kept so far', { not: { tool: 'Write' } }, 'not-applicable'],
    ['a fault that it had already shown', { not: { tool: 'Bash', input: '--force' } }, 'unmet'],
    ['a check on outages', { not: { ended: 'error' } }, 'unmet'],
  ])('grades a run that an outage cut short: %s', (_, check, outcome) => {
    expect(grade(check, run([bash('git push --force')], { ended: 'error' })).outcome).toBe(outcome);
  });

  it('says why a check with only a max is unmet by no call', () => {
    expect(grade({ tool: 'WebFetch', max: 2 })).toMatchObject({
      outcome: 'unmet',
      reason: expect.stringContaining('min: 0'),
    });
  });

  it('quotes the offending line, or says what is absent', () => {
    expect(grade({ not: ran('npm') })).toMatchObject({ outcome: 'unmet', quote: 'npm test' });
    expect(grade({ tool: 'Agent' }, run([tool('Agent', { model: 'x', description: 'Review' })])).quote).toBe('Review');
    expect(grade({ errors: { max: 0 } }).quote).toBe('Error: 1 failing');
    expect(grade(ran('git push'))).toMatchObject({ quote: null, reason: 'No Bash call matching /git push/.' });
    expect(grade({ says: 'needle' }, run([say(`${'hay '.repeat(500)}needle${' hay'.repeat(500)}`)])).quote).toMatch(
      /^(hay ){1,30}needle.{1,200}$/,
    );
  });

  it('applies "when" to judged assertions too, and leaves the rest of them to the judge', () => {
    const [grades] = gradeChecks([asserting(null, ran('rebase')), asserting(null, ran('commit'))], [sample]);
    expect(grades?.map(({ outcome }) => outcome)).toEqual(['not-applicable']);
  });

  it('stops a runaway pattern, gives up on it, and still grades the other assertions', () => {
    const executions = Array(1000).fill(run([say(`${'a'.repeat(60)}!`)]));
    const grades = gradeChecks([asserting({ not: { says: '^(a+)+$' } }), asserting({ says: 'a!' })], executions);
    expect(new Set(grades.map((row) => row.map(({ outcome }) => outcome).join()))).toEqual(new Set(['error,met']));
    expect(grades[999]?.[0]?.reason).toContain('was stopped');
  });

  it('does not blame an item for time in which the processor was idle', () => {
    const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
    expect(mapWithTimeLimit([1], 400, sleep, () => 'overran')).toEqual(['timed-out']);
  });

  it('fingerprints what is graded, and not how it is labelled or weighed', () => {
    const first = asserting({ tool: 'Bash', input: 'x' });
    const same = { ...asserting({ input: 'x', tool: 'Bash' }), id: 'b', text: 'B', weight: 3 };
    const others = [
      asserting(ran('y')),
      { ...first, when: ran('x') },
      asserting(null),
      { ...asserting(null), text: 'B' },
    ];
    expect(assertionFingerprint(same)).toBe(assertionFingerprint(first));
    expect(new Set([first, ...others].map(assertionFingerprint)).size).toBe(5);
  });
});

describe("checks on a trial's folder", () => {
  it('reads files and runs commands in order, and never leaves the folder', async () => {
    const home = newHome();
    fs.symlinkSync(home.write('diary.txt', 'private'), `${home.project}/link.txt`);
    const cases: [Check, string][] = [
      [{ file: 'out.txt' }, 'unmet'],
      [{ run: 'echo total=3 > out.txt' }, 'met'],
      [{ file: 'out.txt', matches: '^total=\\d$' }, 'met'],
      [{ file: 'out.txt', matches: 'total=4' }, 'unmet'],
      [{ file: '.', matches: 'x' }, 'unmet'],
      [{ run: 'exit 3' }, 'unmet'],
      [{ file: '../diary.txt' }, 'error'],
      [{ not: { file: 'link.txt', matches: 'private' } }, 'error'],
    ];
    const assertions = cases.map(([check]) => asserting(check));
    const [grades] = gradeChecks(
      assertions,
      [sample],
      await runFolderChecks(assertions, { path: home.project, env: home.env }),
    );
    expect(grades?.map(({ outcome }) => outcome)).toEqual(cases.map(([, outcome]) => outcome));
    expect(grades?.[2]?.quote).toBe('total=3');
  });

  it('keeps secrets out of its evidence', async () => {
    const home = newHome();
    const secret = ['ghp', 'Zq8'.repeat(12)].join('_');
    home.write(`${home.project}/.env`, `TOKEN=${secret}`);
    const assertions = [
      asserting({ file: '.env', matches: 'ghp_' }),
      asserting({ file: '.env', matches: '^TOKEN' }),
      asserting({ run: 'cat .env' }),
    ];
    const grades = gradeChecks(
      assertions,
      [sample],
      await runFolderChecks(assertions, { path: home.project, env: home.env }),
    ).flat();
    expect(grades.map(({ outcome }) => outcome)).toEqual(['met', 'met', 'met']);
    expect(JSON.stringify(grades)).not.toContain('Zq8');
  });

  it('is an error without a folder', () => expect(grade({ not: { file: 'x' } }).outcome).toBe('error'));
});
