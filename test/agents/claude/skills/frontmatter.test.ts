import { expect, test } from 'vitest';
import { listedDescription, parseFrontmatter } from '../../../../src/agents/claude/skills/frontmatter.ts';
import { ODD_FILES } from '../../../engine/catalog/odd-files.ts';

test.each(ODD_FILES)('%s is described as Claude Code describes it', (_name, text, description) => {
  expect(listedDescription(parseFrontmatter(text))).toBe(description);
});

test('an unquoted colon is repaired, and still reported with its line, however often it is parsed', () => {
  const text = '---\nname: tidy\ndescription: Use when: lists are untidy\n---\n\nSort.\n';
  for (const parsed of [parseFrontmatter(text), parseFrontmatter(text)]) {
    expect(parsed).toMatchObject({ usedFallback: true, error: { line: 3 }, body: 'Sort.\n', bodyLine: 6 });
    expect(parsed.fields).toEqual({ name: 'tidy', description: 'Use when: lists are untidy' });
  }
});

test('YAML that cannot be repaired drops every field', () => {
  const parsed = parseFrontmatter('---\ndisable-model-invocation: true\ndescription: "a" and "b"\n---\nBody');
  expect([parsed.fields, parsed.usedFallback, parsed.error?.line]).toEqual([{}, false, 3]);
});

test.each(['js', 'javascript', ' js'])('---%s is never evaluated', (language) => {
  expect(parseFrontmatter(`---${language}\n{ a: (globalThis.evaluated = 1) }\n---\nBody`).fields).toEqual({});
  expect('evaluated' in globalThis).toBe(false);
});

test('numbers and dates stay as written', () => {
  const { fields } = parseFrontmatter('---\nname: 404\nversion: 1.10\nupdated: 2026-01-02\n---\n');
  expect(fields).toEqual({ name: '404', version: '1.10', updated: '2026-01-02' });
});

test('frontmatter past the size limit is refused with the limit', () => {
  expect(parseFrontmatter(`---\n${'a: b\n'.repeat(60_000)}---\n`).error?.message).toContain('256 KB');
});
