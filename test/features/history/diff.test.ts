import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { renderDiff } from '../../../src/features/history/view/diff.ts';
import { newVersionedSkill } from '../../engine/catalog/versions/support.ts';
import { newHome } from '../../support/home.ts';

const terminal = { width: 200, colour: false, home: '' };
const changesOf = ({ files }: { files: readonly { path: string; change: string }[] }) =>
  files.map(({ path, change }) => `${path} ${change}`);

async function ranOnce() {
  const library = await newVersionedSkill();
  library.edit('format.md', 'One\n');
  library.ran('+');
  await library.sync();
  return library;
}

describe('between revisions', () => {
  test('it goes from the last one that differs to the installed one', async () => {
    const { edit, ran, diff, sync } = await ranOnce();
    edit('format.md', 'Two\n');
    ran('+');
    await sync();
    edit('format.md', 'Three\n');
    expect((await diff()).files).toEqual([
      {
        path: 'format.md',
        change: 'edited',
        patch: '--- a/format.md\n+++ b/format.md\n@@ -1,1 +1,1 @@\n-Two\n+Three\n',
      },
    ]);
  });

  test('after an undone edit, it shows the undoing', async () => {
    const { edit, diff } = await ranOnce();
    edit('format.md', 'Two\n');
    await diff();
    edit('format.md', 'One\n');
    expect((await diff()).files[0]?.patch).toContain('-Two\n+One');
  });

  test('it takes two ids in either order', async () => {
    const { edit, diff } = await ranOnce();
    edit('added.md', 'More\n');
    const { from, to } = await diff();
    expect(changesOf(await diff(to.name, from!.name))).toEqual(['added.md removed']);
  });

  test('the command takes the ids that history shows', async () => {
    const { home, edit, ran } = await ranOnce();
    edit('format.md', 'Two\n');
    ran('+');
    home.env.COLUMNS = '200';
    const later = /\b[0-9a-f]{8}\.2\b/.exec((await home.ok('history', 'round')).stdout)![0];
    expect((await home.ok('diff', 'round', later.slice(0, 8), later)).stdout).toContain('\n-One\n+Two\n');
  });

  test('it names a binary file and a change of mode', async () => {
    const { edit, skill, diff } = await ranOnce();
    edit('logo.png', Buffer.from([0, 1]));
    fs.chmodSync(`${skill.folder}/format.md`, 0o755);
    expect(renderDiff(terminal, await diff())).toMatch(/format.md: made executable\n\nlogo.png: added \(not shown/);
  });

  test("a text known from a transcript is compared by its body, with the file's line numbers", async () => {
    const { skill, ran, diff } = await newVersionedSkill();
    ran('+', { ...skill, body: 'Older steps.\n' });
    expect((await diff()).files[0]?.patch).toContain(
      '@@ -3,4 +3,4 @@\n description: Does round. Use when asked for round.\n ---\n \n-Older steps.\n+Steps for round.\n',
    );
  });

  test('a skill that is gone is compared with its last text', async () => {
    const { skill, ran, diff } = await newVersionedSkill();
    fs.rmSync(skill.folder, { recursive: true });
    for (const body of ['First.\n', 'Second.\n']) ran('+', { ...skill, body });
    expect((await diff()).files[0]?.patch).toContain('-First.\n+Second.\n');
  });

  test('with one revision it says so', async () => {
    const { diff } = await ranOnce();
    expect(renderDiff(terminal, await diff())).toMatch(/^No earlier revision of round is known/);
  });

  test('an unknown word is an error that lists the revisions', async () => {
    const { diff } = await ranOnce();
    await expect(diff('--all')).rejects.toMatchObject({
      message: expect.stringContaining('neither a revision of round nor a git ref'),
      hint: expect.stringMatching(/oldest first: [0-9a-f]{8}\./),
    });
  });

  test('control characters in a file do not reach the terminal', async () => {
    const { edit, diff } = await ranOnce();
    edit('format.md', '\u001b]0;title\u0007\n');
    expect(renderDiff(terminal, await diff())).toContain('+\ufffd]0;title\ufffd');
  });
});

describe('between git refs', () => {
  /** The home folder is the repository. It has an empty commit, and then one with the skill. */
  async function committed() {
    const library = await ranOnce();
    const { home, skill, edit } = library;
    const git = (...args: string[]) => home.git('-C', home.dir, ...args);
    git('init', '-qb', 'team/main');
    git('commit', '-qm', 'Start', '--allow-empty');
    edit('assertions.yaml', 'assertions: []');
    edit('ré sumé.bin', Buffer.from([0, 255, 10]));
    home.write('shared/style.md', 'Plain\n');
    fs.symlinkSync('../../../shared', `${skill.folder}/shared`);
    fs.symlinkSync('../../../shared/style.md', `${skill.folder}/style.md`);
    git('add', skill.folder, 'shared');
    git('commit', '-qm', 'Add round');
    return library;
  }

  test('an untouched folder has no changes, with links, binary files and a suite in it', async () => {
    expect((await (await committed()).diff('HEAD')).files).toEqual([]);
  });

  test('it shows an edit that is not committed', async () => {
    const { edit, diff } = await committed();
    edit('format.md', 'Two\n');
    expect((await diff('HEAD')).files.map(({ patch }) => patch)).toEqual([expect.stringContaining('-One\n+Two')]);
  });

  test('a commit from before the skill shows it as added', async () => {
    expect(changesOf(await (await committed()).diff('HEAD~1', 'HEAD')).slice(0, 2)).toEqual([
      'SKILL.md added',
      'format.md added',
    ]);
  });

  test('skill@REF is a contender with the files of that commit', async () => {
    const { edit, contender } = await committed();
    edit('format.md', 'Two\n');
    expect((await contender('round@team/main')).texts).toMatchObject({
      'format.md': 'One\n',
      'shared/style.md': 'Plain\n',
    });
  });
});

test('the command that it suggests repeats the run id that chose the skill', async () => {
  const home = newHome();
  home.session().typed(home.skill('ship')).reply('Shipped.').save();
  const id = /\b[\da-f]{8}\b/.exec((await home.ok('history', 'ship')).stdout)?.[0] ?? '';
  expect((await home.ok('diff', id)).stdout.replace(/\s+/g, ' ')).toContain(`skill-health diff ${id} `);
});
