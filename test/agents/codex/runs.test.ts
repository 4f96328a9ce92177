import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { findDecline } from '../../../src/core/domain/decline.ts';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { matchTool } from '../../../src/engine/grade/match-steps.ts';
import { findStoredIncidents } from '../../../src/engine/incidents/stored-incidents.ts';
import { RESUMABLE_BYTES } from '../../../src/engine/ingest/read-transcript.ts';
import { eraseProject } from '../../../src/engine/store/erase-project.ts';
import { measureHookSilence } from '../../../src/engine/store/hook-lines.ts';
import { describeDecline } from '../../../src/features/assess/view/decline.ts';
import { listRuns } from '../../../src/features/history/list-runs.ts';
import { toInvocationJson } from '../../../src/features/history/view/json.ts';
import { stepsOf } from '../../engine/ingest/support.ts';
import { daysAgo } from '../../support/home.ts';
import { newCodexHistory, Rollout, shellOutput } from './support.ts';

/** The run of the typed skill `ship`. */
async function runOf(write: (rollout: Rollout) => Rollout) {
  const history = await newCodexHistory();
  write(history.rollout.prompt('$ship').typed(history.ship)).save();
  return { ...history, run: (await history.executions())[0]! };
}

describe('a call', () => {
  test.each([
    [shellOutput('oops', 'exited with code 2'), { output: 'oops', failed: true, exitCode: 2 }],
    ['Exit code: 124\nWall time: 9 seconds\nOutput:\ncommand timed out', { failure: 'timeout' }],
    [shellOutput('Process exited with code 1'), { failed: false }],
    ['exec command rejected by user', { blocked: { by: 'user' } }],
    ['exec_command failed for `x`: Sandbox(Denied { })', { blocked: { by: 'permission' } }],
  ])('with the result %j is stored as %j', async (result, outcome) => {
    const { run } = await runOf((rollout) => rollout.call('exec_command', { cmd: 'x' }, result).reply());
    expect(run.steps[0]).toMatchObject(outcome);
  });

  test('that the model polls is one step, with all its output and its exit code', async () => {
    const { run } = await runOf((rollout) =>
      rollout
        .call('exec_command', { cmd: 'make' }, shellOutput('one\n', 'running with session ID 7'))
        .call('write_stdin', { session_id: 7, chars: '' }, shellOutput('two', 'exited with code 1')),
    );
    expect(run.steps).toMatchObject([{ input: { command: 'make' }, output: 'one\ntwo', exitCode: 1 }]);
  });

  test('in a script fails when the result that it printed has an exit code', async () => {
    const output = [{ text: 'Script completed\nOutput:\n' }, { text: '{"exit_code":2,"output":"no rule"}' }];
    const { run } = await runOf((rollout) =>
      rollout.call('exec', 'text(await tools.exec_command({cmd:"make"}))', output),
    );
    expect(run.steps).toMatchObject([{ input: { command: 'make' }, output: 'no rule', failed: true }]);
  });

  test('has its secrets removed', async () => {
    const secret = `ghp_${'a1B2c3D4e'.repeat(4)}`;
    const { run } = await runOf((rollout) => rollout.shell(`echo ${secret}`, secret).reply(secret));
    expect(run.steps).toHaveLength(2);
    expect(JSON.stringify(run)).not.toContain(secret);
  });
});

test.each([
  [{ tool: 'Bash', field: 'command', input: '^git commit' }, true],
  [{ tool: 'Edit', field: 'file_path', input: 'shop/b\\.ts$' }, true],
  [{ tool: 'Write', input: 'hello' }, true],
  [{ tool: 'Write', input: 'b\\.ts' }, false],
  [{ tool: 'apply_patch', min: 3 }, true],
])('the check %j holds: %s', async (check, holds) => {
  const patch = '*** Update File: a.ts\n-a\n+b\n*** Update File: b.ts\n-c\n+d\n*** Add File: c.ts\n+hello';
  const { run } = await runOf((rollout) => rollout.patch(patch).shell('git commit -m x').reply());
  expect(matchTool(check, run).holds).toBe(holds);
});

test.each([
  ['turn_aborted', { reason: 'interrupted' }, 'interrupted'],
  ['task_complete', { error: { message: 'Overloaded' } }, 'error'],
  ['task_complete', {}, 'unfinished'],
  ['token_count', { info: null }, 'unfinished'],
])('a turn whose last record is %s %j ends as %s', async (type, fields, ended) => {
  const { run } = await runOf((rollout) => rollout.shell('ls').event(type, fields));
  expect(run.ended).toBe(ended);
});

test('words that the user sends in mid-turn are a step of the run', async () => {
  const { run } = await runOf((rollout) => rollout.shell('ls').event('user_message', { message: 'Not there' }).reply());
  expect(run.steps[1]).toEqual({ kind: 'user', text: 'Not there', midRun: true });
});

test("a sub-agent's steps are part of the run that started it", async () => {
  const { home, rollout, ship, executions } = await newCodexHistory();
  const spawn = { parent_thread_id: rollout.id, agent_role: 'explorer' };
  const child = new Rollout(home, daysAgo(1), { source: { subagent: { thread_spawn: spawn } } });
  child.prompt('Look').shell('ls').reply('Seen.').save();
  await executions();
  rollout
    .prompt('$ship')
    .typed(ship)
    .call('spawn_agent', { message: 'Look' }, JSON.stringify({ agent_id: child.id }))
    .reply()
    .save();
  expect(stepsOf((await executions())[0])).toEqual(['spawn_agent', 'explorer: ls', 'explorer: Seen.', 'Done.']);
});

test("a missing program is traced to the skill's line", async () => {
  const { run, workspace } = await runOf((rollout) =>
    rollout.shell('shipit --now', 'zsh:1: command not found: shipit', 127).reply(),
  );
  expect(findStoredIncidents(workspace.store, run)).toMatchObject([
    { trouble: true, source: { line: 'Run `shipit --now`.' } },
  ]);
});

test('a repeated token count is added once, and cached tokens are not input', async () => {
  const { run } = await runOf((rollout) => rollout.shell('ls').countTokens().countTokens(true).reply());
  expect(run.tokens).toEqual({ input: 120, cacheRead: 80, cacheWrite: 0, output: 20 });
});

test.each([
  ['tokens', (rollout: Rollout) => rollout.reply()],
  ['no tokens', (rollout: Rollout) => rollout.shell('ls')],
])('the cost of a run with %s on record is unknown', async (_, write) => {
  const { workspace, invocations } = await runOf(write);
  expect(toInvocationJson(listRuns(workspace, await invocations(), {}).runs[0]!, {}).costUsd).toBeNull();
});

describe("a run's revision", () => {
  test('is the installed one when a command printed it among other output', async () => {
    const { home, workspace, rollout, tidy, invocations } = await newCodexHistory();
    rollout
      .prompt('Go')
      .shell(`pwd; cat '${tidy.file}'`, `/shop\n${home.read(tidy.file)}`)
      .save();
    const installed = (await listSkills(workspace, [])).skills.find(({ name }) => name === 'tidy')!;
    expect((await invocations())[0]!.revision).toBe(installed.revision);
  });

  test('is unknown when only the start of an unseen text was printed', async () => {
    const { rollout, tidy, invocations } = await newCodexHistory();
    rollout.prompt('Go').shell(`sed -n '1,4p' '${tidy.file}'`, '---\nname: tidy\n---\nAn older start\n').save();
    expect(await invocations()).toMatchObject([{ revision: null }]);
  });
});

test("Claude Code's hooks are not blamed for missing it", async () => {
  const { workspace } = await runOf((rollout) => rollout.reply());
  expect(measureHookSilence(workspace.store).missed).toBe(0);
});

test('a forgotten project is named nowhere, even once its large rollout has grown', async () => {
  const { home, workspace, rollout, uses } = await runOf((each) =>
    each.shell('ls', 'x '.repeat(RESUMABLE_BYTES)).reply(),
  );
  eraseProject(workspace.store, home.project, Date.now());
  rollout.prompt('More').shell('ls').reply().save();
  expect(await uses()).toEqual([]);
  const tables = workspace.store.statement<string>(`select name from sqlite_master where type = 'table'`).pluck().all();
  const rows = tables.map((table) => workspace.store.statement(`select * from ${table}`).all());
  expect(JSON.stringify(rows)).not.toContain(`/${path.basename(home.project)}`);
});

test('a decline that starts with a change of agent names that change', () => {
  const observations = Array.from({ length: 30 }, (_, at) => {
    const [agent, clientVersion] = at < 20 ? ['claude', '2.1.0'] : ['codex', '0.130.0'];
    return {
      held: at < 20,
      run: {
        id: `${at}`,
        session: `${at}`,
        at: at * DAY,
        agent,
        clientVersion,
        revision: 'a',
        model: null,
        project: null,
      },
    };
  });
  expect(describeDecline(findDecline('tests', 0.9, observations)!, { showPaths: true })).toContain(
    'What changed then: the agent (Claude Code to Codex).',
  );
});
