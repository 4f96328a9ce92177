import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { removeAbandonedScratchFolders, withScratchFolder } from '../../../src/engine/trials/scratch-folder.ts';
import { newHome } from '../../support/home.ts';

test('a folder that is in use is not removed', async () => {
  const { paths } = newHome();
  await withScratchFolder(paths, async (scratch) => {
    removeAbandonedScratchFolders(paths);
    expect(fs.existsSync(scratch.path)).toBe(true);
  });
});

test('finished work leaves no note and no lock', async () => {
  const { paths } = newHome();
  await withScratchFolder(paths, async () => {});
  expect(fs.readdirSync(path.join(paths.state, 'running'))).toEqual([]);
});

test("an abandoned folder is removed even when its owner's process id is in use again", async () => {
  const home = newHome();
  const noteFor = (folder: string) => path.join(home.paths.state, 'running', path.basename(folder));
  const { folder, note } = await withScratchFolder(home.paths, async ({ path: folder }) => ({
    folder,
    note: home.read(noteFor(folder)),
  }));
  fs.mkdirSync(folder);
  home.write(noteFor(folder), note);
  removeAbandonedScratchFolders(home.paths);
  expect(fs.existsSync(folder)).toBe(false);
});

test.each([
  ['left alone while its owner runs', () => process.pid, true],
  ['removed once its owner has ended', () => spawnSync('true').pid, false],
])('a folder of an earlier version is %s', (_, owner, stays) => {
  const home = newHome();
  const folder = path.dirname(home.write('skill-health-trial-abc/file', ''));
  const note = JSON.stringify({ owner: owner(), folder, child: 0 });
  home.write(path.join(home.paths.state, 'running', path.basename(folder)), note);
  removeAbandonedScratchFolders(home.paths);
  expect(fs.existsSync(folder)).toBe(stays);
});
