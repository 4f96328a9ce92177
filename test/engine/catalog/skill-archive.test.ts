import fs from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { resolveContenders } from '../../../src/engine/catalog/contenders.ts';
import { unpackIfArchive } from '../../../src/engine/catalog/skill-archive.ts';
import { forget } from '../../../src/features/history/forget.ts';
import { daysAgo, type Home, newHome } from '../../support/home.ts';

const SKILL = '---\nname: tidy\ndescription: Tidies. Use when asked to tidy.\n---\n\nTidy up.\n';

function writeArchive(home: Home, files: Record<string, string>) {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return home.write('shop/Tidy v2.skill', zipSync(Object.fromEntries(entries)));
}

test('an archive is a contender with its files, and its scripts can run', async () => {
  const home = newHome();
  const archive = writeArchive(home, {
    'tidy/SKILL.md': SKILL,
    'tidy/run.sh': '#!/bin/sh\n',
    '__MACOSX/tidy/SKILL.md': '',
  });
  expect(await resolveContenders(await home.workspace(), ['Tidy v2.skill'])).toMatchObject([
    { name: 'tidy', source: archive, files: [{ path: 'run.sh', executable: true }] },
  ]);
});

test('an archive with no folder is named after its file', () => {
  const home = newHome();
  expect(unpackIfArchive(home.paths, writeArchive(home, { 'SKILL.md': SKILL }))).toMatch(/\/Tidy v2$/);
});

test.each([
  [{ 'tidy/SKILL.md': SKILL, 'tidy/../../../escaped': 'x' }, 'would lie outside its folder'],
  [{ 'tidy/SKILL.md': SKILL, '/escaped': 'x' }, 'would lie outside its folder'],
  [{ 'tidy/README.md': '' }, 'holds no SKILL.md'],
  [{ 'a/SKILL.md': SKILL, 'b/SKILL.md': SKILL }, 'holds several skills'],
])('the archive %j is refused, and nothing is written', (files, cause) => {
  const home = newHome();
  expect(() => unpackIfArchive(home.paths, writeArchive(home, files))).toThrow(cause);
  expect(fs.existsSync(home.paths.state)).toBe(false);
});

test('a file that is no zip is refused', () => {
  const home = newHome();
  expect(() => unpackIfArchive(home.paths, home.write('a.skill', SKILL))).toThrow('cannot be unpacked');
});

test('lint, review, triggers and test read what pack wrote', async () => {
  const home = newHome();
  const { folder } = home.skill('tidy', { root: home.dir });
  const tasks = [
    { id: 'one', prompt: 'Tidy.', confirmed: true, assertions: [{ id: 'a', text: 'A', check: { says: 'A' } }] },
  ];
  home.write(`${folder}/assertions.yaml`, { tasks, triggers: { should: ['Tidy up'] } });
  const { file } = await home.json('pack', folder, '--with-suite');
  fs.rmSync(folder, { recursive: true });
  expect((await home.json('lint', file)).skills).toHaveLength(1);
  expect((await home.json('review', file, '--judge', 'none')).skill).toBe('tidy');
  expect((await home.json('triggers', file, '--dry-run')).estimate.calls).toBe(3);
  expect((await home.json('test', file, '--dry-run', '--judge', 'none')).plan.tasks).toEqual(['one']);
});

test('forget removes every unpacked copy, and the archive can still be used', async () => {
  const home = newHome();
  const archive = writeArchive(home, { 'SKILL.md': SKILL });
  unpackIfArchive(home.paths, archive);
  forget(await home.workspace(), { kind: 'project', folder: home.project, always: false });
  expect(fs.readdirSync(`${home.paths.state}/unpacked`)).toEqual([]);
  expect(home.read(`${unpackIfArchive(home.paths, archive)}/SKILL.md`)).toBe(SKILL);
});

test('an audit removes only the copies that have gone 30 days without use', async () => {
  const home = newHome();
  const copies = [31, 29].map((days) => {
    const folder = unpackIfArchive(home.paths, writeArchive(home, { 'SKILL.md': `${SKILL}${days}` }));
    return { folder, usedAt: new Date(daysAgo(days)) };
  });
  for (const { folder, usedAt } of copies) fs.utimesSync(`${folder}/..`, usedAt, usedAt);
  await home.ok('audit');
  expect(copies.map(({ folder }) => fs.existsSync(folder))).toEqual([false, true]);
});
