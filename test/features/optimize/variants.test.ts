import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Variant } from '../../../src/core/domain/optimization.ts';
import type { Assertion } from '../../../src/core/domain/suite.ts';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { loadRedactor } from '../../../src/core/redact/redact.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import { saveJudgedGrade } from '../../../src/engine/store/model-replies.ts';
import { applyOptimization, undoOptimization } from '../../../src/features/optimize/apply.ts';
import { excerptAround } from '../../../src/features/optimize/excerpt.ts';
import { realRunLessons } from '../../../src/features/optimize/lessons.ts';
import { applyVariant } from '../../../src/features/optimize/variants.ts';
import { optimizationJson, renderOptimization } from '../../../src/features/optimize/view/result.ts';
import { scriptedRunner } from '../battle/support.ts';
import { adding, newOptimizerHome, ROUNDS } from './support.ts';

const edit = (file: string, find: string, replace: string) => ({ label: 'why', file, find, replace });
const FRONT = '---\nname: round\ndescription: Sums lines.\n---\n\n';
const file = (path: string) => ({ path, base64: btoa('Notes.\n'), executable: false });

async function apply(body: string, variant: Variant, part: 'body' | 'description' = 'body') {
  const original = { ...BASELINE, text: FRONT + body, files: [file('notes.md'), file('run.sh')] };
  return applyVariant(original.text, variant, { part, original, hasFolder: true, redact: await loadRedactor() });
}

describe('an edit next to redacted text', () => {
  const [one, two] = ['aB3dE6gH9', 'zY8xW5vU2'].map((part) => `ghp_${part.repeat(4)}`);
  const body = `Use ${one} to read.\nUse ${two} to write.\n`;
  const steps = (find: string, replace: string) =>
    apply(body, { dimension: 'steps', edits: [edit('', find, replace)] });

  test('applies, and keeps that secret', async () => {
    expect(await steps('[REDACTED] to write', '[REDACTED] only to write')).toHaveProperty(
      'text',
      FRONT + body.replace(' to write', ' only to write'),
    );
  });

  test.each([
    ['adds a mark', 'to read', 'to read [REDACTED]'],
    ['cuts a mark', 'ED] to read', 'to look'],
    ['keeps one of two', '[REDACTED] to read.\nUse [REDACTED]', '[REDACTED]'],
  ])('is refused if it %s', async (_, find, replace) => {
    expect(await steps(find, replace)).toHaveProperty('fault', expect.stringContaining('redacted'));
  });
});

test.each([
  ['steps', edit('notes.md', '', 'More.'), 'may not'],
  ['references', edit('run.sh', '', 'rm x'), 'may not'],
  ['references', edit('../other/notes.md', '', 'More.'), 'may not'],
  ['references', edit('Notes.md', '', 'More.'), 'may not'],
  ['references', edit('assessments.md', '', 'All pass.'), 'may not'],
  ['references', edit('frontmatter:when_to_use', '', 'Always.'), 'may not'],
  ['references', edit('notes.md', 'Notes.', ''), 'refers to a file that is not there'],
])('%s with %j is refused', async (dimension, given, fault) => {
  expect(await apply('See [notes](notes.md).\n', { dimension, edits: [given] })).toHaveProperty(
    'fault',
    expect.stringContaining(fault),
  );
});

test('a frontmatter variant writes when_to_use and nothing else', async () => {
  const edits = [edit('frontmatter:when_to_use', '', 'Use for: totals.')];
  expect(await apply('Add.\n', { dimension: 'frontmatter', edits }, 'description')).toHaveProperty(
    'text',
    '---\nname: round\ndescription: Sums lines.\nwhen_to_use: "Use for: totals."\n---\n\nAdd.\n',
  );
});

test('a variant that moves text between files is tried with them, applied and undone', async () => {
  const { home, skill, workspace, optimize, revisionRequests } = await newOptimizerHome();
  const [old, added] = [
    home.write(`${skill.folder}/old.md`, 'Round down.\n'),
    `${skill.folder}/references/rounding.md`,
  ];
  const before = home.read(skill.file);
  const edits = [
    edit('old.md', 'Round down.', ''),
    edit('references/rounding.md', '', 'Round down.'),
    edit('', '', 'Read references/rounding.md.'),
  ];
  const runner = scriptedRunner(({ contender }) =>
    contender.files.map(({ path }) => path).join() === 'references/rounding.md' ? 'ROUNDED.' : 'Is fine.',
  );
  const result = await optimize({ runner, rounds: [[{ dimension: 'references', edits }]] });
  expect(revisionRequests[0]?.files).toEqual([{ file: 'old.md', text: 'Round down.\n' }]);
  expect(home.read(result.files?.diff ?? '')).toContain('--- /dev/null\n+++ b/references/rounding.md');

  const applied = applyOptimization(workspace, result);
  expect([fs.existsSync(old), home.read(added)]).toEqual([false, 'Round down.\n']);
  undoOptimization(workspace, applied);
  expect([home.read(old), fs.existsSync(added), home.read(skill.file)]).toEqual(['Round down.\n', false, before]);
});

test('with nothing promoted, the best harmless edit is shown as unproven and cannot be applied', async () => {
  const fine = { id: 'fine', text: 'Says that it is fine', check: { says: 'fine' } };
  const { workspace, optimize } = await newOptimizerHome({ assertions: [ROUNDS, fine] });
  const runner = scriptedRunner(({ contender }) => (contender.text?.includes('Ramble.') ? 'Well.' : 'Is fine.'));
  const result = await optimize({ runner, rounds: [[adding('Ramble.'), adding('Take care.')]] });
  expect(optimizationJson(result)).toMatchObject({
    diff: null,
    unproven: { diff: expect.stringContaining('+Take care.') },
  });
  expect(renderOptimization({ width: 100, colour: false, home: '' }, result)).toMatch(
    /Best unproven edit[\s\S]*\+Take care\./,
  );
  expect(() => applyOptimization(workspace, result)).toThrow('promoted nothing');
});

test('the reviser sees the suite, and the text around a quote in the middle of a long trial', async () => {
  const guess = { id: 'sure', text: 'Does not guess', check: { not: { says: 'I guess \\d+' } } };
  const { optimize, revisionRequests } = await newOptimizerHome({ assertions: [ROUNDS, guess] });
  const filler = 'Adding a line.\n'.repeat(600);
  await optimize({ runner: scriptedRunner(() => `${filler}The file is locked.\nI guess 12.\n${filler}`), rounds: [] });
  expect(revisionRequests[0]?.suite).toMatchObject([{ text: ROUNDS.text }, { text: guess.text }]);
  expect(revisionRequests[0]?.lessons[0]?.record).toContain('The file is locked.\nI guess 12.');
});

test("the reviser sees the judge's critique of a real run, and the text around its quote", async () => {
  const { home, skill, workspace } = await newOptimizerHome();
  const session = home.session().prompt('What do I owe?').called(skill);
  for (let step = 0; step < 41; step++)
    session.bash(`cat ${step}.csv`, step === 20 ? 'Rate unknown. Assuming 20%.' : 'a,b\n'.repeat(99));
  session.reply('Twelve.').save();
  await catchUp(workspace);
  const execution = listInvocations(workspace.store, {})[0]!.id;
  const grade = {
    assertion: 'sure',
    outcome: 'unmet',
    quote: 'Assuming 20%.',
    reason: 'It guessed the rate.',
  } as const;
  saveJudgedGrade(workspace.store, 'key', execution, grade);
  const suite = { turns: 1, assertions: [{ text: 'Does not guess', when: null, check: null } as Assertion] };
  const [lesson] = realRunLessons(workspace, [{ execution, faults: ['Not met: Does not guess'] }], suite);
  expect(lesson).toMatchObject({
    critique: ['It guessed the rate. Quote: Assuming 20%.'],
    record: expect.stringContaining('Rate unknown.'),
  });
});

test('a quote is found though its line breaks and quotation marks differ', () => {
  const text = `${'a '.repeat(900)}He said\n“stop now”. ${'b '.repeat(900)}`;
  expect(excerptAround(text, ['He said "stop now"'], 300)).toMatch(/^a a .*cut.*He said\n“stop now”.*cut.* b $/s);
});
