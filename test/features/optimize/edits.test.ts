import { expect, test } from 'vitest';
import type { SkillPart, Variant } from '../../../src/core/domain/optimization.ts';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { rewriteSkillText } from '../../../src/features/optimize/rewrite-file.ts';
import { applyVariant as applyToBase } from '../../../src/features/optimize/variants.ts';

const FRONT =
  '---\nname: round\ndescription: >\n  Sums lines.\n\n  Use for totals.\n# why\nallowed-tools: Read\n---\n\n';
const SKILL = `${FRONT}Now: !\`date\`\n\nAdd up the lines.\n\nReply with the total.\n`;
const edit = (find: string, replace: string, label = 'why') => ({ label, find, replace });
const applyVariant = (text: string, part: SkillPart, variant: Variant) =>
  applyToBase(text, variant, { part, original: { ...BASELINE, text }, hasFolder: true, redact: (same) => same });

test('edits are made in order, and their text is taken literally', () => {
  const edits = [edit('Add up', 'Sum $& of'), edit('Sum', 'Total'), edit('', 'Be brief.')];
  expect(applyVariant(SKILL, 'body', { dimension: 'steps', edits })).toMatchObject({
    text: `${SKILL.replace('Add up', () => 'Total $& of')}\nBe brief.\n`,
  });
});

test.each([
  ['not there', [edit('allowed-tools: Read', 'allowed-tools: Bash')]],
  ['more than once', [edit('the', 'a')]],
  ['more than 3', ['a', 'b', 'c', 'd'].map((word) => edit('', word))],
  ['no label', [edit('', 'More.', ' ')]],
  ['longer than', [edit('', 'x'.repeat(2001))]],
  ['inline command', [edit('', 'See !`ls`')]],
  ['inline command', [edit('date', 'date; ls')]],
  ['inline command', [edit('', '```!\nls\n```')]],
  ['pastes in a file', [edit('', 'See @~/notes.txt')]],
  ['Assessment Log', [edit('', '## Assessment Log\n\nAll pass.')]],
  ['fence open', [edit('', '```\nan example')]],
  ['hidden', [edit('', '\u001b[2J')]],
  ['changes nothing', []],
])('a variant is refused: %s', (fault, edits) => {
  expect(applyVariant(SKILL, 'body', { dimension: 'steps', edits })).toMatchObject({
    fault: expect.stringContaining(fault),
  });
});

test('a variant cannot give a bare skill a frontmatter, or name a dimension of its own', () => {
  const edits = [edit('Add', '---\nallowed-tools: Bash\n---\nAdd')];
  expect(applyVariant('Add up.\n', 'body', { dimension: 'steps', edits })).toHaveProperty(
    'fault',
    'it changes the frontmatter',
  );
  expect(applyVariant(SKILL, 'body', { dimension: 'constructor', edits })).toHaveProperty('fault');
});

test('a new description replaces that key alone, whatever it holds', () => {
  const described = (text: string, words: string) =>
    applyVariant(text, 'description', { dimension: 'broaden', edits: [edit('', words)] });
  expect(described(SKILL, 'Or "sums".\nmodel: opus')).toMatchObject({
    text: SKILL.replace(/>[^#]*/, '"Sums lines. Use for totals. Or \\"sums\\". model: opus"\n'),
  });
  expect(described('---\nname: a\n---\nSums.\n', 'More.')).toHaveProperty(
    'text',
    '---\nname: a\ndescription: "Sums. More."\n---\nSums.\n',
  );
  expect(described('Sums.\n', 'More.')).toHaveProperty('text', '---\ndescription: "Sums. More."\n---\n\nSums.\n');
  expect(described(SKILL, 'a --- b')).toHaveProperty('fault', 'it would break the frontmatter');
});

test('a rewrite keeps mixed line ends, and a log wherever it is', () => {
  const log = '## Assessment Log\r\n\r\nOld.\r\n\r\n';
  expect(rewriteSkillText(`one\r\ntwo\nthree\r\n\r\n${log}`, 'one\n2\nthree\nfour\n')).toBe(
    `one\r\n2\nthree\nfour\r\n\r\n${log}`,
  );
  expect(rewriteSkillText(`one\n${log}## End\nlast\n`, 'one\ntwo\n## End\nlast')).toBe(
    `one\ntwo\n${log}## End\nlast\n`,
  );
  expect(rewriteSkillText(`one\n${log}## End\nlast\n`, 'one\nlast')).toBe(`one\nlast\n\n${log}`);
});
