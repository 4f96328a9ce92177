import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BASELINE, type Contender } from '../../../src/core/domain/trial.ts';
import { loadContendersFromPath, resolveContenders } from '../../../src/engine/catalog/contenders.ts';
import { findMissingReferences } from '../../../src/engine/catalog/reference-files.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import {
  installWinner,
  listRevisionCaveats,
  listUntestedCapabilities,
  planWinnerInstallation,
} from '../../../src/features/battle/install-winner.ts';
import { listContenderWarnings } from '../../../src/features/battle/warnings.ts';
import { type Home, newHome } from '../../support/home.ts';
import { arena, contender } from './support.ts';

async function planAndInstall(home: Home, winner: Contender) {
  const { battle, workspace } = await arena(home);
  const fought = battle({ contenders: [winner, BASELINE] });
  const planned = await planWinnerInstallation(workspace, {
    ...fought,
    outcome: { ...fought.outcome, winner: winner.name },
  });
  if (planned) installWinner(planned);
  return planned;
}

test('contenders are accepted in every form, and those with the same name get unique names', async () => {
  const home = newHome();
  const { workspace, battle } = await arena(home);
  home.skill('tidy', { body: 'Before' });
  const [before] = await resolveContenders(workspace, ['tidy']);
  home.skill('tidy', { body: 'After' });
  for (const name of ['baseline', 'tidy']) home.skill(name, { root: path.join(home.dir, 'kit/skills') });
  home.write('shop/.cursorrules', 'Be brief.');
  home.write('shop/Notes.MD', 'Be kind.');
  const typed = ['tidy', `tidy@${before!.revision!.slice(0, 4)}`, '~/kit', '.cursorrules', 'Notes.MD'];
  const { contenders } = battle({ contenders: [...(await resolveContenders(workspace, typed)), BASELINE] });
  expect(contenders.map(({ name }) => name)).toEqual([
    'tidy',
    `tidy@${before!.revision}`,
    'baseline (kit)',
    'tidy (kit)',
    'cursorrules',
    'Notes',
    'baseline',
  ]);
  expect(contenders.slice(0, 2).map(({ text }) => text!.trim().split('\n').at(-1))).toEqual(['After', 'Before']);
});

test.each([
  ['tidi', 'No skill named'],
  ['tidy@zzz', 'No text of'],
  ['./gone', 'There is nothing at'],
  ['.', 'There is no SKILL.md'],
  ['cart.js', 'not a Markdown'],
  ['empty.md', 'holds no instructions'],
])('the contender %s is refused with its cause', async (typed, cause) => {
  const home = newHome();
  home.skill('tidy');
  for (const file of ['cart.js', 'empty.md']) home.write(`shop/${file}`, '');
  await expect(resolveContenders(await home.workspace(), [typed])).rejects.toThrow(cause);
});

test('a skill saved as UTF-16 with CRLF is the same contender', () => {
  const home = newHome();
  const text = '---\nname: café\n---\nDo it.\n';
  const wide = home.write('wide.md', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(loadContendersFromPath(wide)[0]).toMatchObject({ name: 'café', text });
});

test('reference files come along, but no answers and nothing from outside a third-party folder', () => {
  const home = newHome();
  const body = 'See [a](references/a.md), [up](../private.md) and scripts/gone.py.\n\n## Assessment Log\n\nLOGGED';
  const { folder } = home.skill('found', { root: home.dir, body });
  for (const file of ['references/a.md', 'assertions.yaml', 'ASSESSMENTS.md']) home.write(`${folder}/${file}`, 'x');
  fs.symlinkSync(home.write('private.md', 'x'), `${folder}/link.md`);
  fs.symlinkSync(folder, `${folder}/references/loop`);
  const [found] = loadContendersFromPath(folder);
  expect(found!.files.map((file) => file.path)).toEqual(['references/a.md']);
  expect(found!.text).not.toContain('LOGGED');
  expect(findMissingReferences(found!)).toEqual(['../private.md', 'scripts/gone.py']);
});

test('installing over a skill of the same name backs it up, and leaves the suite in place', async () => {
  const home = newHome();
  const old = home.skill('tidy', { body: 'Old' });
  for (const file of ['old.md', 'assertions.yaml']) home.write(`${old.folder}/${file}`, file);
  const { folder } = home.skill('tidy', { root: home.dir, body: 'New' });
  home.write(`${folder}/new.md`, 'new');
  const [winner] = loadContendersFromPath(folder);
  const { backup } = (await planAndInstall(home, winner!))!;
  expect(fs.readdirSync(old.folder).sort()).toEqual(['SKILL.md', 'assertions.yaml', 'new.md']);
  expect([home.read(old.file), home.read(`${backup}/old.md`)]).toEqual([winner!.text, 'old.md']);
  expect(home.read(`${backup}/SKILL.md`)).toContain('Old');
  expect(await planAndInstall(home, winner!)).toBeNull();
});

test('a winner that differs only in its reference files is installed', async () => {
  const home = newHome();
  const [old, next] = [home.skill('tidy'), home.skill('tidy', { root: home.dir })];
  home.write(`${old.folder}/rules.md`, 'Old');
  home.write(`${next.folder}/rules.md`, 'New');
  const contenders = [old, next].flatMap(({ folder }) => loadContendersFromPath(folder));
  const { battle } = await arena(home);
  expect(listContenderWarnings(battle({ contenders }), [])).toEqual([]);
  await planAndInstall(home, contenders[1]!);
  expect(home.read(`${old.folder}/rules.md`)).toBe('New');
  expect(
    listContenderWarnings(battle({ contenders: [...loadContendersFromPath(old.folder), contenders[1]!] }), []),
  ).toHaveLength(1);
});

test('installing over a linked skill leaves the folder that it led to alone', async () => {
  const home = newHome();
  const linked = home.skill('tidy', { root: home.dir, body: 'Old' });
  fs.mkdirSync(`${home.claude}/skills`);
  fs.symlinkSync(linked.folder, `${home.claude}/skills/tidy`);
  await planAndInstall(home, contender('tidy'));
  expect(home.read(linked.file)).toContain('Old');
  expect(home.read('.claude/skills/tidy/SKILL.md')).toContain('METHOD-tidy');
});

test('an earlier revision goes back into its own file, above the log', async () => {
  const home = newHome();
  const workspace = await home.workspace();
  home.skill('tidy', { body: 'Before' });
  const [{ revision }] = (await resolveContenders(workspace, ['tidy'])) as [Contender];
  const { file } = home.skill('tidy', { body: 'After\n\n## Assessment Log\n\nLOGGED' });
  const { backup } = (await planAndInstall(home, (await resolveContenders(workspace, [`tidy@${revision}`]))[0]!))!;
  expect(home.read(file)).toMatch(/Before\n\n## Assessment Log\n\nLOGGED/);
  expect(home.read(`${backup}/SKILL.md`)).toContain('After');
});

test('what a third-party skill could not do in its trials is named before it is installed', () => {
  const text = '---\nallowed-tools: Bash\n---\nNow !`make`';
  expect(listUntestedCapabilities(contender('bold', { text }))).toEqual(['allowed-tools', 'inline commands']);
  expect(listUntestedCapabilities(contender('own', { text, installedAs: 'own' }))).toEqual([]);
});

test('an earlier text that may not be the file as it was is named before it is installed', async () => {
  const home = newHome();
  home
    .session()
    .typed(home.skill('deploy', { body: 'Use DB_PASSWORD=q8Zr2LmW0x' }))
    .reply('Done.')
    .save();
  const { folder } = home.skill('deploy', { body: 'Changed.' });
  const workspace = await home.workspace();
  await catchUp(workspace);
  const [winner, today] = await resolveContenders(workspace, [
    `deploy@${listInvocations(workspace.store)[0]!.revision}`,
    'deploy',
  ]);
  const place = { file: `${folder}/SKILL.md`, inPlace: true, restored: [], removed: [], backup: null };
  expect(listRevisionCaveats(workspace, { ...place, winner: winner! })).toEqual([
    expect.stringContaining('transcript'),
    expect.stringContaining('[REDACTED]'),
  ]);
  expect(listRevisionCaveats(workspace, { ...place, winner: today! })).toEqual([]);
});
