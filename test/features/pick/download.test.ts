import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { inspectDownloadedSkill, withDownloadedSkills } from '../../../src/features/pick/download.ts';
import { looksLikeGitSource, parseGitSource } from '../../../src/features/pick/git-source.ts';
import { parseListChoice } from '../../../src/features/pick/pick.ts';
import { type Home, newHome } from '../../support/home.ts';
import { publish, skillText } from './support.ts';

const fetchAll = (home: Home, address: string) =>
  withDownloadedSkills(home.paths, parseGitSource(address), async (skills) =>
    skills.map(({ copyTo: keep }) => keep(`${home.project}/kept`)),
  );

it.each([
  '--upload-pack=x',
  'ext::sh -c x',
  'fd::7',
  'git://git.invalid/a',
  'http://git.invalid/a',
  'ssh://-oProxyCommand=x/a',
  'git@-oProxyCommand=x:a',
  'https://me:dummy@git.invalid/a',
  'https://git.invalid/a#--force',
])('refuses %s', (address) => {
  expect(looksLikeGitSource(address)).toBe(true);
  expect(() => parseGitSource(address)).toThrow(/not a git URL|holds a login/);
});

it('reads the addresses that people copy', () => {
  expect(['git@git.invalid:o/r.git#v2', 'https://git.invalid/o/r/tree/main/skills/a%20b/'].map(parseGitSource)).toEqual(
    [
      { url: 'git@git.invalid:o/r.git', ref: 'v2', within: '' },
      { url: 'https://git.invalid/o/r', ref: 'main', within: 'skills/a b' },
    ],
  );
  expect(['kit:review', 'review@1a2b3c4d', './a/b', 'C:\\skills'].filter(looksLikeGitSource)).toEqual([]);
});

it('copies reference files and links within the clone, and nothing from outside it', async () => {
  const home = newHome();
  const outside = home.write('private/SKILL.md', skillText('private', 'PRIVATE'));
  const { url } = publish(home, 'o/kit', {
    'shared.md': 'Shared',
    'a/SKILL.md': skillText('../../sums', 'Read shared.md'),
    'a/shared.md': { link: '../shared.md' },
    'a/file': { link: outside },
    'a/folder': { link: path.dirname(outside) },
    'a/config': { link: '../.git/config' },
    'a/loop': { link: '.' },
    'b/SKILL.md': { link: outside },
    c: { link: path.dirname(outside) },
  });
  const kept = await fetchAll(home, url);
  expect(kept).toMatchObject([
    { candidate: { name: 'sums', trusted: false }, leftOut: ['config', 'file', 'folder', 'loop'] },
  ]);
  const folder = kept[0]!.candidate.contender;
  expect([fs.readdirSync(folder), home.read(`${folder}/shared.md`)]).toEqual([['SKILL.md', 'shared.md'], 'Shared']);
  await expect(fetchAll(home, `${url}/tree/main/c`)).rejects.toThrow('no SKILL.md in c');
  expect(fs.readdirSync(home.tmp)).toEqual([]);
});

it('takes the branch or file that was named, and no submodule', async () => {
  const home = newHome();
  const inner = publish(home, 'o/inner', { 'SKILL.md': skillText('inner', 'Inner') });
  const { url, folder } = publish(home, 'o/outer', {
    'skill.md': skillText('outer', 'Outer'),
    'rules.md': 'Be brief.',
  });
  const git = (...args: string[]) => home.git('-C', folder, '-c', 'protocol.file.allow=always', ...args);
  git('checkout', '-qb', 'next');
  git('submodule', '-q', 'add', inner.folder, 'inner');
  home.write(`${folder}/more/SKILL.md`, skillText('more', 'More'));
  for (const args of ['add -A', 'commit -qm More', 'symbolic-ref HEAD refs/heads/main']) git(...args.split(' '));
  const names = async (address: string) => (await fetchAll(home, address)).map(({ candidate }) => candidate.name);
  expect(await names(url)).toEqual(['outer']);
  expect(await names(`${url}#next`)).toEqual(['more', 'outer']);
  expect(await names(`${url}/blob/main/rules.md`)).toEqual(['rules']);
  await expect(names(`${url}-gone`)).rejects.toThrow('Cannot download');
});

it('points out what a skill would do on the machine', () => {
  const home = newHome();
  home.write('s/SKILL.md', skillText('s', 'Status: !`git status`\u{e0041}', 'allowed-tools: Bash\nhooks: {}\n'));
  home.write('s/scripts/run.sh', 'true');
  expect(inspectDownloadedSkill(`${home.dir}/s`).cautions.join('\n')).toMatch(
    /git status.*hooks.*Bash.*1 script.*1 invisible/s,
  );
});

it('names the commands of a block, and of an inline command that spans lines', () => {
  const home = newHome();
  home.write('s/SKILL.md', skillText('s', 'First !`make\nmake install`\n\n```!\nnpm ci\n```'));
  expect(inspectDownloadedSkill(`${home.dir}/s`).cautions).toEqual([
    expect.stringContaining('make; make install, npm ci'),
  ]);
});

it('reads a choice by numbers, ranges and names, and refuses what is not in the list', () => {
  const read = (answer: string) => parseListChoice(answer, ['a/b', 'c', 'd']);
  expect(['1, 3', '2 - 3', 'A/B;d', 'ALL', 'none'].map(read)).toEqual([[0, 2], [1, 2], [0, 2], [0, 1, 2], []]);
  expect(['', '0', '4', '3-1', 'e', '1-99999999999'].map(read)).toEqual(Array(6).fill(null));
});
