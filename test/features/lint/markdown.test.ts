import { expect, test } from 'vitest';
import { splitNumberedLines } from '../../../src/features/lint/lines.ts';
import { parseMarkdown } from '../../../src/features/lint/markdown.ts';

const parse = (text: string) => parseMarkdown(splitNumberedLines(text));
const links = (text: string) => parse(text).links.map(({ line, target }) => `${line} ${target}`);

test.each([
  ['text that spans two lines', 'Intro\nsee [the long\nguide](a.md)', '2 a.md'],
  ['a path on the next line', '[guide](\na.md)', '1 a.md'],
  ['a reference, at its definition', '[guide][g]\n\n[g]: a.md#top "Title"', '3 a.md'],
  ['a definition that spans two lines', '[g]:\n  a.md', '1 a.md'],
  ['a quoted list', '> - one\n>   two [g](a.md)', '2 a.md'],
  ['a table', '| a |\n|---|\n| [g](a.md) |', '3 a.md'],
  ['a section tag around it', '<steps>\n[g](a.md)\n</steps>', '2 a.md'],
  ['two lines of inline code before it', '`a\nb` [g](a.md)', '2 a.md'],
  ['a comment marker in code before it', '`<!--` [g](a.md)', '1 a.md'],
  ['a nested example before it', '```md\n```sh\nls\n```\n```\n[g](a.md)', '6 a.md'],
])('finds a link with %s', (_name, text, expected) => {
  expect(links(text)).toEqual([expected]);
});

test.each([
  ['inline code that spans two lines', '`one\n[g](a.md)`'],
  ['a fence in a list', '- one\n  ```\n  [g](a.md)\n  ```'],
  ['indented code in a list', '- one\n\n      [g](a.md)'],
  ['a comment of several paragraphs', '<!-- one\n\n[g](a.md)\n\n-->'],
  ['a comment within a line', 'See <!-- [g](a.md) --> this'],
  ['escaped brackets', '\\[g](a.md)'],
  ['a footnote', '[^1]: a.md'],
])('ignores a link in %s', (_name, text) => {
  expect(links(text)).toEqual([]);
});

test('a comment in a code block is not a heading', () => {
  expect(parse('```sh\n# list\n```').hasHeading).toBe(false);
});

test.each([
  ['nested quotes', '>'.repeat(10_000)],
  ['nested lists', '> '.concat('- '.repeat(10_000))],
  ['open brackets', `${'['.repeat(10_000)}](`],
  ['nested images', `${'!['.repeat(3000)}${']()'.repeat(3000)}`],
  ['unfinished links', '[a](\n'.repeat(20_000)],
  ['unfinished definitions', '[a]: b "\n'.repeat(5000)],
])('reads on after thousands of %s', (_name, text) => {
  expect(links(`${text}\n\n[g](a.md)`).at(-1)).toMatch(/ a\.md$/);
});
