import fc from 'fast-check';
import { expect, test } from 'vitest';
import { installHooks, RECORDER_HOOKS, uninstallHooks } from '../../src/agents/claude/hooks/install.ts';
import { listedDescription, parseFrontmatter } from '../../src/agents/claude/skills/frontmatter.ts';
import { expandsTo, guessTemplate, parseExpansion } from '../../src/agents/claude/transcript/skill-template.ts';
import { UserError } from '../../src/core/base/user-error.ts';
import { findAssessmentLog, revisionBody, revisionId } from '../../src/core/domain/revision.ts';
import { parseSuite } from '../../src/engine/catalog/suite-file.ts';
import { createQuoteFinder } from '../../src/engine/grade/find-quote.ts';
import { gradeChecks } from '../../src/engine/grade/grade-checks.ts';
import { parseJudgeGrades } from '../../src/engine/grade/judge.ts';
import { askJudgeCommand } from '../../src/engine/llm/judge-command.ts';
import { appendLogEntries, extractLogEntries } from '../../src/features/assess/assessment-log-text.ts';
import { bash, run, say } from '../engine/grade/runs.ts';
import { newHome } from '../support/home.ts';
import { BOUNDS, madeOf, mangled } from './texts.ts';

const YAML = [
  ...['- ', ': ', '? ', '[', ']', '{', '}', ', ', ' #', '&a ', '*a', '<<: ', '|', '>', '---', '\n  ', '\n', '%'],
  ...['!!binary ', '!!set ', '!!timestamp ', 'null', 'true', '1e999', '-1', '.nan', '__proto__', 'toString', '(', 'x'],
];

test('any frontmatter gives a description and a body, and any error has a line of the file', () => {
  const keys = ['name: ', 'description: ', 'when_to_use: '];
  const property = fc.property(madeOf([...YAML, ...keys]), (source) => {
    const text = `---\n${source}\n---\nBody.\n`;
    const frontmatter = parseFrontmatter(text);
    expect(listedDescription(frontmatter)).toBeTypeOf('string');
    expect(frontmatter.body).toMatch(/Body\.\n$/);
    expect(frontmatter.error?.line ?? 1).toBeGreaterThanOrEqual(1);
    expect(frontmatter.error?.line ?? 1).toBeLessThanOrEqual(text.split('\n').length);
    // What is read is stored as JSON.
    expect(() => JSON.stringify(frontmatter.fields)).not.toThrow();
  });
  fc.assert(property, BOUNDS);
});

const SUITE = `turns: 2
assertions:
  - id: first
    text: Reads first
    expect: 0.9
    when: { tool: Bash, input: git }
    check:
      order: [{ tool: Bash, min: 1, max: 3 }, { says: Done }]
  - { id: calm, text: Calm, check: { any: [{ not: { ended: completed } }, { errors: { max: 0 } }] } }
tasks:
  - { id: one, prompt: Go, truth: [Yes] }
triggers: { should: [Go], shouldNot: [Stop] }
`;

test('a mangled suite is refused with its line and a fix, or else its checks can be graded', () => {
  const execution = run([bash('git diff'), say('Done.')]);
  const property = fc.property(mangled(SUITE, YAML), (text) => {
    let assertions: ReturnType<typeof parseSuite>['assertions'];
    try {
      ({ assertions } = parseSuite('suite.yaml', text));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      expect(error.message).toMatch(/^suite\.yaml:[1-9]\d*: \S/);
      expect(error.hint).toMatch(/\w/);
      return;
    }
    expect(
      gradeChecks(assertions, [execution])
        .flat()
        .filter(({ outcome }) => outcome === 'error'),
    ).toEqual([]);
  });
  fc.assert(property, BOUNDS);
});

test('a log entry keeps every character of a text, and outside an open fence its revision too', () => {
  const pieces = ['\n## Assessment Log\n', '\n## Next\n', '\n# Top', '\n### Note', '\n```', '\n~~~', '`', 'word', '\n'];
  const entry = '### 2026-03-22 — Pass rate: 67% (4/6)';
  const property = fc.property(madeOf(pieces, 10), (text) => {
    const longer = appendLogEntries(text, entry);
    const end = findAssessmentLog(text)?.end ?? text.length;
    expect(longer.startsWith(text.slice(0, end)) && longer.endsWith(text.slice(end))).toBe(true);
    expect(longer).toContain(entry);
    if (/```|~~~/.test(text)) return;
    expect(extractLogEntries(longer)).toContain(entry);
    expect(revisionId(longer)).toBe(revisionId(text));
  });
  fc.assert(property, BOUNDS);
});

test('mangled settings are refused and left as they were, or else installed into and given back', () => {
  const home = newHome();
  const settings =
    '{\n  "env": { "A": "1" },\n  "hooks": { "PostToolUse": [{ "matcher": "Skill", "hooks": [] }] }\n}\n';
  const pieces = ['{', '}', '[', ']', ',', ':', 'null', '1', '//', '"hooks"', '"hooks": null,', '"__proto__": {},'];
  const property = fc.property(mangled(settings, pieces), (text) => {
    home.write(home.paths.settings, text);
    const before = home.read(home.paths.settings);
    try {
      installHooks(home.paths, RECORDER_HOOKS);
      expect(home.read(home.paths.settings)).toContain('UserPromptExpansion');
      uninstallHooks(home.paths);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      expect(error.message).toContain('settings.json');
    }
    expect(home.read(home.paths.settings)).toBe(before);
  });
  fc.assert(property, BOUNDS);
});

test('a judge is believed only where its reply names the assertion, an outcome and no false quote', () => {
  const said = 'Totals now round to cents.';
  const isQuoted = createQuoteFinder(run([say(said)], { request: '' }));
  const either = (...values: unknown[]) => fc.oneof(fc.constantFrom(...values), fc.jsonValue({ maxDepth: 1 }));
  const grade = fc.record(
    {
      id: either('a', 'b', '__proto__'),
      critique: either('It does.', ''),
      quote: either(null, 'round to cents', 'round to dollars'),
      outcome: either('met', 'unmet', 'not-applicable', 'partial'),
    },
    { requiredKeys: [] },
  );
  const reply = fc.oneof(fc.jsonValue(), fc.record({ grades: fc.array(fc.oneof(grade, grade, fc.jsonValue())) }));
  const property = fc.property(reply, (value: any) => {
    const grades = parseJudgeGrades(value, isQuoted, [{ id: 'a' }, { id: 'b' }]);
    expect(grades.map(({ assertion }) => assertion)).toEqual(['a', 'b']);
    for (const { assertion, outcome, quote } of grades.filter((each) => each.outcome !== 'error')) {
      expect(value.grades).toContainEqual(expect.objectContaining({ id: assertion, outcome }));
      expect(said).toContain((quote ?? '').replace(/^["'`]|["'`]$/g, '').trim());
    }
  });
  fc.assert(property, BOUNDS);
});

test('a text fits the template that it was made from, and the one guessed from it, whatever the arguments', () => {
  const words = ['the ', 'plan', '\n\n', '. ', '- ', '(', '$& ', '$5 '];
  const property = fc.property(madeOf([...words, '$ARGUMENTS '], 10), madeOf(words, 4), (body, typed) => {
    const args = typed.trim();
    const loaded = body.includes('$ARGUMENTS')
      ? body.replaceAll('$ARGUMENTS', () => args)
      : `${body}${args && `\n\nARGUMENTS: ${args}`}`;
    const expansion = parseExpansion(loaded, args);
    expect(expandsTo(revisionBody(body), expansion)).toBe(true);
    expect(expandsTo(guessTemplate(expansion), expansion)).toBe(true);
    expect(expandsTo(`${revisionBody(body)}\nOne more step.`, expansion)).toBe(false);
  });
  fc.assert(property, BOUNDS);
});

test("a list used as a key is one clear error, with no warning of Node's beside it", async () => {
  const home = newHome();
  home.write(home.paths.config, '[staleDays]: 3\n');
  const { code, stderr } = await home.run('usage');
  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: .*config\.yaml/);
  expect(stderr).not.toContain('Warning');
});

test('a key given twice is refused with its line, among however many others', () => {
  const keys = Array.from({ length: 20_000 }, (_, index) => `  k${index}: v\n`).join('');
  expect(() => parseSuite('suite.yaml', `x:\n${keys}  k7: w\n`)).toThrow(
    'suite.yaml:20002: the key "k7" is given twice.',
  );
});

test("a judge command's reply is found in a code fence, and what is not JSON is shown without secrets", async () => {
  const home = newHome();
  const printing = (text: string) =>
    askJudgeCommand(
      { ...home.paths, cwd: home.dir },
      `cat "${home.write('reply.txt', text)}"`,
      { system: '', prompt: '', schema: {} },
      { timeoutMs: 30_000, usualCostUsd: 0 },
    );
  const fenced = 'Here it is:\r\n```json\r\n{ "grades": [] }\r\n```\r\nAnything else?';
  expect(await printing(fenced)).toMatchObject({ ok: true, value: { grades: [] } });
  expect(await printing(`\`\`\`${'\n'.repeat(1_000_000)}x`)).toMatchObject({ ok: false });
  const leaked = await printing(`Using ${['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_')}`);
  expect(leaked).toMatchObject({ failure: { message: expect.stringContaining('"Using [REDACTED]"') } });
});
