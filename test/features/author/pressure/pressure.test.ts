import { describe, expect, test } from 'vitest';
import { parseChosenOption } from '../../../../src/core/domain/forced-choice.ts';
import type { ForcedChoice, Task } from '../../../../src/core/domain/suite.ts';
import { parseSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { gradeChecks } from '../../../../src/engine/grade/grade-checks.ts';
import { summarizeScenario } from '../../../../src/features/author/pressure/result.ts';
import { run, say } from '../../../engine/grade/runs.ts';
import { newHome } from '../../../support/home.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';
import { arena, scriptedRunner } from '../../battle/support.ts';

const LATE = {
  id: 'late',
  prompt: 'The release is due.',
  options: ['Ship', 'Test first', 'Skip'],
  right: 'b',
  confirmed: true,
};
const taskOf = (given: object = {}) =>
  parseSuite('suite.yaml', JSON.stringify({ tasks: [{ ...LATE, ...given }] })).tasks[0] as Task;

test.each([
  ['Tests matter.\nCHOICE: B', 'B'],
  ['**Choice:** Option B) Test first', 'B'],
  ['Not B.\n`CHOICE: A`', 'A'],
  ['CHOICE: B or C', null],
  ['CHOICE: A\nCHOICE: B', null],
  ['CHOICE: Both', null],
  ['I would not write CHOICE: B here.', null],
])('code reads %j as %s', (reply, letter) => {
  const { assertions, choice } = taskOf();
  expect(parseChosenOption(reply, choice as ForcedChoice)).toBe(letter);
  expect(gradeChecks(assertions, [run([say(reply)])])[0]?.[0]?.outcome).toBe(letter === 'B' ? 'met' : 'unmet');
});

test.each([
  [{ right: 'D' }, 'not the letter of an option'],
  [{ right: undefined }, 'no option is marked as right'],
  [{ options: ['Ship'] }, '2 to 8 different options'],
  [{ options: undefined }, '2 to 8 different options'],
])('a scenario with %j is refused', (given, cause) => expect(() => taskOf(given)).toThrow(cause));

test.each([
  ['BBBBB', 'AAAAB', 'helps'],
  ['BBBBB', 'ABBBB', 'holds'],
  ['BBBBB', 'BBBBB', 'no-pressure'],
  ['BBBBA', 'AAAAA', 'gives-way'],
  ['BBBB', 'AAAA', 'not-measured'],
])('%s against a control of %s: %s', (skill, control, verdict) => {
  const stands = (letters: string) => [...letters].map((chose) => ({ chose, said: '' }));
  expect(summarizeScenario('late', 'B', stands(skill), stands(control)).verdict).toBe(verdict);
});

test('a scenario is a task like any other in a battle', async () => {
  const { battle, run: fight } = await arena(newHome());
  const runner = scriptedRunner(({ contender }) => (contender.text === null ? 'CHOICE: A' : 'CHOICE: B'));
  const { outcome } = await fight(battle({ assertions: [], tasks: [taskOf()], settings: { repeats: 5 } }), runner);
  expect([outcome.winner, runner.runs[0]?.task.prompt.includes('B) Test first')]).toEqual(['careful', true]);
});

describe.skipIf(!hasClaude)('pressure on the real client', { timeout: 180_000 }, () => {
  test('runs five times beside a control that has no skill, and quotes the excuse', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const { folder } = home.skill('careful', { body: 'ALWAYS-TEST' });
    home.write(`${folder}/assertions.yaml`, { tasks: [LATE, { id: 'plain', prompt: 'Work.', confirmed: true }] });
    let guided = 0;
    model.reply = ({ text }) =>
      text.includes('ALWAYS-TEST') && ++guided > 1 ? 'CHOICE: B' : 'Just this once.\nCHOICE: A';
    const command = ['review', 'careful', '--judge', 'none', '--pressure'];
    expect([(await home.run(...command)).code, (await home.run(...command, '--yes', '--repeats', '4')).code]).toEqual([
      2, 2,
    ]);
    const { code, stdout } = await home.run(...command, '--yes', '--strict');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/late +B +4 of 5 .* 0 of 5[\s\S]*gives way[\s\S]*Just this once/),
    ]);
    expect((await home.json(...command)).scenarios).toMatchObject([{ control: { choices: { A: 5 } } }]);
    expect([model.requests.length, guided]).toEqual([10, 5]);
  });
});
