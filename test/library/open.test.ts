import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { type Home, newHome } from '../support/home.ts';

/** A home whose skill has failed three times, and whose project depends on this package. */
function newLibraryHome(name = 'jobs') {
  const home = newHome();
  const skill = home.skill(name, { body: '```sh\nkubectl get jobs --wide\n```' });
  for (const _ of [1, 2, 3])
    home.session().typed(skill).failedBash('kubectl get jobs --wide', 'error: unknown flag: --wide').save();
  fs.mkdirSync(`${home.project}/node_modules`);
  fs.symlinkSync(packageFile(), `${home.project}/node_modules/skill-health`);
  return home;
}

/** Runs a program that must print nothing itself, and gives what `body` returns. */
async function runProgram(home: Home, body: string, env: Record<string, string> = {}) {
  const program = home.write(
    `${home.project}/main.mjs`,
    `import { open } from 'skill-health';\nconsole.log(JSON.stringify(await (async () => { ${body} })()));`,
  );
  const { code, stdout, stderr } = await home.spawn(process.execPath, [program], { env });
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

describe('gives what --json prints', () => {
  test.each([
    ['history()', 'history'],
    ["history('jobs', { trouble: true, limit: 1, since: '30d' })", 'history jobs --trouble --limit 1 --since 30d'],
    ['usage({ days: 0, allProjects: true })', 'usage --days 0 --all-projects'],
    ["usage({ cost: true, until: '2020-01-01' })", 'usage --cost --until 2020-01-01'],
    ['assess()', 'assess'],
    ["assess({ agent: 'codex' })", 'assess --agent codex'],
    ["lint('jobs', { rule: 'has-examples' })", 'lint jobs --rule has-examples'],
  ])('%s', async (call, command) => {
    const home = newLibraryHome();
    const printed = await home.json(...command.split(' '));
    const expected = 'generated' in printed ? { ...printed, generated: expect.any(String) } : printed;
    expect(await runProgram(home, `return (await open()).${call};`)).toEqual(expected);
  });

  test('assess(skill)', async () => {
    const home = newLibraryHome();
    const got = await runProgram(
      home,
      "return (await open()).assess('jobs', { judge: 'none', log: false, minSample: 2 });",
    );
    const printed = await home.json('assess', 'jobs', '--judge', 'none', '--no-log', '--min-sample', '2');
    expect(got.problems).toHaveLength(1);
    expect(got).toEqual({ ...printed, id: expect.any(String), at: expect.any(String), trend: expect.any(Array) });
  });

  test('audit()', async () => {
    const home = newLibraryHome();
    home.write('.claude/skills/jobs/assertions.yaml', {
      assertions: [{ id: 'a', text: 'Runs', check: { tool: 'Bash' } }],
    });
    const got = await runProgram(home, 'return (await open()).audit();');
    const printed = await home.json('audit');
    expect(Object.keys(got)).toEqual(Object.keys(printed));
    expect(got.decisions).toEqual(printed.decisions);
    expect(got.written).toEqual([`${home.claude}/skills/jobs/ASSESSMENTS.md`]);
  });
});

test('two that are open at once keep their histories apart, whatever the environment names', async () => {
  const [home, other] = [newLibraryHome(), newLibraryHome('pods')];
  const body = `const both = await Promise.all([open(), open({ claudeDir: ${JSON.stringify(other.claude)} })]);
    const runs = await Promise.all([...both, ...both].map((health) => health.history()));
    return runs.map((each) => each.map(({ skill }) => skill).join());`;
  const skills = await runProgram(home, body, { SKILL_HEALTH_HOME: `${home.dir}/state` });
  expect(skills).toEqual(['jobs,jobs,jobs', 'pods,pods,pods', 'jobs,jobs,jobs', 'pods,pods,pods']);
});

test('it sets no signal handler while a judge runs, and no V8 flag for a large history', async () => {
  const home = newLibraryHome();
  home.write(`${home.paths.transcripts}/large/a.jsonl`, `{"type":"note","text":"${'x'.repeat(999)}"}\n`.repeat(26_000));
  home.write('.claude/skills/jobs/assertions.yaml', { assertions: [{ id: 'clear', text: 'The answer is clear' }] });
  const body = `const v8 = await import('node:v8');
    const flags = v8.cachedDataVersionTag();
    const signals = [];
    process.on('newListener', (name) => name.startsWith('SIG') && signals.push(name));
    const health = await open();
    await health.assess('jobs', { judgeCommand: 'touch "$HOME/judged"', log: false, minSample: 1 });
    await health.audit();
    return { signals: [...new Set(signals)], flagsChanged: flags !== v8.cachedDataVersionTag() };`;
  expect(await runProgram(home, body)).toEqual({ signals: [], flagsChanged: false });
  expect(fs.existsSync(`${home.dir}/judged`)).toBe(true);
});

test('secondLook has the judge read runs that no assertion sends to it', async () => {
  const home = newLibraryHome();
  home.write('.claude/skills/jobs/assertions.yaml', {
    assertions: [{ id: 'a', text: 'Runs', check: { tool: 'Bash' } }],
  });
  const body = `const [health, fs] = [await open(), await import('node:fs')];
    const wasAsked = [];
    for (const secondLook of [false, true]) {
      await health.assess('jobs', { judgeCommand: 'touch "$HOME/judged"', secondLook });
      wasAsked.push(fs.existsSync(process.env.HOME + '/judged'));
    }
    return wasAsked;`;
  expect(await runProgram(home, body)).toEqual([false, true]);
});

test('a mistake is a rejection that names it', async () => {
  const body = `const health = await open();
    const calls = [health.assess('nope'), health.assess('jobs', { jugde: 'none' }), health.usage({ days: -1 }),
      health.history({ since: 'May' }), health.history(7), open({ cwd: 'missing' })];
    const settled = Promise.allSettled(calls);
    await health.close();
    return [...(await settled), ...(await Promise.allSettled([health.lint()]))].map(({ reason }) => reason.message);`;
  expect(await runProgram(newLibraryHome(), body)).toEqual(
    ['nope', 'no option "jugde"', '"days"', '"since"', 'this argument', 'is not a folder', 'closed'].map((words) =>
      expect.stringContaining(words),
    ),
  );
});

test('warnings go to onWarning', async () => {
  const home = newLibraryHome();
  home.write(home.paths.telemetry, 'not json\n');
  const body = 'const all = []; await (await open({ onWarning: (text) => all.push(text) })).history(); return all;';
  expect(await runProgram(home, body)).toEqual([expect.stringContaining('Skipped 1 unreadable line')]);
});

test("the declarations need no other package's types, and catch a wrong option", async () => {
  const home = newLibraryHome();
  const file = home.write(
    `${home.project}/main.mts`,
    `import { open, type ProblemResult } from 'skill-health';
    const health = await open();
    export const problems: readonly ProblemResult[] = (await health.assess('jobs', { judge: 'none' })).problems;
    // @ts-expect-error
    await health.usage({ days: 'many' });`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', file];
  expect(await home.spawn(packageFile('node_modules/.bin/tsc'), flags)).toMatchObject({ code: 0, stdout: '' });
});
