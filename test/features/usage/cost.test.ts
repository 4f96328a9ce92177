import { describe, expect, test } from 'vitest';
import { summarizeCost } from '../../../src/core/domain/cost-summary.ts';
import { describeCost } from '../../../src/features/diagnose/view/cost.ts';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';

/** A run of Haiku 4.5 that costs this many dollars and takes a minute. */
function run(id: string, usd: number, parts: { model?: string; lowOutput?: boolean } = {}) {
  const tokens = { input: usd * 1e6, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
  const spending = { ...tokens, model: 'claude-haiku-4-5', fast: false, longPrompt: false, lowOutput: false, ...parts };
  return { id, ownSpending: [spending], workMs: 60_000 };
}
const lineFor = (...runs: ReturnType<typeof run>[]) => describeCost(summarizeCost(runs, {}));

describe('the cost line', () => {
  test('gives the total, the median and the basis', () => {
    expect(lineFor(run('a', 1), run('b', 2))).toBe(
      '$3.00 at list price for 2 runs (3M tokens). The median run takes $1.50 and 60 s of work.',
    );
  });

  test('names a run that is most of the total', () => {
    expect(lineFor(run('a', 1), run('b', 1), run('big', 8))).toContain('Run big alone is 80% of that ($8.00).');
  });

  test('marks too few output tokens', () => {
    expect(lineFor(run('a', 1, { lowOutput: true }))).toMatch(/^At least \$1.00 .* too few output tokens in 1 run\.$/);
  });

  test('leaves an unknown model out of the dollars, and names it', () => {
    expect(lineFor(run('a', 1), run('b', 5, { model: 'other' }))).toMatch(
      /^At least \$1.00 .*No price is known for other \(1 run\)/,
    );
  });

  test('has no dollars when no model is known', () => {
    expect(lineFor(run('a', 5, { model: 'other' }))).not.toContain('$');
  });
});

describe('skill-usage --cost', () => {
  function newHistory() {
    const home = newHome();
    const skill = home.skill('notes');
    for (const day of ['2026-03-01', '2026-03-31', '2026-04-01'])
      home
        .session({ at: Date.parse(`${day}T12:00Z`), model: 'house-model' })
        .typed(skill)
        .reply('Done.')
        .save();
    return home;
  }

  test('includes both ends of a period', async () => {
    const { total } = await newHistory().json('usage', '--cost', '--since', '2026-03-01', '--until', '2026-03-31');
    expect(total).toMatchObject({ runs: 2, totalUsd: null, unpricedModels: ['house-model'] });
  });

  test('agrees with assess over the same period', async () => {
    const { stdout } = await newHistory().ok('assess', 'notes', '--judge', 'none', '--since', '2026-03-31');
    expect(stdout).toMatch(/Cost since 2026-03-31: .* over 2 runs/);
  });

  test('takes a price from the config, and says so', async () => {
    const home = newHistory();
    home.write(home.paths.config, 'prices:\n  house-model: { input: $1000, output: 1000 }\n');
    expect((await home.ok('usage', '--cost')).stdout).toMatch(/notes +3 +\$\d[\s\S]*your configured prices/);
  });

  test.each([
    [['--cost', '--since', '2026-02-30'], 'Give a date such as'],
    [['--cost', '--since', '2026-03-02', '--until', '2026-03-01'], 'the period is empty'],
    [['--since', '7d'], 'need --cost'],
  ])('refuses %j', async (flags, message) => {
    expect(await newHome().run('usage', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test.skipIf(!hasClaude)('gives what the real Claude Code reported for the run', async () => {
    const home = newHome();
    const claude = await connectClaude(home);
    home.skill('notes');
    const cache_creation = { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 3000 };
    const usage = {
      input_tokens: 70,
      output_tokens: 900,
      cache_read_input_tokens: 20_000,
      cache_creation_input_tokens: 4000,
      cache_creation,
    };
    claude.reply = ({ toolResults }) =>
      toolResults === 0 ? { tool: 'Bash', input: { command: 'ls' }, usage } : { text: 'Done.', usage };
    const reported = JSON.parse(await claude.ask('/notes', '--model', 'claude-sonnet-4-6', '--output-format', 'json'));
    expect((await home.json('usage', '--cost')).total.totalUsd).toBeCloseTo(reported.total_cost_usd, 6);
  });
});
