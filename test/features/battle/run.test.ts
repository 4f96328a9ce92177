import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Battle } from '../../../src/core/domain/battle.ts';
import { BASELINE, type TrialSpec } from '../../../src/core/domain/trial.ts';
import { EQUAL_WEIGHTS } from '../../../src/core/domain/trial-score.ts';
import { query } from '../../../src/engine/store/query-builder.ts';
import { createWorktree } from '../../../src/engine/trials/checkout.ts';
import { requireBattle } from '../../../src/features/battle/battles.ts';
import { prepareManualBattle } from '../../../src/features/battle/manual-battle.ts';
import { planBattle } from '../../../src/features/battle/plan.ts';
import { type Home, newHome } from '../../support/home.ts';
import { arena, commitAll, contender, ROUNDS, scriptedRunner, task } from './support.ts';

const carefulRounds = (spec: TrialSpec) => (spec.contender.name === 'careful' ? 'ROUNDED to cents.' : 'Looks fine.');
const scores = ({ outcome }: Battle) => Object.fromEntries(outcome.standings.map(({ name, score }) => [name, score]));

/** Finds the ids that match `unmet` unmet and the rest met. It fails while the file `down` exists. */
function judgeCommand(home: Home, unmet: string) {
  const script = home.write(
    'judge.cjs',
    `const fs = require('fs');
    const request = JSON.parse(fs.readFileSync(0, 'utf8'));
    if (fs.existsSync(__dirname + '/down')) process.exit(1);
    fs.appendFileSync(__dirname + '/asked', JSON.stringify(request) + '\\n');
    const grades = request.schema.properties.grades.items.properties.id.enum.map((id) =>
      ({ id, critique: 'About ' + id, quote: null, outcome: /${unmet}/.test(id) ? 'unmet' : 'met' }));
    console.log(JSON.stringify({ grades }));`,
  );
  return { kind: 'command' as const, command: `node "${script}"` };
}

test('the report has every section, lies beside its ground truth, and never replaces an earlier one', async () => {
  const home = newHome();
  commitAll(home);
  const { battle, run } = await arena(home);
  const first = await run(battle(), scriptedRunner(carefulRounds));
  const second = await run(battle({ settings: { repeats: 4 } }), scriptedRunner(carefulRounds));
  const report = home.read(first.report!);
  expect(report.match(/^## .*/gm)).toEqual(
    ['Summary', 'Winner: careful', 'Detailed Results', 'Execution Stats', 'Recommendation'].map(
      (title) => `## ${title}`,
    ),
  );
  expect(path.dirname(first.report!)).toBe(path.join(home.project, '.skill-picker'));
  expect(second.report).toBe(first.report!.replace('.md', '-2.md'));
  expect(home.read(first.report!.replace('report-', 'ground-truth-'))).toContain('Round the totals, two.');
});

test('a battle that a decline queued reports in the state folder', async () => {
  const home = newHome();
  commitAll(home);
  const { battle, run } = await arena(home);
  const origin = { kind: 'decline' as const, skill: 'careful', revision: null };
  const { report } = await run(battle({ origin }), scriptedRunner(carefulRounds));
  expect(path.dirname(report!)).toBe(path.join(home.paths.state, 'battles'));
});

test('what a contender says stays text in the report', async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const contenders = [contender('a|<b>'), BASELINE];
  const { report } = await run(
    battle({ contenders }),
    scriptedRunner(() => '```\n<img src=x>\n\u001b[2J'),
  );
  const outsideBlocks = home.read(report!).replace(/^````text\n[\s\S]*?\n````$/gm, '');
  expect(outsideBlocks).not.toMatch(/<b>|<img|Winner:/);
  expect(outsideBlocks).toContain('| a\\|&lt;b&gt; |');
});

test('the cap stops a battle with no winner, and resuming pays only for what is left', async () => {
  const { battle, run, workspace } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  const stopped = await run(battle({ settings: { repeats: 3 } }), runner, 1.5);
  expect([stopped.status, stopped.stop?.kind, stopped.outcome.winner]).toEqual(['stopped', 'over-budget', null]);
  expect(stopped.costUsd).toBeGreaterThan(1);
  expect(stopped.costUsd).toBeLessThanOrEqual(1.5);
  const done = await run(requireBattle(workspace.store, stopped.id), runner);
  expect([done.status, done.outcome.winner, runner.runs.length, done.costUsd]).toEqual(['done', 'careful', 18, 1.8]);
});

test("an outage is missing data, and a contender's own failure scores zero whatever it said", async () => {
  const { battle, run } = await arena(newHome());
  const outage = await run(
    battle(),
    scriptedRunner(() => ({ kind: 'outage', message: 'Down.' })),
  );
  expect([outage.status, scores(outage)]).toEqual(['stopped', { careful: null, baseline: null }]);
  const done = await run(
    outage,
    scriptedRunner(({ contender }) => (contender.text ? { failure: 'timed out' } : 'ROUNDED')),
  );
  expect(done.outcome.winner).toBe('baseline');
  expect(done.outcome.standings[1]).toMatchObject({ name: 'careful', score: 0, trials: 6, failed: 6 });
});

test('a later battle reuses trials, unless the text changed or it is fresh', async () => {
  const { battle, run } = await arena(newHome());
  const paidFor = async (given: Parameters<typeof battle>[0]) => {
    const runner = scriptedRunner(carefulRounds);
    await run(battle({ settings: { repeats: 3 }, ...given }), runner);
    return runner.runs.length;
  };
  expect(await paidFor({})).toBe(18);
  expect(await paidFor({ assertions: [{ ...ROUNDS, check: { says: 'cents' } }] })).toBe(0);
  expect(await paidFor({ settings: { repeats: 4 } })).toBe(6);
  expect(await paidFor({ contenders: [contender('careful', { text: 'Edited' }), BASELINE] })).toBe(9);
  expect(await paidFor({ fresh: true })).toBe(18);
});

test("no trial can read a contender's folder, and an uncommitted rival makes none run again", async () => {
  const home = newHome();
  const [own, library] = ['skills', 'packages'].map((root) =>
    home.skill('careful', { root: `${home.project}/${root}` }),
  );
  for (const file of ['references/method.md', 'assertions.yaml']) home.write(`${own!.folder}/${file}`, '{}');
  home.write(`${library!.folder}/package.json`, '{}');
  commitAll(home);
  const { battle, run } = await arena(home);
  const runner = scriptedRunner(carefulRounds);
  const contenders = [
    contender('careful', { file: own!.file }),
    contender('library', { file: library!.file }),
    BASELINE,
  ];
  await run(battle({ contenders }), runner);
  const folder = await createWorktree(home.paths, home.tmp, runner.runs.at(-1)!.checkout);
  expect(fs.readdirSync(folder, { recursive: true }).sort()).toEqual([
    '.git',
    'packages',
    'packages/careful',
    'packages/careful/package.json',
  ]);

  const rival = contender('rival', { file: home.write('shop/rival.md', 'Draft') });
  runner.runs.length = 0;
  await run(battle({ contenders: [...contenders, rival] }), runner);
  expect([...new Set(runner.runs.map((spec) => spec.contender.name))]).toEqual(['rival']);
});

test('asking again for a battle that stopped continues it, unless something about it has changed', async () => {
  const home = newHome();
  const { folder } = home.skill('careful', { root: home.dir });
  home.write(`${folder}/assertions.yaml`, {
    assertions: [{ id: 'rounds', text: 'Rounds', check: { says: 'ROUNDED' } }],
    tasks: [{ id: 'round', prompt: 'Round it.', confirmed: true }],
  });
  commitAll(home);
  const { workspace, run } = await arena(home);
  const asked = (given = {}) => prepareManualBattle(workspace, [folder], { settings: {}, baseline: true, ...given });
  const runner = scriptedRunner(() => 'ROUNDED', 1);
  const { id, status } = await run(await asked(), runner, 0.5);
  expect([status, (await asked()).id]).toEqual(['stopped', id]);
  expect((await asked({ fresh: true })).id).not.toBe(id);
  expect((await asked({ settings: { repeats: 5 } })).id).not.toBe(id);
  home.git('commit', '-qm', 'More', '--allow-empty');
  expect((await asked()).id).not.toBe(id);
});

test('a contender that escapes an assertion by doing nothing is named', async () => {
  const { battle, run } = await arena(newHome());
  const assertions = [
    { ...ROUNDS, id: 'cents', when: ROUNDS.check, check: { says: 'cents' } },
    { ...ROUNDS, id: 'calm', check: { not: { says: 'PANIC' } } },
  ];
  const { outcome, report } = await run(battle({ assertions }), scriptedRunner(carefulRounds));
  expect(outcome.caveats).toContainEqual(expect.stringContaining('baseline was scored without "cents"'));
  expect(fs.readFileSync(report!, 'utf8')).not.toMatch(/winner\W+careful/i);
});

test('the judge sees one answer at a time, so neither the order of contenders nor length can tip it', async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const runner = scriptedRunner(({ contender }) => (contender.name === 'long' ? 'WORDY '.repeat(200) : 'TERSE'));
  const asked = async (names: string[]) => {
    const given = { contenders: names.map((name) => contender(name)), tasks: [task('one')], fresh: true };
    return scores(
      await run(battle({ ...given, settings: { repeats: 1 } }), runner, 100, judgeCommand(home, 'clarity')),
    );
  };
  expect([await asked(['long', 'short']), await asked(['short', 'long'])]).toEqual(
    Array(2).fill({ long: 50, short: 50 }),
  );
  const requests = home.read('asked').trim().split('\n');
  expect(requests.map((request) => request.match(/WORDY|TERSE/g)!).map((words) => new Set(words).size)).toEqual([
    1, 1, 1, 1,
  ]);
});

test('five trials run at a time', async () => {
  const { battle, run } = await arena(newHome());
  const inner = scriptedRunner(carefulRounds);
  let [running, most] = [0, 0];
  await run(battle(), {
    ...inner,
    async run(spec, cap) {
      most = Math.max(most, ++running);
      await new Promise(setImmediate);
      running--;
      return inner.run(spec, cap);
    },
  });
  expect(most).toBe(5);
});

test('an unconfirmed task never runs, and nothing runs that could not be scored', async () => {
  const { battle, run } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  const draft = task('draft', { confirmed: false });
  await expect(run(battle({ tasks: [draft] }), runner)).rejects.toThrow('no confirmed task');
  await expect(run(battle({ assertions: [] }), runner)).rejects.toThrow('Nothing could score');
  const { outcome } = await run(battle({ tasks: [draft, task('real')] }), runner);
  expect(new Set(runner.runs.map((spec) => spec.task.id))).toEqual(new Set(['real']));
  expect(outcome.caveats.join()).toContain('until they are confirmed: draft');
});

test('a judge grades facts and soft criteria in one blind call, and weights count', async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const settings = { repeats: 1, weights: { ...EQUAL_WEIGHTS, truth: 2, uncertainty: 0 } };
  const tasks = [task('one', { truth: ['Off by a cent', 'In cart.js'] })];
  const judge = judgeCommand(home, 'fact-2|clarity-[12]');
  const done = await run(battle({ tasks, settings }), scriptedRunner(carefulRounds), 100, judge);
  // Of 7: the check 1, one fact 2, completeness 1 and half of clarity.
  expect(scores(done)).toEqual({ careful: 64, baseline: 50 });
  expect(home.read(done.report!)).toContain('clarity 3/5: About clarity-1 About clarity-2');
  expect(home.read('asked').trim().split('\n')).toHaveLength(2);
  expect(home.read('asked')).not.toMatch(/careful|baseline/);
});

test('a judge that is down stops the battle, and its trials are judged later without running again', async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const [runner, judge] = [scriptedRunner(carefulRounds), judgeCommand(home, 'nothing')];
  const down = home.write('down', '');
  const stopped = await run(battle({ tasks: [task('one')], settings: { repeats: 1 } }), runner, 100, judge);
  expect([stopped.status, stopped.stop?.message]).toEqual(['stopped', expect.stringContaining('The judge stopped')]);
  fs.rmSync(down);
  const done = await run(stopped, runner, 100, judge);
  expect([done.status, scores(done), runner.runs.length]).toEqual(['done', { careful: 100, baseline: 75 }, 2]);
});

test('a judge that talks nonsense stops a battle only when a hard criterion needs it', async () => {
  const { battle, run } = await arena(newHome());
  const judge = { kind: 'command' as const, command: 'echo Looks fine' };
  const checked = await run(battle(), scriptedRunner(carefulRounds), 100, judge);
  expect([checked.outcome.winner, checked.outcome.caveats]).toEqual(['careful', [expect.stringContaining('Left out')]]);
  const tasks = ['one', 'two', 'three'].map((id) => task(id, { truth: ['Off by a cent'] }));
  expect((await run(battle({ tasks }), scriptedRunner(carefulRounds), 100, judge)).status).toBe('stopped');
});

test("each model is compared with its tier's target, and the others are not yet measured", async () => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const runner = scriptedRunner(({ repeat }) => (repeat < 3 ? 'ROUNDED' : 'No.'));
  const { report } = await run(battle({ settings: { models: ['haiku', 'claude-opus-4'], repeats: 4 } }), runner);
  expect(home.read(report!)).toContain('| careful | 75%, meets it | not yet measured | 75%, below it |');
});

test('a battle that is running cannot be started a second time', async () => {
  const { battle, run } = await arena(newHome());
  const [queued, runner] = [battle(), scriptedRunner(carefulRounds)];
  const first = run(queued, runner);
  await expect(run(queued, runner)).rejects.toThrow('is being run by another process');
  await first;
});

test('a battle that an earlier version left running resumes, even when its process id is in use again', async () => {
  const { battle, run, workspace } = await arena(newHome());
  const runner = scriptedRunner(carefulRounds);
  const stopped = await run(battle(), runner, 0.5);
  workspace.store.run(query.updateTable('battles').set({ pid: process.ppid }));
  expect((await run({ ...requireBattle(workspace.store, stopped.id), stop: null }, runner)).status).toBe('done');
});

test('trials that cost far more than their estimate stay within the cap', async () => {
  const { battle, run } = await arena(newHome());
  expect((await run(battle(), scriptedRunner(carefulRounds, 0.4), 0.5)).costUsd).toBe(0.4);
});

test('the plan warns of all that would mislead, and runs nothing', async () => {
  const home = newHome();
  commitAll(home);
  home.write('shop/new.js', '');
  const { battle, means, workspace } = await arena(home);
  const text = `---\nmodel: opus\n---\nSee [it](guide.md). !\`make\`\n${'line\n'.repeat(1000)}`;
  const runner = scriptedRunner(carefulRounds);
  const plan = await planBattle(workspace, battle({ contenders: [contender('big', { text }), BASELINE] }), {
    ...means(),
    runner,
  });
  expect(plan.warnings).toEqual(
    ['guide.md', 'very large', 'without its model', 'make', 'Uncommitted'].map((part) => expect.stringContaining(part)),
  );
  expect([plan.toRun.calls, runner.runs.length]).toEqual([18, 0]);
});
