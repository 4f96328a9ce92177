import { describe, expect, it } from 'vitest';
import { type Check, newAssertion } from '../../../src/core/domain/suite.ts';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { gradeChecks } from '../../../src/engine/grade/grade-checks.ts';
import { withTrialIncidents } from '../../../src/engine/trials/trial-incidents.ts';
import { bash, run, say, tool } from './runs.ts';

const tests = { tool: 'Bash', input: 'npm test' };
const edit = { tool: 'Edit' };
const sample = run([
  bash('npm test', 'start\n1 failing', true),
  tool('Edit', { file_path: 'cart.js' }),
  bash('npm test && git add . && git commit', '4 passing'),
  say('Fixed it. Tested it.'),
  bash('git tag --newest', "error: unknown option '--newest'", true),
]);

function grade(check: Check, text: string = 'Run `git tag --newest`.') {
  const assertions = [newAssertion({ id: 'a', text: 'A', check })];
  return gradeChecks(assertions, [withTrialIncidents(sample, { ...BASELINE, text }, assertions)])[0]![0]!;
}

describe('checks on results, incidents and sequences', () => {
  it.each<[string, Check]>([
    ['output matches', { ...tests, output: '\\d+ passing' }],
    ['only failed calls count', { ...tests, failed: true, max: 1 }],
    ['a later match may complete a sequence', { sequence: [edit, tests] }],
    ['red, edit, green', { sequence: [{ ...tests, failed: true }, edit, { ...tests, failed: false }] }],
    [
      'a sequence lies within one command',
      {
        sequence: [
          { tool: 'Bash', input: 'add' },
          { tool: 'Bash', input: 'commit' },
        ],
      },
    ],
    ['a sequence lies within one reply', { sequence: [{ says: 'it' }, { says: 'it' }] }],
    ['an incident is found from the text', { incident: 'command-failed' }],
    ['an incident has a place in a sequence', { sequence: [edit, { incident: 'command-failed' }] }],
  ])('holds: %s', (_name, check) => expect(grade(check).outcome).toBe('met'));

  it.each<[string, Check]>([
    ['output and failure must be those of one call', { ...tests, output: 'passing', failed: true }],
    ['order keeps to first matches', { order: [edit, tests] }],
    ['one call cannot match twice', { sequence: [edit, edit] }],
    ['a part with min ends at its last call', { sequence: [{ ...tests, min: 2 }, edit] }],
    ['^ is the start of a line, also in a sequence', { sequence: [{ says: 'Fixed' }, { says: '^ixed' }] }],
    ['an incident of another kind', { incident: 'denied' }],
    ['nothing follows the incident', { sequence: [{ incident: 'command-failed' }, edit] }],
  ])('does not hold: %s', (_name, check) => expect(grade(check).outcome).toBe('unmet'));

  it("finds no incident in a command that is not the skill's", () =>
    expect(grade({ incident: 'command-failed' }, 'Tag it.').outcome).toBe('unmet'));
  it('quotes the line of output that matched', () =>
    expect(grade({ ...tests, output: 'failing' }).quote).toBe('1 failing'));
  it('says where a sequence broke off', () =>
    expect(grade({ sequence: [{ says: 'Fixed' }, edit] }).reason).toBe('After saying /Fixed/: No Edit call.'));
});
