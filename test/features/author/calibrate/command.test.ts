import { describe, expect, test } from 'vitest';
import { listUserGrades } from '../../../../src/engine/store/user-grades.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';
import { hasTmux, openTerminal } from '../../../support/terminal.ts';
import { newLibrary, ROUNDS } from '../../assess/support.ts';

const WHY = { id: 'why', text: 'Explains the rounding' };

/** With two judge commands: `fair` reads the run, and `harsh` fails everything. Both log their calls. */
async function library(runs: string) {
  const { home, ran, workspace } = await newLibrary([ROUNDS, WHY]);
  ran(runs);
  const log = home.write('calls', '');
  const judge = (name: string, passing: string) => {
    const reply = `{"costUsd":0.1,"grades":[{"id":"why","critique":"SAYS-${name}","quote":null,"outcome":"%s"}]}`;
    const script = `echo >> '${log}'; grep -q ${passing} && o=met || o=unmet; printf '${reply}' $o`;
    return `sh ${home.write(`${home.root}/${name}`, script)}`;
  };
  const fair = ['--judge-command', judge('fair', 'ROUNDED'), '--repeats', '2'];
  return { home, workspace, fair, harsh: judge('harsh', 'NOTHING'), calls: () => home.read(log).length };
}

test("repeats are calls of their own, stop at the cap, resume, and never touch an assessment's grades", {
  timeout: 90_000,
}, async () => {
  const { home, fair, calls } = await library('+-+');
  await home.ok('assess', 'round', ...fair.slice(0, 2), '--no-log');
  const cut = await home.run('calibrate', 'round', ...fair, '--budget', '0.25', '--json');
  expect([cut.code, JSON.parse(cut.stdout).stop.kind, calls()]).toEqual([2, 'over-budget', 3 + 2]);
  const { agreement } = await home.json('calibrate', ...fair);
  expect([agreement.self, calls()]).toMatchObject([{ raw: 1, kappa: 1, pairs: 3, trust: 'unclear' }, 3 + 6]);
  expect(agreement.user).toMatchObject({ raw: null, trust: 'not-measured' });
  await home.ok('calibrate', ...fair, '--fresh');
  await home.ok('calibrate', ...fair);
  expect(calls()).toBe(3 + 12);
});

test("the user's grades are stored, count outside the sample, and are erased with their run", {
  timeout: 90_000,
}, async () => {
  const { home, workspace, fair } = await library('+-+');
  const [newest, , oldest] = (await home.json('history')).map(({ id }: any) => id.slice(0, 8));
  const wrong = await home.run('calibrate', '--grade', `${newest}:why=met`, '--grade', `${oldest}:rounds=met`);
  expect([wrong.code, wrong.stderr.includes('one of: why'), listUserGrades(workspace.store)]).toEqual([2, true, []]);
  await home.ok('calibrate', '--grade', `${oldest}:why=unmet`, '--grade', `${newest}:why=met`, '--judge', 'none');
  expect((await home.json('calibrate', ...fair, '--sample', '1')).agreement.user).toMatchObject({ raw: 0.5, pairs: 2 });
  await home.ok('forget', oldest, '--yes');
  expect(listUserGrades(workspace.store)).toHaveLength(1);
  home.write(`${home.paths.state}/assertions/round.yaml`, { assertions: [{ ...WHY, text: 'Reworded' }] });
  expect((await home.json('calibrate', ...fair)).agreement.user.pairs).toBe(0);
});

test('with nothing to judge it says so, in the same shape', async () => {
  const { home, ran } = await newLibrary();
  ran('+');
  expect((await home.ok('calibrate')).stdout).toMatch(/not yet measured\. Every assertion is a check/);
  expect(await home.json('calibrate')).toMatchObject({
    executions: 0,
    doubts: [],
    agreement: { self: { kappa: null } },
  });
});

test.skipIf(!hasTmux)("marking at a terminal is blind to the judge's grade", { timeout: 180_000 }, async () => {
  const { home, fair, workspace } = await library('+-');
  await home.ok('calibrate', ...fair);
  const { answer, asked, screen } = openTerminal(home);
  await answer('ready>', `skill-health calibrate round --mark ${fair.map((word) => `'${word}'`).join(' ')}`);
  await answer('[q]uit', 'n');
  await answer('[q]uit', 'f');
  await answer('[q]uit', 'q');
  await asked('ready>');
  expect(screen()).toMatch(/Looks fine[\s\S]*Does this hold\? Explains[\s\S]*you +100%/);
  expect(screen()).not.toMatch(/SAYS-fair|unmet/);
  expect(listUserGrades(workspace.store)).toMatchObject([{ outcome: 'unmet' }]);
});

describe.skipIf(!hasClaude)('calibrate on the real client', { timeout: 180_000 }, () => {
  test('a second judge that steadily disagrees flags the assertion', async () => {
    const { home, harsh, calls } = await library('++');
    const model = await connectClaude(home);
    const grades = [{ id: 'why', critique: 'It says so.', quote: 'ROUNDED', outcome: 'met' }];
    model.reply = ({ toolResults }) => (toolResults > 0 ? 'Done.' : { tool: 'StructuredOutput', input: { grades } });
    const { stdout, stderr } = await home.ok(
      'calibrate',
      'round',
      '--repeats',
      '2',
      '--second-judge',
      `${harsh} haiku`,
    );
    expect(stderr).toMatch(/same family \(Claude\)[\s\S]*4 calls to Claude[\s\S]*4 calls to the command/);
    expect(stdout).toMatch(/Reword why of round[\s\S]*2 of 2 runs[\s\S]*It says so[\s\S]*SAYS-harsh/);
    expect([model.requests.filter(({ toolResults }) => toolResults === 0).length, calls()]).toEqual([4, 4]);
  });
});
