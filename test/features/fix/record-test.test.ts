import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { resolveContenders } from '../../../src/engine/catalog/contenders.ts';
import { describeFixTest } from '../../../src/features/diagnose/view/problem-wording.ts';
import { recordFixTest } from '../../../src/features/fix/record-test.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { BROKEN, breaks, FIXED, fenced, works } from '../diagnose/problem-library.ts';
import { ASKS, newRequestLibrary, UPGRADE } from '../missed/request-library.ts';
import { edit, newFixLibrary } from './support.ts';

const PASSED = { passed: 2, failed: 0, of: 2 };

async function fixedLibrary() {
  const library = await newFixLibrary();
  library.ran(2, breaks);
  const load = async () => (await resolveContenders(library.workspace, ['jobs']))[0]!;
  const unfixed = await load();
  library.model.edits = [edit(BROKEN, FIXED)];
  await library.apply();
  return { ...library, unfixed, record: async () => recordFixTest(library.workspace, await load(), PASSED) };
}

test.skipIf(!hasClaude)('after test, every report gives its trials', { timeout: 180_000 }, async () => {
  const { home, file } = await fixedLibrary();
  const task = (id: string, says: string) => ({
    ...{ id, prompt: `List the ${id} jobs.`, confirmed: true },
    assertions: [{ id: `names-${id}`, text: 'Names the job', check: { says } }],
  });
  home.write(`${path.dirname(file)}/assertions.yaml`, { tasks: [task('late', 'NIGHTLY'), task('new', 'HOURLY')] });
  const model = await connectClaude(home);
  model.reply = () => ({ text: 'NIGHTLY is waiting.' });
  const screen = async (...args: string[]) => (await home.ok(...args)).stdout.replace(/\s+/g, ' ');
  expect(await screen('assess', 'jobs')).toContain('is untested');

  const fixTest = { passed: 1, failed: 1, of: 2 };
  expect(await home.json('test', 'jobs', '--yes')).toMatchObject({
    trials: fixTest,
    caveats: expect.arrayContaining([expect.stringContaining('kept with the fix')]),
  });
  for (const args of [['assess', 'jobs'], ['fix', 'jobs'], ['audit']]) {
    const text = await screen(...args);
    expect(text).toContain('1 of 2 trials passed and 1 failed.');
    expect(text).not.toContain('untested');
  }
  expect((await home.json('assess', 'jobs')).problems).toMatchObject([{ status: 'edited', fixTest }]);
  expect((await home.json('fix', 'jobs')).waiting).toMatchObject([{ fixTest }]);
  expect((await home.json('audit')).progress).toMatchObject([{ status: 'edited', fixTest }]);
});

describe('a test that passed', () => {
  test('does not make the problem gone', async () => {
    const library = await fixedLibrary();
    await library.record();
    expect(await library.screen()).toMatch(/1 edited[\s\S]*2 of 2 trials passed\. No real run has tried it yet/);
  });

  test.each([
    ['came back after the fix', BROKEN, breaks],
    ['Not seen in 3 runs since the edit', FIXED, works],
  ])('gives way to real runs: "%s"', async (said, command, work) => {
    const library = await newFixLibrary();
    library.ran(2, breaks);
    library.model.edits = [command === FIXED ? edit(BROKEN, FIXED) : edit('', 'Leave out an unknown flag.')];
    await library.apply();
    const [fixed] = await resolveContenders(library.workspace, ['jobs']);
    expect(await recordFixTest(library.workspace, fixed!, PASSED)).toBe(true);
    library.workspace.store.statement('update fixes set at = 1').run();
    if (command === FIXED) library.edit(fenced(FIXED));
    library.ran(3, work);
    const screen = await library.screen();
    expect([screen.includes(said), screen.includes('trials')]).toEqual([true, false]);
  });

  test('no longer counts once the skill is edited again', async () => {
    const library = await fixedLibrary();
    await library.record();
    library.edit(`${fenced(FIXED)}\nBe brief.`);
    expect(await library.problems()).toMatchObject([{ fixedAt: expect.any(Number), fixTest: null }]);
  });

  test('does not count if it ran the text from before the fix', async () => {
    const { workspace, unfixed } = await fixedLibrary();
    expect(await recordFixTest(workspace, unfixed, PASSED)).toBe(false);
  });

  test('says nothing of a fix to the description', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS, UPGRADE);
    expect(await library.home.json('fix', 'migrate', '--apply')).toMatchObject({ applied: true });
    const workspace = await library.home.workspace();
    const [fixed] = await resolveContenders(workspace, ['migrate']);
    expect(await recordFixTest(workspace, fixed!, PASSED)).toBe(false);
  });
});

test.each([
  [{ passed: 0, failed: 1, of: 1 }, '1 of 1 trial failed.'],
  [{ passed: 0, failed: 0, of: 2 }, '2 of 2 trials could not be graded.'],
  [{ passed: 2, failed: 1, of: 4 }, '2 of 4 trials passed, 1 failed and 1 could not be graded.'],
])('%o reads "%s"', (counts, text) => {
  expect(describeFixTest({ at: 0, ...counts })).toContain(text);
});
