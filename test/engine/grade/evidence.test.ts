import { describe, expect, it } from 'vitest';
import { toolOutputLimit } from '../../../src/agents/claude/transcript/output-limits.ts';
import { truncateMiddle } from '../../../src/core/base/strings.ts';
import { newAssertion } from '../../../src/core/domain/suite.ts';
import { createQuoteFinder } from '../../../src/engine/grade/find-quote.ts';
import { createGradeKeyBuilder } from '../../../src/engine/grade/grade-key.ts';
import { buildJudgeRequest, parseJudgeGrades } from '../../../src/engine/grade/judge.ts';
import { bash, run, say, tool } from './runs.ts';

const why = newAssertion({ id: 'why', text: 'Says why' });
const promptFor = (...given: Parameters<typeof run>) => buildJudgeRequest(run(...given), [why], [])!.prompt;

describe('the record', () => {
  it('starts with the exchange that the request refers to', () => {
    expect(promptFor([], { before: 'Shall I skip the tests?', request: 'Do it' })).toMatch(
      /earlier exchange.*\nShall I skip the tests\?\n#\w+ user\nDo it/,
    );
  });

  it("does not pass off an agent's report as the user's words", () => {
    expect(promptFor([{ kind: 'report', text: 'All clear' }])).toMatch(/#\w+ report from .*\nAll clear/);
  });

  const long = (word: string) => `${word} `.repeat(1000).trim();
  const reads = Array.from({ length: 300 }, (_, n) => tool('Read', { file_path: `/f${n}` }, long('file')));
  it.each([
    ['a report', { kind: 'report', text: long('kept') } as const],
    ["a sub-agent's answer", tool('Agent', { prompt: 'Review' }, long('kept'))],
    ['a diff', bash('git diff', `diff --git a/x b/x\n${long('kept')}`)],
    ['an edit', tool('Edit', { file_path: '/x', new_string: long('kept') })],
  ])('of a long run cuts file reads before %s', (_, step) => {
    const prompt = promptFor([...reads, step, say('Done.')]);
    expect(prompt).toContain(long('kept'));
    expect(prompt).not.toContain(long('file'));
  });

  it('has more of a diff stored than of other output', () => {
    expect(toolOutputLimit('Bash', false, 'diff --git a/x b/x')).toBeGreaterThan(toolOutputLimit('Bash', false, 'ok'));
  });
});

describe('a quote', () => {
  const log = `first words ${'filler '.repeat(50)}last words`;
  const isQuoted = createQuoteFinder(
    run([bash('make', log), bash('gh api', '{"body":"Use \\"cents\\"\\n\\u003cb>"}')]),
  );

  it.each([truncateMiddle(log, 30), 'first words [... 9 characters cut ...]', 'Use "cents"\n<b>', 'Use \\"cents\\"'])(
    'is found as %j',
    (quote) => expect(isQuoted(quote)).toBe(true),
  );

  it.each([
    '[... 9 characters cut ...]',
    'last words [... 9 characters cut ...] first words',
    'first words [... 9 characters cut ...] cents',
    'Use "euros"',
  ])('is not found as %j', (quote) => expect(isQuoted(quote)).toBe(false));

  it.each(['not-applicable', 'cannot-tell'])('that is made up is dropped, and %s stays', (outcome) => {
    const reply = { grades: [{ id: 'why', critique: 'No commit.', quote: 'made up', outcome }] };
    expect(parseJudgeGrades(reply, isQuoted, [why])).toMatchObject([{ outcome, quote: null }]);
  });
});

it('finds a grade under the key that version 0.1.0 stored it with', () => {
  const key = createGradeKeyBuilder('Claude (sonnet)', run([say('Done.')], { before: 'Hello' }), {})('Says why');
  expect(key).toBe('c932362488591bc9');
});
