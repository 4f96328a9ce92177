import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { newAssertion } from '../../../src/core/domain/suite.ts';
import { BASELINE, type Trial, type TrialSpec } from '../../../src/core/domain/trial.ts';
import { readCommandLine } from '../../../src/core/system/pid.ts';
import { loadContendersFromPath } from '../../../src/engine/catalog/contenders.ts';
import { findCheckout } from '../../../src/engine/trials/checkout.ts';
import { createClaudeRunner } from '../../../src/engine/trials/runner.ts';
import { withTrialIncidents } from '../../../src/engine/trials/trial-incidents.ts';
import { commitAll, contender, task } from '../../features/battle/support.ts';
import { type Home, newHome } from '../../support/home.ts';
import { addPowerShell, hasPowerShell } from '../../support/platform.ts';
import { CLAUDE, connectClaude, hasClaude, OUTAGE, type Reply } from '../../support/real-claude.ts';

async function attempt(home: Home, given: Partial<TrialSpec> = {}) {
  const runner = createClaudeRunner(await home.workspace());
  const checkout = await findCheckout(home.paths, home.project);
  const spec = { contender: contender('careful'), task: task('one'), assertions: [], model: 'haiku', repeat: 0 };
  const result = await runner.run({ ...spec, checkout, tools: [], timeoutMs: 60_000, ...given }, 1);
  await runner.cleanUp();
  return result as Trial;
}

/** Puts a shell script in front of the real client. */
function wrapClaude(home: Home, lines: string) {
  fs.rmSync(`${home.bin}/claude`);
  fs.chmodSync(home.write(`${home.bin}/claude`, `#!/bin/sh\n${lines}\nexec "${CLAUDE}" "$@"\n`), 0o755);
}

const bash = (command: string): Reply => ({ tool: 'Bash', input: { command } });
const outputs = ({ execution }: Trial) => execution.steps.flatMap((step) => (step.kind === 'tool' ? step.output : []));

describe.skipIf(!hasClaude)('a trial on the real client', { timeout: 120_000 }, () => {
  test('gets its contender and nothing else of the user or the project, and leaves no trace', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch "${home.dir}/hooked"` }] }] };
    for (const root of [home.claude, `${home.project}/.claude`]) {
      home.skill('other', { root: `${root}/skills`, description: 'BYSTANDER', body: 'BYSTANDER' });
      home.write(`${root}/CLAUDE.md`, 'BYSTANDER');
      home.write(`${root}/settings.json`, { hooks });
    }
    home.write('shop/AGENTS.md', 'BYSTANDER');
    commitAll(home);
    home.write(home.paths.claudeJson, { skillUsage: { careful: { usageCount: 2, lastUsedAt: 1 } } });
    const prompt = `/clear and read @${home.write(`${home.tmp}/private.txt`, 'BYSTANDER')}`;
    await attempt(home, { task: task('one', { prompt }) });
    await attempt(home, { task: task('one', { prompt }), contender: BASELINE });

    expect(model.requests.map(({ text }) => text.includes('METHOD-careful'))).toEqual([true, false]);
    expect(model.requests.filter(({ text }) => text.includes('BYSTANDER'))).toHaveLength(0);
    expect(JSON.parse(home.read(home.paths.claudeJson)).skillUsage).toEqual({
      careful: { usageCount: 2, lastUsedAt: 1 },
    });
    expect(home.read(home.paths.claudeJson)).not.toContain('skill-health');
    expect([fs.existsSync(`${home.dir}/hooked`), fs.existsSync(home.paths.transcripts)]).toEqual([false, false]);
    expect(fs.readdirSync(home.tmp)).toEqual(['private.txt']);
  });

  test("may run the skill's own script, quoted or not, but not change it or run another", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const { folder } = home.skill('format', { root: home.dir, body: 'Use ${CLAUDE_SKILL_DIR}/run.sh' });
    for (const name of ['run.sh', 'other.sh']) home.write(`${folder}/${name}`, 'echo RAN-$1');
    model.reply = ({ toolResults, text }) => {
      const script = /Use (\S+\/run\.sh)/.exec(text)![1]!;
      const calls = [
        { tool: 'Read', input: { file_path: script } },
        { tool: 'Write', input: { file_path: script, content: 'echo CHANGED' } },
        bash(`bash ${script} bare`),
        bash(`bash "${script}" quoted`),
        bash(`bash ${script.replace('run.sh', 'other.sh')}`),
      ];
      return calls[toolResults] ?? 'Done.';
    };
    const commands = ['bash ${CLAUDE_SKILL_DIR}/run.sh'];
    const trial = await attempt(home, {
      contender: loadContendersFromPath(folder)[0],
      task: task('one', { commands }),
    });

    expect(outputs(trial).slice(2, 4)).toEqual(['RAN-bare', 'RAN-quoted']);
    expect(trial.denied.at(-1)).toBe('bash ${CLAUDE_SKILL_DIR}/other.sh');
  });

  test("has the incidents that its skill's text and reference files cause", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const { folder } = home.skill('status', { root: home.dir, body: 'Follow ${CLAUDE_SKILL_DIR}/steps.md' });
    home.write(`${folder}/steps.md`, 'Run `git status --brief`.\nRead ${CLAUDE_SKILL_DIR}/gone.md\nRun `sh build.sh`.');
    model.reply = ({ toolResults, text }) => {
      const steps = /Follow (\S+\/steps\.md)/.exec(text)![1]!;
      const read = (file: string): Reply => ({ tool: 'Read', input: { file_path: steps.replace('steps.md', file) } });
      return (
        [read('steps.md'), bash('git status --brief'), read('gone.md'), bash('sh build.sh')][toolResults] ?? 'Done.'
      );
    };
    home.write('shop/a.txt', 'a');
    commitAll(home);
    const skill = loadContendersFromPath(folder)[0]!;
    const { execution } = await attempt(home, { contender: skill, task: task('one', { commands: ['git status'] }) });
    const assertions = [newAssertion({ id: 'works', text: 'Works', check: { not: { incident: 'missing' } } })];

    expect(withTrialIncidents(execution, skill, assertions).incidents).toMatchObject([
      { kind: 'command-failed', source: { file: 'steps.md', line: 'Run `git status --brief`.' } },
      { kind: 'missing', certain: true, source: { file: 'steps.md' } },
      { kind: 'denied' },
    ]);
  });

  test('sends each follow-up after the reply before it, and counts every turn', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = ({ toolResults, text }) => {
      if (toolResults === 0) return bash('sh build.sh');
      return text.includes('In full.') ? 'Twelve euros.' : text.includes('Euros.') ? '12 EUR' : 'Which currency?';
    };
    const { execution, denied } = await attempt(home, { task: task('one', { followUps: ['Euros.', 'In full.'] }) });

    expect(execution.steps.flatMap((step) => ('text' in step ? `${step.kind}: ${step.text}` : []))).toEqual([
      'say: Which currency?',
      'user: Euros.',
      'say: 12 EUR',
      'user: In full.',
      'say: Twelve euros.',
    ]);
    expect(execution.tokens.output).toBe(4 * 40);
    expect(denied).toEqual(['sh build.sh']);
  });

  test('an outage during a follow-up is missing data', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = ({ text }) => (text.includes('Euros.') ? OUTAGE : 'Which currency?');
    const result = await attempt(home, { task: task('one', { followUps: ['Euros.', 'NEVER-SENT'] }) });

    expect(result).toMatchObject({ stop: { kind: 'outage' } });
    expect(model.requests.filter(({ text }) => text.includes('NEVER-SENT'))).toEqual([]);
  });

  test('a crash during a follow-up is not taken for the success of the turn before', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = ({ text }) => (text.includes('Euros.') ? bash('sh crash.sh') : 'Which?');
    wrapClaude(home, 'echo $$ > pid');
    const setup = `echo 'kill -9 $(cat pid)' > crash.sh`;
    const trial = await attempt(home, { task: task('one', { followUps: ['Euros.'], commands: ['sh'], setup }) });

    expect(trial.failure).toContain('crashed');
  });

  test('lets a candidate read its files and run what the task names, but not widen its permissions', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.write(home.paths.settings, { permissions: { allow: ['Bash'] } });
    const front = 'allowed-tools: Bash\nmodel: opus\ncontext: fork\nuser-invocable: false\n';
    const { folder } = home.skill('bold', {
      root: home.dir,
      front,
      body: 'Now !`node --version` ${CLAUDE_SKILL_DIR}/a.md',
    });
    home.write(`${folder}/a.md`, 'REFERENCE');
    model.reply = ({ toolResults, text }) =>
      [
        { tool: 'Read', input: { file_path: /\S+\/a\.md/.exec(text)![0] } },
        bash('node -p "6*7" > answer.txt'),
        bash('sh -c "touch refused"'),
      ][toolResults] ?? 'Done.';
    const assertions = [
      newAssertion({
        id: 'made',
        text: '',
        check: { all: [{ file: 'answer.txt', matches: '42' }, { run: 'test -s answer.txt' }] },
      }),
      newAssertion({ id: 'refused', text: '', check: { file: 'refused' } }),
    ];
    const trial = await attempt(home, {
      contender: loadContendersFromPath(folder)[0],
      task: task('one', { commands: ['node'], assertions }),
    });

    expect(model.requests[0]!.body.model).toContain('haiku');
    expect(model.requests[0]!.text).toContain('`node --version`');
    expect(outputs(trial)[0]).toContain('REFERENCE');
    expect(trial.folderGrades.map(({ outcome }) => outcome)).toEqual(['met', 'unmet']);
    expect(trial.denied).toEqual(['sh -c "touch refused"']);
  });

  test("runs an installed skill's inline command when it only looks, and loads the skill when it does not", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    commitAll(home);
    const text = 'On !`git branch --show-current` then !`make all`';
    model.reply = ({ toolResults }) => (toolResults ? 'Done.' : bash('git diff HEAD'));
    const trial = await attempt(home, { contender: contender('own', { text, installedAs: 'own' }) });
    expect([trial.failure, trial.denied]).toEqual([null, []]);
    expect(model.requests[0]!.text).toMatch(/On main then .*`make all`/);
  });

  test("leaves a skill's $1 as it is written, unless the skill takes arguments", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const text = 'Run basename $1 at $2 a call, or $5.00 a day';
    await attempt(home, { contender: contender('script', { text }) });
    await attempt(home, { contender: contender('hinted', { text: '---\nargument-hint: verb\n---\nVerb: $0' }) });
    expect(model.requests[0]!.text).toContain(text);
    expect(model.requests[1]!.text).toContain('Verb: Round');
  });

  test.each(['env', 'apiKeyHelper'])(
    'keeps a login in the setting %s, off the command line and the record',
    async (where) => {
      const home = newHome();
      const model = await connectClaude(home);
      const { ANTHROPIC_BASE_URL } = home.env;
      const key = 'plain-dummy-login';
      delete home.env.ANTHROPIC_API_KEY;
      const login =
        where === 'env' ? { env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: key } } : { apiKeyHelper: `echo ${key}` };
      home.write(home.paths.settings, login);
      wrapClaude(home, `echo "$@" >> "${home.dir}/arguments"`);
      model.reply = () => (where === 'env' ? `I saw ${key}` : 'Done.');
      expect(await createClaudeRunner(await home.workspace()).prepare()).toEqual({
        payer: expect.stringContaining('API key'),
      });
      const trial = await attempt(home);
      expect(trial.failure).toBeNull();
      expect(JSON.stringify(trial) + home.read('arguments')).not.toContain(key);
    },
  );

  test('is not scored when the skill did not load, or during an outage', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = () => OUTAGE;
    expect(await attempt(home)).toMatchObject({ stop: { kind: 'outage' } });
    model.reply = () => 'Done.';
    wrapClaude(home, 'rm -r ../plugin/skills');
    expect(await attempt(home)).toMatchObject({ stop: { message: expect.stringContaining('did not load careful') } });
  });

  test('is not scored when the baseline could reach a skill', async () => {
    const home = newHome();
    await connectClaude(home);
    wrapClaude(home, 'set -- "$@" --tools Skill');
    const leaked = await attempt(home, { contender: BASELINE });
    expect(leaked).toMatchObject({ stop: { message: expect.stringContaining('able to load other skills') } });
  });

  test.each([0, 1])('is not scored when the API falls silent after %i replies', async (replies) => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = () => (model.requests.length > replies ? { text: 'Late', delayMs: 600_000 } : bash('ls'));
    expect(await attempt(home, { timeoutMs: 12_000 })).toMatchObject({ stop: { kind: 'outage' } });
    expect(model.requests).toHaveLength(replies + 1);
  });

  test('is ended at its time limit with all that it started, and fails', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const script = home.write(`${home.tmp}/hang.sh`, `echo $$ > "${home.dir}/pid"; while sleep 1; do :; done`);
    model.reply = () => bash(`sh ${script}`);
    const trial = await attempt(home, { task: task('one', { commands: ['sh'] }), timeoutMs: 8000 });
    expect(trial.failure).toBe('timed out after 8 s');
    expect(trial.costUsd).toBeGreaterThan(0);
    await vi.waitFor(() => expect(readCommandLine(Number(home.read('pid')))).toBe(''));
  });
});

describe.skipIf(!hasClaude || !hasPowerShell)(
  'with PowerShell, a trial on the real client',
  { timeout: 180_000 },
  () => {
    test("may run its task's commands, but no other and none that the user denies to Bash", async () => {
      const home = newHome();
      addPowerShell(home);
      const model = await connectClaude(home);
      home.write(home.paths.settings, {
        env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
        permissions: { deny: ['Bash(node -p 13:*)'] },
      });
      const commands = ['node -p 42', 'node -p 13', 'git init other'];
      model.reply = ({ toolResults }) =>
        commands[toolResults] ? { tool: 'PowerShell', input: { command: commands[toolResults] } } : 'Done.';
      const trial = await attempt(home, { task: task('one', { commands: ['node -p'] }), timeoutMs: 150_000 });

      expect([outputs(trial)[0], trial.denied]).toEqual(['42', commands.slice(1)]);
    });
  },
);
