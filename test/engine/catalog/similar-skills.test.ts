import { expect, it } from 'vitest';
import { findSimilarPairs } from '../../../src/engine/catalog/similar-skills.ts';

const pairsOf = (skills: Record<string, string>) =>
  findSimilarPairs(Object.entries(skills).map(([name, description]) => ({ name, description }))).map(
    ({ a, b }) => `${a.name} ${b.name}`,
  );

it('pairs skills that do one job in different words, most alike first', () => {
  expect(
    pairsOf({
      'code-review': 'Reviews code for bugs and security issues. Use when reviewing a pull request.',
      commit: 'Write a conventional commit message for the staged changes. Use when the user asks to commit.',
      'kit:review-pr': 'Review a pull request for bugs, style and missing tests.',
      'commit-helper': 'Generates commit messages from git diffs. Use when writing a message for staged changes.',
      deploy: 'Deploys the shop to production. Use when the user asks to release.',
    }),
  ).toEqual(['commit commit-helper', 'code-review kit:review-pr']);
});

it('takes one job for two languages or formats as two jobs', () => {
  const text = (subject: string) => `Writes unit tests with fixtures and mocks for ${subject}.`;
  expect(pairsOf({ 'a-tests': text('Python'), 'b-tests': text('Rust'), 'c-tests': text('Rust') })).toEqual([
    'b-tests c-tests',
  ]);
});

it('does not pair on stock phrases, on a disclaimer or on empty descriptions', () => {
  expect(
    pairsOf({
      tea: 'Use this skill when the user asks for tea.',
      logs: 'Use this skill when the user asks for logs. Do not use to rotate signing keys or renew signing keys.',
      keys: 'Rotate signing keys, renew signing keys.',
      'one:release-notes': '',
      'two:release-notes': '',
    }),
  ).toEqual([]);
});

it('compares text that has no spaces', () => {
  expect(pairsOf({ a: '审查代码并找出安全漏洞', b: '审查代码,找出安全漏洞和错误', c: '把文档翻译成英文' })).toEqual([
    'a b',
  ]);
});
