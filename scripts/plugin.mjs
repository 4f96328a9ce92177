// `skill-health` for the Claude Code plugin. The client installs our packages but runs no script of ours, so the first
// command of each version builds it. Only Node's own modules can be imported before that.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, ROOT } from './npm.mjs';

/** Written after the build, so that one that was cut short is made again. */
const BUILT = path.join(ROOT, 'dist', 'built');
/** Each version of Node needs its own SQLite, and projects may differ in their Node. */
const READY = path.join(ROOT, 'dist', `ready-${process.versions.modules}`);
const LOCK = path.join(ROOT, '.cache', 'plugin-setup');
const LOCK_EXPIRES_MS = 10 * 60_000;

const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A plugin that was added as a folder changes in place. */
function isBuilt() {
  const source = path.join(ROOT, 'src');
  const builtAt = changedAt(BUILT);
  const inputs = ['../package-lock.json', ...fs.readdirSync(source, { recursive: true })];
  return inputs.every((file) => changedAt(path.join(source, file)) < builtAt);
}

function isLockAbandoned() {
  try {
    process.kill(Number(fs.readFileSync(LOCK, 'utf8')), 0);
    return Date.now() - changedAt(LOCK) > LOCK_EXPIRES_MS;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Two sessions may start their first commands together. */
async function takeLock() {
  for (;;) {
    try {
      fs.mkdirSync(path.dirname(LOCK), { recursive: true });
      return fs.writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (error.code !== 'EEXIST') fail(error.message, `The plugin builds itself once, and needs to write to ${ROOT}`);
    }
    if (isLockAbandoned()) fs.rmSync(LOCK, { force: true });
    else await sleep(250);
  }
}

/** A script's output goes to stderr, because stdout is for the command's JSON. */
const runScript = (name) =>
  spawnSync(process.execPath, [path.join(ROOT, 'scripts', name)], { cwd: ROOT, stdio: ['ignore', 2, 2] }).status === 0;

function prepare() {
  // ready.mjs names the next step itself.
  if (!runScript('ready.mjs')) process.exit(2);
  if (!isBuilt()) {
    if (!runScript('build.mjs')) {
      const reinstall = `npm ci --ignore-scripts --include=dev --prefix "${path.resolve(ROOT)}"`;
      fail('The plugin could not be built. Your history is untouched.', `Run this, and try again: ${reinstall}`);
    }
    fs.writeFileSync(BUILT, '');
  }
  fs.writeFileSync(READY, '');
}

/** A failure leaves the lock behind, where the next command finds that its owner has ended. */
async function setUp() {
  await takeLock();
  console.error('Setting up skill-health, once for this version…');
  prepare();
  fs.rmSync(LOCK, { force: true });
}

/** An installed version lies in <plugins>/cache/<marketplace>/<plugin>/<version>, which is deleted after an update. */
function installLastingLauncher() {
  const [cache, marketplace, plugin] = path.resolve(ROOT).split(path.sep).slice(-4);
  const plugins = path.resolve(ROOT, '../../../..');
  if (cache !== 'cache' || !fs.existsSync(path.join(plugins, 'installed_plugins.json'))) return;
  const launcher = path.join(plugins, 'data', `${plugin}-${marketplace}`, 'skill-health.mjs');
  const text = fs.readFileSync(path.join(ROOT, 'scripts', 'plugin-launcher.mjs'), 'utf8');
  if (!fs.existsSync(launcher) || fs.readFileSync(launcher, 'utf8') !== text) {
    fs.mkdirSync(path.dirname(launcher), { recursive: true });
    fs.writeFileSync(launcher, text);
  }
  process.env.SKILL_HEALTH_LAUNCHER = launcher;
}

if (!fs.existsSync(READY) || !isBuilt()) await setUp();
installLastingLauncher();
createRequire(import.meta.url)('../dist/skill-health.js');
