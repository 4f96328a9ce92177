import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../../src/core/base/time.ts';
import type { Battle } from '../../../../src/core/domain/battle.ts';
import { catchUp } from '../../../../src/engine/ingest/catch-up.ts';
import { decompressJson } from '../../../../src/engine/store/compress-json.ts';
import { eraseProject } from '../../../../src/engine/store/erase-project.ts';
import type { Store } from '../../../../src/engine/store/store.ts';
import { installWinner, planWinnerInstallation } from '../../../../src/features/battle/install-winner.ts';
import { newVersionedSkill } from './support.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

const keptText = (store: Store) =>
  JSON.stringify(store.statement<Buffer>('select content from folder_files').pluck().all().map(decompressJson));

/** A skill that ran once with these files, and was seen. */
async function ranWith(files: Record<string, string | Buffer>, config?: object) {
  const library = await newVersionedSkill(config);
  for (const [file, content] of Object.entries(files)) library.edit(file, content);
  library.ran('+');
  const first = (await library.assess()).revision!;
  return { ...library, first };
}

describe('revision ids', () => {
  test("the first folder keeps its body's id, and an edit to another file adds a suffix", async () => {
    const { edit, ran, assess, first } = await ranWith({ 'format.md': 'One' });
    edit('format.md', 'Two');
    ran('++');
    const { revisions, installedRevision } = await assess();
    expect(first).toMatch(/^[0-9a-f]{8}$/);
    expect(revisions.map(({ revision, runs }) => [revision, runs])).toEqual([
      [first, 1],
      [`${first}.2`, 2],
    ]);
    expect(installedRevision).toBe(`${first}.2`);
  });

  test('a folder that comes back gets its id back', async () => {
    const { edit, assess, first } = await ranWith({ 'format.md': 'One' });
    edit('format.md', 'Two');
    await assess();
    edit('format.md', 'One');
    expect((await assess()).installedRevision).toBe(first);
  });

  test.each([
    ['other line ends and a byte order mark', 'format.md', '\ufeffOne\r\n'],
    ['a suite', 'evals/case.md', 'x'],
    ["a script's log", 'run.log', 'x'],
    ["an editor's backup", 'format.md~', 'x'],
    ['a hidden file', '.cache/state', 'x'],
  ])('%s makes no revision', async (_, file, content) => {
    const { edit, assess, first } = await ranWith({ 'format.md': 'One\n' });
    edit(file, content);
    expect((await assess()).installedRevision).toBe(first);
  });

  test('runs on both sides of two edits that were seen together go to their own revisions', async () => {
    const { edit, ran, assess } = await ranWith({ 'a.md': 'One', 'b.md': 'One' });
    ran('+');
    edit('a.md', 'Two');
    ran('+++');
    edit('b.md', 'Two');
    ran('++++');
    expect((await assess()).revisions.map(({ runs }) => runs)).toEqual([2, 3, 4]);
  });

  test('a file that arrives with an old time does not claim the earlier runs', async () => {
    const { home, skill, assess, first } = await ranWith({ 'format.md': 'One' });
    fs.utimesSync(home.write(`${skill.folder}/format.md`, 'Two'), 1000, 1000);
    expect(await assess()).toMatchObject({ revision: first, installedRevision: `${first}.2` });
  });
});

describe('an earlier revision as a contender', () => {
  test('has its own files, and none that came later', async () => {
    const { edit, skill, contender, first } = await ranWith({ 'format.md': 'One', 'scripts/gone.sh': 'echo' });
    edit('format.md', 'Two');
    edit('later.md', 'Later');
    fs.rmSync(`${skill.folder}/scripts`, { recursive: true });
    expect((await contender(`round@${first}`)).texts).toEqual({ 'format.md': 'One', 'scripts/gone.sh': 'echo' });
  });

  test('has its own description', async () => {
    const { home, assess, contender, first } = await ranWith({});
    home.skill('round', { description: 'Something else.' });
    await assess();
    expect((await contender(`round@${first.slice(0, 4)}`)).text).toContain('description: Does round.');
    expect((await contender(`round@${first}.2`)).text).toContain('description: Something else.');
  });

  test('takes an unchanged file from disk, where it is not redacted', async () => {
    const { edit, contender, first } = await ranWith({ 'call.sh': `curl -u ${TOKEN}`, 'format.md': 'One' });
    edit('format.md', 'Two');
    expect((await contender(`round@${first}`)).texts['call.sh']).toContain(TOKEN);
  });

  test('says which changed file it lacks', async () => {
    const { edit, contender, first } = await ranWith({ 'logo.png': Buffer.from([0, 1]) });
    edit('logo.png', Buffer.from([0, 2]));
    expect((await contender(`round@${first}`)).source).toContain('without its own logo.png');
  });
});

describe('what is kept', () => {
  test('is redacted', async () => {
    const { workspace } = await ranWith({ 'call.sh': `curl -u ${TOKEN}` });
    expect(keptText(workspace.store)).toContain('curl -u [REDACTED]');
  });

  test('leaves out private and large files', async () => {
    const { workspace } = await ranWith({
      'prod.env': 'PLAIN=a',
      'big.md': 'PLAIN'.repeat(60_000),
      'small.md': 'KEPT',
    });
    expect(keptText(workspace.store).match(/PLAIN|KEPT/g)).toEqual(['KEPT']);
  });

  test('loses a replaced file once retention has passed', async () => {
    const { edit, assess, workspace } = await ranWith({ 'format.md': 'OLD' }, { retention: { executionDays: 30 } });
    edit('format.md', 'NEW');
    await assess();
    expect(keptText(workspace.store)).toContain('OLD');
    await catchUp({ ...workspace, now: () => Date.now() + 31 * DAY });
    expect(keptText(workspace.store).match(/OLD|NEW/g)).toEqual(['NEW']);
  });

  test("loses a forgotten project's files, and no others", async () => {
    const { home, ran, sync, workspace } = await ranWith({ 'format.md': 'PERSONAL' });
    const local = home.skill('local', { root: `${home.project}/.claude/skills` });
    home.write(`${local.folder}/notes.md`, 'PROJECT');
    ran('+', local);
    await sync();
    expect(keptText(workspace.store)).toContain('PROJECT');
    eraseProject(workspace.store, home.project, Date.now());
    expect(keptText(workspace.store).match(/PERSONAL|PROJECT/g)).toEqual(['PERSONAL']);
  });
});

describe('installing an earlier revision that won', () => {
  async function install() {
    const { home, edit, skill, workspace, contender, first } = await ranWith({ 'format.md': 'One', 'same.md': 'Same' });
    edit('format.md', 'Two');
    edit('later.md', 'Later');
    edit('assertions.yaml', 'assertions: []');
    const winner = await contender(`round@${first}`);
    const battle = {
      id: 'b1',
      project: null,
      contenders: [winner],
      outcome: { winner: winner.name },
    } as unknown as Battle;
    const installation = (await planWinnerInstallation(workspace, battle))!;
    installWinner(installation);
    const read = (folder: string) =>
      Object.fromEntries(
        fs
          .readdirSync(folder)
          .filter((name) => name !== 'SKILL.md')
          .map((name) => [name, home.read(`${folder}/${name}`)]),
      );
    return { installed: read(skill.folder), backup: read(installation.backup!) };
  }

  test('brings its files back, and leaves the suite', async () => {
    expect((await install()).installed).toEqual({
      'format.md': 'One',
      'same.md': 'Same',
      'assertions.yaml': 'assertions: []',
    });
  });

  test('keeps a copy of all that it replaces or removes', async () => {
    expect((await install()).backup).toEqual({ 'format.md': 'Two', 'later.md': 'Later' });
  });
});
