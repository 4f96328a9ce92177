import { describe, expect, test } from 'vitest';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { commitAll } from '../battle/support.ts';
import { adding, FIX, newOptimizerHome, TASKS } from './support.ts';

test('with nothing stored, each form of the command says what to do', async () => {
  const { home } = await newOptimizerHome();
  expect(await home.json('optimize', '--list')).toEqual([]);
  for (const [words, ...args] of [
    ['No skill was named'],
    ['No optimization is applied', 'round', '--undo'],
    ['There is no optimization "abc"', '--resume', 'abc'],
    ['The trials cannot run', 'round', '--yes'],
  ]) {
    expect(await home.run('optimize', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words!) });
  }
});

describe.skipIf(!hasClaude)('optimize on the real client', { timeout: 300_000 }, () => {
  const small = ['optimize', 'round', '--judge', 'none', '--repeats', '4', '--rounds', '1', '--variants', '1'];

  test('spends nothing unasked, resumes after the cap, and changes the skill only on --apply', async () => {
    const { home, skill } = await newOptimizerHome({ tasks: TASKS.slice(0, 2) });
    commitAll(home);
    const model = await connectClaude(home);
    model.reply = ({ text }) => {
      if (text.includes('You revise a Claude Code skill'))
        return { tool: 'StructuredOutput', input: { variants: [FIX] } };
      return text.includes('Say how you round.') ? 'ROUNDED.' : 'Is fine.';
    };
    const before = home.read(skill.file);
    const unasked = await home.run(...small);
    expect([unasked.code, model.requests.length]).toEqual([2, 0]);
    expect(unasked.stderr).toMatch(/Paid by +the API key[\s\S]*Estimate +from \$[\s\S]*10 or more[\s\S]*--yes/);

    const { least } = (await home.json(...small, '--dry-run')).plan;
    const oneTrial = (least.usd / least.calls).toFixed(4);
    const capped = await home.run(...small, '--yes', '--budget', oneTrial, '--json');
    const { id, stop } = JSON.parse(capped.stdout);
    expect([capped.code, stop.kind, model.requests.length > 0]).toEqual([2, 'over-budget', true]);
    const { stdout } = await home.ok('optimize', '--resume', id, '--yes');
    expect(stdout).toMatch(/\+Say how you round\.[\s\S]*Promoted: \+95 points/);
    // The planned trials and one revision: none was paid for twice.
    expect([model.requests.length, home.read(skill.file)]).toEqual([least.calls + 1, before]);

    await home.ok('optimize', 'round', '--apply');
    expect(home.read(skill.file)).toContain('Say how you round.');
    expect((await home.json('optimize', 'round', '--apply')).id).toBe(id);
    await home.ok('optimize', 'round', '--undo');
    expect([model.requests.length, home.read(skill.file)]).toEqual([least.calls + 1, before]);
  });

  test('tries an edit to a reference file beside a secret, and shows it as unproven when it gains nothing', async () => {
    const { home, skill } = await newOptimizerHome({ tasks: TASKS.slice(0, 2) });
    const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    home.write(`${skill.folder}/login.md`, `Log in with ${secret} first.\n`);
    commitAll(home);
    const model = await connectClaude(home);
    const edits = [{ label: 'Later', file: 'login.md', find: '[REDACTED] first', replace: '[REDACTED] last' }];
    const isReviser = ({ text }: { text: string }) => text.includes('You revise a Claude Code skill');
    model.reply = (request) =>
      isReviser(request)
        ? { tool: 'StructuredOutput', input: { variants: [{ dimension: 'references', edits }] } }
        : 'Is fine.';
    const { stdout } = await home.ok(...small, '--repeats', '1', '--yes');
    expect(stdout).toMatch(/Best unproven edit[\s\S]*b\/login\.md[\s\S]*\+Log in with \S+ last\./);
    expect(model.requests.find(isReviser)?.text).toMatch(/suite[^}]*Reports the rounding/);
    expect(model.requests.find(isReviser)?.text).not.toContain(secret);
  });

  test('finds a description that makes the skill trigger', async () => {
    const { home, skill } = await newOptimizerHome({ triggers: { should: ['Sum wages.', 'Sum tips.'] } });
    const model = await connectClaude(home);
    const variants = [adding('Use for any sum of money.', 'broaden')];
    model.reply = ({ text, toolResults }) => {
      if (text.includes('You revise a Claude Code skill')) return { tool: 'StructuredOutput', input: { variants } };
      const name = /- ([\w:-]+): Does round[^\\]*any sum of money/.exec(text)?.[1];
      return name && toolResults === 0 ? { tool: 'Skill', input: { skill: name } } : 'Done.';
    };
    const result = await home.json(...small, '--description', '--yes', '--apply');
    expect([result.promoted, result.confirmation.gain]).toEqual([true, 100]);
    expect(home.read(skill.file)).toMatch(/^description: .*any sum of money/m);
  });
});
