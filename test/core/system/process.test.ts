import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { runProcess, runShell } from '../../../src/core/system/process.ts';
import { type Home, newHome } from '../../support/home.ts';

const optionsFor = (home: Home) => ({ cwd: home.project, env: home.env, timeoutMs: 60_000 });

/** Starts a grandchild in a group of its own, as Claude Code's shell is, and notes its id. */
const FAMILY = `const child = require('child_process').spawn('sleep', ['300'], { detached: true, stdio: 'ignore' });
require('fs').writeFileSync('pid.tmp', String(child.pid));
require('fs').renameSync('pid.tmp', 'pid');
if (process.argv[2] === 'flood') setInterval(() => console.log('x'.repeat(1000)), 1);`;

function isRunning(pid: string) {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', pid.trim()], { encoding: 'utf8' });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}

it('hands over input, output and the exit code, and survives input that is not read', async () => {
  const options = optionsFor(newHome());
  expect(await runShell('cat; echo no >&2; exit 3', { ...options, input: 'é' })).toEqual({
    ended: 'exited',
    code: 3,
    stdout: 'é',
    stderr: 'no\n',
  });
  expect((await runShell('true', { ...options, input: 'x'.repeat(1e6) })).code).toBe(0);
  expect((await runProcess('no-such-program', [], options)).ended).toBe('not-started');
});

it('ends a process at the time limit', async () => {
  expect(await runShell('sleep 300', { ...optionsFor(newHome()), timeoutMs: 50 })).toMatchObject({
    ended: 'timed-out',
    code: null,
  });
});

it('ends the whole tree of a process that prints too much', async () => {
  const home = newHome();
  const result = await runProcess('node', [home.write('family.cjs', FAMILY), 'flood'], {
    ...optionsFor(home),
    maxOutputBytes: 5000,
  });
  expect([result.ended, result.stdout.length]).toEqual(['too-much-output', 5000]);
  await expect.poll(() => isRunning(home.read('shop/pid')), { timeout: 30_000 }).toBe(false);
});

it('ends what a finished command left in the background', async () => {
  const { stdout, code } = await runShell('sleep 300 & echo $!', optionsFor(newHome()));
  expect(code).toBe(0);
  await expect.poll(() => isRunning(stdout), { timeout: 30_000 }).toBe(false);
});

it('ends the whole tree on Ctrl-C, and then dies of the signal', async () => {
  const home = newHome();
  const contents = `import { runProcess } from './src/core/system/process.ts';
    runProcess('node', [process.argv[2]], { cwd: process.cwd(), env: process.env, timeoutMs: 300000 });`;
  const outfile = `${home.tmp}/parent.cjs`;
  buildSync({ stdin: { contents, resolveDir: packageFile() }, bundle: true, platform: 'node', outfile });
  const parent = home.spawn('node', [outfile, home.write('family.cjs', FAMILY)]);
  await expect.poll(() => fs.existsSync(`${home.project}/pid`), { timeout: 60_000 }).toBe(true);
  parent.child.kill('SIGINT');
  await parent;
  expect(parent.child.signalCode).toBe('SIGINT');
  await expect.poll(() => isRunning(home.read('shop/pid')), { timeout: 30_000 }).toBe(false);
});
