import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseFrontmatter } from '../../../src/agents/claude/skills/frontmatter.ts';
import { DAY, MINUTE } from '../../../src/core/base/time.ts';
import { promotedText } from '../../../src/core/domain/optimization.ts';
import { locateSkill } from '../../../src/engine/catalog/locate-skill.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { listOptimizations } from '../../../src/engine/store/optimizations.ts';
import { runAudit } from '../../../src/features/audit/audit.ts';
import { forget } from '../../../src/features/history/forget.ts';
import { applyOptimization, undoOptimization } from '../../../src/features/optimize/apply.ts';
import { planOptimization, runOptimization } from '../../../src/features/optimize/run.ts';
import { splitTasks } from '../../../src/features/optimize/search/split.ts';
import { daysAgo } from '../../support/home.ts';
import { scriptedRunner } from '../battle/support.ts';
import { adding, FIX, isFixed, newOptimizerHome, ROUNDS, TASKS } from './support.ts';

const { training, heldOut } = splitTasks(TASKS, 1);

test('a result is a diff, a report and a log line, and leaves the skill and its revision alone', async () => {
  const { home, skill, workspace, optimize, runner } = await newOptimizerHome();
  const [before, { skill: installed }] = [home.read(skill.file), await locateSkill(workspace, 'round')];
  const { id, files } = await optimize({ rounds: [[adding('Run !`ls`'), FIX]] });
  expect(home.read(files!.diff!)).toContain('+Say how you round.');
  expect(home.read(files!.report)).toMatch(/Promoted: \+\d+[\s\S]*not run: it adds or changes an inline command/);
  expect([home.read(skill.file), (await locateSkill(workspace, 'round')).skill?.revision]).toEqual([
    before,
    installed?.revision,
  ]);
  expect(runner.runs.some(({ contender }) => contender.text?.includes('!`ls`'))).toBe(false);

  const paid = runner.runs.length;
  expect([(await optimize()).id, runner.runs.length]).toEqual([id, paid]);
  expect(home.read(`${skill.folder}/optimization-log.md`).match(/^- .*Promoted/gm)).toHaveLength(1);
  await optimize({ settings: { rounds: 2 } });
  expect(runner.runs.length - paid).toBe(2 * 12);
});

test('the reviser learns from training tasks and real failures, and from nothing held out', async () => {
  const { home, skill, optimize, revisionRequests } = await newOptimizerHome();
  home.session().prompt('What do I owe the plumber?').called(skill).reply('Twelve.').prompt('No, round it!').save();
  home.session().prompt(`Please sum ${heldOut[0]} for me today`).called(skill).reply('Nine.').save();
  home.session().prompt('What about the baker?').called(skill).reply('ROUNDED.').save();
  home.session().prompt('And the baker?').called(skill).reply('Two.').prompt(`Sum ${heldOut[1]}.`).save();
  await optimize();
  const told = JSON.stringify(revisionRequests);
  for (const words of [...training, 'plumber', 'No, round it!', ROUNDS.text]) expect(told).toContain(words);
  for (const words of [...heldOut, 'baker']) expect(told).not.toContain(words);
});

test('the cap stops it, and the same command goes on without paying twice', async () => {
  const { optimize, runner, prepare } = await newOptimizerHome();
  const plan = await planOptimization(...(await prepare({ settings: { variants: 1 } })));
  expect([plan.warnings[0], runner.runs.length]).toEqual([expect.stringContaining('10 or more'), 0]);
  const stopped = await optimize({ capUsd: 2 });
  expect(stopped).toMatchObject({ status: 'stopped', stop: { kind: 'over-budget' }, files: null, best: null });
  expect(stopped.costUsd).toBeLessThanOrEqual(2);
  const done = await optimize();
  expect([done.id, done.status, runner.runs.length]).toEqual([stopped.id, 'done', plan.least.calls]);
  expect(done.costUsd).toBeCloseTo(0.1 * plan.least.calls);
});

test('an outage gives no result, a crash scores zero, and two processes do not both pay', async () => {
  const { optimize, prepare } = await newOptimizerHome();
  const down = scriptedRunner((spec) => (isFixed(spec) ? { kind: 'outage', message: 'Down.' } : 'Fine.'));
  expect(await optimize({ runner: down })).toMatchObject({ status: 'stopped', rounds: [] });
  const given = await prepare({ runner: scriptedRunner(() => ({ failure: 'crashed' })) });
  const first = runOptimization(...given);
  await expect(runOptimization(...given)).rejects.toThrow('another process');
  expect((await first).rounds[0]).toMatchObject([{ fate: 'no-gain', scores: { overall: 0 } }]);
});

test("review's critical questions gate a variant, and the judge rates completeness", async () => {
  const { home, optimize } = await newOptimizerHome({ tasks: TASKS.slice(0, 2) });
  const script = home.write(
    'judge.cjs',
    `const { prompt, schema } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
    const grade = (id) => ({ id, critique: 'So.', quote: null, outcome: id === 'recognisable' && prompt.includes('Vague') ? 'unmet' : 'met' });
    console.log(JSON.stringify({ grades: schema.properties.grades.items.properties.id.enum.map(grade) }));`,
  );
  const { rounds, confirmation } = await optimize({
    judge: { kind: 'command', command: `node '${script}'` },
    rounds: [[adding('Say how you round. Vague'), adding('Say how you round.\n\npassword = "Zx81kQ0pLm44Tr9v"'), FIX]],
    settings: { repeats: 1, rounds: 1 },
  });
  expect(rounds[0]!.map(({ causes }) => causes)).toEqual([['recognisable'], ['no-secrets'], []]);
  expect(confirmation?.after).toMatchObject({ accuracy: 100, completeness: 100 });
}, 60_000);

test('a description that fires on everything loses to one that fires when it should', async () => {
  const should = TASKS.map(({ prompt }) => prompt);
  const { optimize, workspace, home, skill } = await newOptimizerHome({
    triggers: { should, shouldNot: should.map((one) => `Why? ${one}`) },
  });
  const result = await optimize({
    part: 'description',
    rounds: [[adding('Use always.', 'broaden'), adding('Use for sums.', 'broaden')]],
    async triggerRun({ setup: { skill }, should }) {
      const fires = skill.description.includes('always') || (should && skill.description.includes('sums'));
      return { outcome: fires ? 'fired' : 'quiet', rivals: [], costUsd: 0 };
    },
  });
  expect([result.rounds[0]!.map(({ fate }) => fate), result.confirmation?.gain]).toEqual([['no-gain', 'accepted'], 50]);
  applyOptimization(workspace, result);
  expect(parseFrontmatter(home.read(skill.file)).fields.description).toMatch(/round\. Use for sums\.$/);
});

test('a judge that gives no answer lets no variant through, and an outage does not count as not triggering', async () => {
  const { optimize } = await newOptimizerHome({ triggers: { should: TASKS.map(({ prompt }) => prompt) } });
  const given = { part: 'description' as const, rounds: [[adding('Use for sums.', 'broaden')]] };
  const down = await optimize({
    ...given,
    triggerRun: async () => ({ outcome: 'error', problem: 'Down.', costUsd: 0 }),
  });
  expect([down.stop?.message, down.baseline]).toEqual(['Down.', null]);
  const unjudged = await optimize({
    ...given,
    judge: { kind: 'command', command: 'cat >/dev/null; echo {}' },
    triggerRun: async ({ setup }) => ({
      outcome: setup.skill.description.includes('sums') ? 'fired' : 'quiet',
      rivals: [],
      costUsd: 0,
    }),
  });
  expect(unjudged).toMatchObject({
    status: 'stopped',
    best: null,
    stop: { message: expect.stringContaining('no answer') },
  });
});

test('refuses to optimize the description of a file that Claude Code cannot read', async () => {
  const { home, skill, optimize } = await newOptimizerHome();
  home.write(skill.file, home.read(skill.file).replace('description: ', 'description:\u00a0'));
  await expect(optimize({ part: 'description' })).rejects.toThrow('no-break space');
});

test('too few tasks are refused with the way to add some', async () => {
  const { optimize } = await newOptimizerHome({ tasks: [TASKS[0], { ...TASKS[1], confirmed: false }] });
  await expect(optimize()).rejects.toThrow('has 1 confirmed task');
  // draft refuses a skill that has a suite.
  await expect(optimize()).rejects.toMatchObject({ hint: expect.not.stringContaining('draft') });
  await expect(optimize({ part: 'description' })).rejects.toThrow('has 0 trigger prompts');
});

describe('applying', () => {
  const LOG = '\n## Assessment Log\n\nCafé: all fail.\n';
  test.each<[string, (text: string) => Buffer]>([
    ['UTF-8', (text) => Buffer.from(text)],
    ['CRLF with a byte order mark', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('keeps %s and a log written meanwhile, and is undone to the byte', async (_name, saved) => {
    const { home, skill, workspace, optimize } = await newOptimizerHome();
    const plain = home.read(skill.file);
    home.write(skill.file, saved(plain));
    const result = await optimize();
    home.write(skill.file, saved(plain + LOG));
    const applied = applyOptimization(workspace, result);
    expect(fs.readFileSync(skill.file)).toEqual(saved(promotedText(result) + LOG));
    undoOptimization(workspace, applied);
    expect(fs.readFileSync(skill.file)).toEqual(saved(plain + LOG));
  });

  test('refuses a file that is not valid text, and leaves its bytes', async () => {
    const { home, skill, workspace, optimize } = await newOptimizerHome();
    const result = await optimize();
    const original = Buffer.from(home.read(skill.file) + LOG, 'latin1');
    home.write(skill.file, original);
    expect(() => applyOptimization(workspace, result)).toThrow('not valid UTF-8 text');
    expect(fs.readFileSync(skill.file)).toEqual(original);
  });

  test('never writes over an edit, in either direction', async () => {
    const { home, skill, workspace, optimize } = await newOptimizerHome();
    const result = await optimize();
    const edited = home.read(skill.file).replace('Add up', 'Sum');
    home.write(skill.file, edited);
    expect(() => applyOptimization(workspace, result)).toThrow('has been edited');
    home.write(skill.file, result.original);
    const applied = applyOptimization(workspace, result);
    home.write(skill.file, edited);
    expect(() => undoOptimization(workspace, applied)).toThrow('has been edited');
    expect(home.read(skill.file)).toBe(edited);
  });

  test("a plugin's skill gets its log in the state folder, and is not changed", async () => {
    const { home, skill, workspace, optimize } = await newOptimizerHome();
    const installPath = `${home.claude}/plugins/cache/shop/kit/1`;
    fs.cpSync(skill.folder, `${installPath}/skills/round`, { recursive: true });
    home.write(`${home.claude}/plugins/installed_plugins.json`, {
      version: 2,
      plugins: { 'kit@shop': [{ scope: 'user', installPath }] },
    });
    home.write(home.paths.settings, { enabledPlugins: { 'kit@shop': true } });
    const result = await optimize({ name: 'kit:round' });
    expect(path.relative(home.paths.state, result.files!.log!)).toMatch(/^logs\/kit-round-\w+\/optimization-log.md$/);
    expect(() => applyOptimization(workspace, result)).toThrow('belongs to a plugin');
  });
});

test.each([false, true])('forgetting a run erases what was learned from it (applied: %s)', async (isApplied) => {
  const { home, skill, workspace, optimize } = await newOptimizerHome();
  home.session().prompt('What do I owe?').called(skill).reply('Twelve.').save();
  const result = await optimize();
  if (isApplied) applyOptimization(workspace, result);
  const { reports } = forget(workspace, { kind: 'execution', id: result.learnedFrom[0]!.execution });
  expect(reports.toSorted()).toEqual([result.files!.diff, result.files!.report]);
  const left = listOptimizations(workspace.store);
  expect(left.map(({ rounds }) => rounds)).toEqual(isApplied ? [[]] : []);
  for (const kept of left) undoOptimization(workspace, kept);
  expect(home.read(skill.file)).toBe(result.original);
});

test.each([
  ['+++', 'gain-unproven'],
  ['++++++++++', 'gain-borne-out'],
  ['+---------', 'gain-not-borne-out'],
])('after the real runs %s, an audit says %s', async (runs, kind) => {
  let at = daysAgo(9);
  const { home, skill, workspace, optimize } = await newOptimizerHome({}, () => at);
  const ran = (outcomes: string, body: string) => {
    for (const outcome of outcomes) {
      at += MINUTE;
      home
        .session({ at })
        .typed({ ...skill, body })
        .reply(outcome === '+' ? 'ROUNDED.' : 'Fine.')
        .save();
    }
    at += DAY;
  };
  ran('+-----', skill.body);
  const result = applyOptimization(workspace, await optimize());
  ran(runs, parseFrontmatter(home.read(skill.file)).body);
  const told = async () => {
    await catchUp(workspace);
    const audited = await runAudit(workspace, {});
    return audited.ran ? audited.audit.findings.filter((finding) => finding.kind.startsWith('gain')) : null;
  };
  expect(await told()).toMatchObject([{ kind, message: expect.stringContaining('17% in 6 runs before') }]);
  undoOptimization(workspace, result);
  expect(await told()).toEqual([]);
});
