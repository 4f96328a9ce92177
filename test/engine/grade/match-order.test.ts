import { describe, expect, it } from 'vitest';
import type { Execution } from '../../../src/core/domain/execution.ts';
import { type Check, newAssertion } from '../../../src/core/domain/suite.ts';
import { gradeChecks } from '../../../src/engine/grade/grade-checks.ts';
import { bash, run, say, tool } from './runs.ts';

const ran = (input: string) => ({ tool: 'Bash', input });
const sample = run([
  say('First the diff.\nThen the commit.'),
  bash('git diff --staged && git commit -m "Round totals"'),
  bash('npm test', 'Error: 1 failing', true),
]);
const grade = (check: Check, execution: Execution = sample) =>
  gradeChecks([newAssertion({ id: 'a', text: 'A', check })], [execution])[0]![0]!;

describe('order', () => {
  it.each<[string, Check]>([
    ['order sees inside one command', { order: [ran('git diff'), ran('git commit')] }],
    ['order sees inside one message', { order: [{ says: 'diff' }, { says: 'commit' }] }],
    ['"any" is placed at its earliest match', { order: [{ any: [ran('npm'), { says: 'First' }] }, ran('git')] }],
  ])('met: %s', (_, check) => expect(grade(check).outcome).toBe('met'));

  it.each<[string, Check]>([
    ['the wrong order', { order: [ran('git commit'), ran('git diff')] }],
    ['a call does not come before itself', { order: [{ tool: 'Bash' }, ran('git commit')] }],
    ['an order with a part missing', { order: [ran('git diff'), ran('git push')] }],
    ['"all" is placed at its latest match', { order: [{ all: [ran('npm'), { says: 'First' }] }, ran('git')] }],
  ])('unmet: %s', (_, check) => expect(grade(check).outcome).toBe('unmet'));

  it('says that order compares first matches, when a run tests, edits and tests again', () => {
    const execution = run([bash('npm test'), tool('Edit', { file_path: 'cart.js' }), bash('npm test')]);
    expect(grade({ order: [{ tool: 'Edit' }, ran('npm test')] }, execution)).toMatchObject({
      outcome: 'unmet',
      reason: 'The first match of Bash /npm test/ did not come after the first match of Edit.',
    });
  });
});
