import fs from 'node:fs';
import { expect, test } from 'vitest';
import { daysAgo, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, OUTAGE } from '../../support/real-claude.ts';
import { hasTmux, openTerminal } from '../../support/terminal.ts';
import { BROKEN, breaks, FIXED, fenced, newProblemLibrary } from '../diagnose/problem-library.ts';
import { ASKS, newRequestLibrary, UPGRADE } from '../missed/request-library.ts';
import { edit } from './support.ts';

async function brokenSkill() {
  const library = await newProblemLibrary();
  library.ran(2, breaks);
  return library;
}

test.skipIf(!hasClaude)('one call proposes a diff, which is applied for nothing and undone', async () => {
  const { home, file, problems } = await brokenSkill();
  const original = home.read(file);
  const fixes = [{ problems: [(await problems())[0]?.id], reason: 'No such flag.', edits: [edit(BROKEN, FIXED)] }];
  const model = await connectClaude(home);
  model.reply = () => ({ tool: 'StructuredOutput', input: { fixes } });

  const { stdout, stderr } = await home.ok('fix', 'jobs');
  expect(stderr).toMatch(/1 call to Claude \(sonnet\), paid by the API key[\s\S]*Estimate \$0\.0\d/);
  expect(stdout).toMatch(/1 untested change[\s\S]*In 2 of 2 runs[\s\S]*No such flag\.[\s\S]*\n\+kubectl get jobs\n/);
  expect(home.read(file)).toBe(original);

  model.reply = () => OUTAGE;
  expect(await home.json('fix', 'jobs', '--apply')).toMatchObject({ applied: true, costUsd: 0 });
  expect(home.read(file)).toBe(original.replace(BROKEN, FIXED));
  await home.ok('fix', 'jobs', '--undo');
  expect(home.read(file)).toBe(original);
});

test('a dry run, a low budget and a dear model with no --yes each call nothing', async () => {
  const { home } = await brokenSkill();
  const flags = ['fix', 'jobs', '--judge-command', `touch '${home.root}/called'`];
  expect(await home.json(...flags, '--dry-run')).toMatchObject({ dryRun: true, estimate: { calls: 1 } });
  expect(await home.run(...flags, '--budget', '0.001', '--apply')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('over the budget'),
  });
  home.write(home.paths.config, { judge: { model: 'unpriced' } });
  fs.chmodSync(
    home.write(
      `${home.bin}/claude`,
      `#!/bin/sh
case " $* " in
  *" --version "*) echo '99.0.0 (Claude Code)' ;;
  *" auth status "*) echo '{"loggedIn": true, "authMethod": "api_key"}' ;;
  *) touch '${home.root}/called' ;;
esac`,
    ),
    0o755,
  );
  home.skill('jobs', { body: `${fenced(BROKEN)}\n${'Mind the queue.\n'.repeat(1500)}` });
  expect(await home.run('fix', 'jobs')).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --yes') });
  expect(fs.existsSync(`${home.root}/called`)).toBe(false);
});

test('assess and audit offer it as the next step', async () => {
  const library = await brokenSkill();
  expect(await library.screen()).toContain('Next: skill-health fix jobs');
  const { findings } = await library.home.json('audit');
  expect(findings.find(({ kind }: any) => kind === 'problem').action).toBe('skill-health fix jobs');
});

test('a skill that is not installed gets a diff against its last text', async () => {
  const home = newHome();
  const skill = home.skill('jobs', { body: 'Start the job-watcher agent.' });
  const error = "Agent type 'job-watcher' not found. Available agents: ops:job-watcher";
  home
    .session({ at: daysAgo(1) })
    .typed(skill)
    .tool('Agent', { subagent_type: 'job-watcher' }, error, { failed: true })
    .reply('No.')
    .save();
  fs.rmSync(skill.folder, { recursive: true });
  expect(await home.run('fix', 'jobs', '--apply')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('+Start the ops:job-watcher agent.'),
    stderr: expect.stringContaining('not installed'),
  });
});

test('the phrases that it adds, with no model, close the finding that a skill was missed', async () => {
  const library = newRequestLibrary();
  library.ask(ASKS, UPGRADE);
  expect(await library.missed()).toHaveLength(1);
  expect(await library.home.json('fix', 'migrate', '--apply')).toMatchObject({
    applied: true,
    changes: [{ method: 'phrases' }],
  });
  expect(await library.missed()).toEqual([]);
});

test.skipIf(!hasTmux)('at a terminal, --apply asks before it writes a reply that nobody has read', async () => {
  const { home, file, problems } = await brokenSkill();
  const fixes = [{ problems: [(await problems())[0]?.id], reason: 'No such flag.', edits: [edit(BROKEN, FIXED)] }];
  home.write(home.paths.config, {
    judge: { command: `cat '${home.write(`${home.root}/reply.json`, JSON.stringify({ fixes }))}'` },
  });
  const terminal = openTerminal(home);
  await terminal.answer('ready>', 'skill-health fix jobs --apply');
  await terminal.answer('Apply it?', 'n');
  await terminal.asked('ready>');
  expect([terminal.screen(), home.read(file)]).toEqual([
    expect.stringContaining('Nothing is changed yet'),
    expect.stringContaining(BROKEN),
  ]);
});

test('with no model, it shows the line to edit, and offers no flag that would give nothing', async () => {
  const { home } = await brokenSkill();
  const { stdout, stderr } = await home.run('fix', 'jobs', '--judge-command', 'exit 1');
  expect(stdout).toMatch(/SKILL\.md:\d+:\s+kubectl\s+get\s+jobs/);
  expect(stderr).toContain('edit the skill by hand');
});
