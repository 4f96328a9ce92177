import { expect, test } from 'vitest';
import { splitFrontmatter } from '../../../src/core/text/frontmatter.ts';

test.each([
  ['LF', '---\na: 1\n---\n\nText', 'a: 1\n', '\nText'],
  ['CRLF', '---\r\na: 1\r\n---\r\nText', 'a: 1\r\n', 'Text'],
  ['empty frontmatter', '---\n---\nText\n---\n', '', 'Text\n---\n'],
  ['hyphens inside a value', '---\na: x --- y\n---', 'a: x --- y\n', ''],
  ['frontmatter that is never closed', '---\na: 1\n', null, '---\na: 1\n'],
])('splits a text with %s', (_, text, source, body) => {
  expect(splitFrontmatter(text)).toEqual({ head: text.slice(0, text.length - body.length), source, body });
});

test("with Claude Code's rule, hyphens inside a value end the frontmatter", () => {
  expect(splitFrontmatter('---\na: x --- y\n---', 'anywhere')).toMatchObject({ source: 'a: x ', body: 'y\n---' });
});
