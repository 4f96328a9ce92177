// Installs what a fresh clone lacks. It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fail, npm, ROOT } from './npm.mjs';

const [major, minor] = process.versions.node.split('.').map(Number);
/** The choice that src/engine/store/sqlite.ts makes. */
const SQLITE = major >= 22 ? 'better-sqlite3' : 'better-sqlite3-12';

const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(ROOT, ...parts), 'utf8'));

function installMissing(names) {
  if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
    fail(`skill-health does not run on Node ${process.versions.node}.`, 'Use Node 20.19, or 22.12 or later.');
  }
  const locked = readJson('package-lock.json').packages;
  const isCurrent = (name) =>
    fs.existsSync(path.join(ROOT, 'node_modules', name, 'package.json')) &&
    readJson('node_modules', name, 'package.json').version === locked[`node_modules/${name}`]?.version;
  if (names.every(isCurrent)) return;
  // `npm ci` would empty the folder that the link leads to.
  if (fs.lstatSync(path.join(ROOT, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    const missing = names.filter((name) => !isCurrent(name)).join(', ');
    fail(`node_modules is a link to a folder that lacks ${missing}.`, 'Remove the link and run this again.');
  }
  console.error('Installing packages…');
  // Only SQLite on Node 20 needs its install script, and that is run by name below.
  if (!npm(ROOT, 'ci', '--ignore-scripts', '--include=dev', '--include=optional')) {
    fail('npm could not install the packages.', 'Its own message is above. Put that right and run this again.');
  }
}

const tools = () => Object.keys(readJson('package.json').devDependencies);

function sqliteLoads() {
  return spawnSync(process.execPath, ['-e', `new (require('${SQLITE}'))(':memory:')`], { cwd: ROOT }).status === 0;
}

export function readyToBuild() {
  installMissing(tools());
}

export function readyToRun() {
  installMissing([...tools(), SQLITE]);
  if (sqliteLoads()) return;
  console.error('Setting up SQLite. With no prebuilt binary to download it is compiled, which takes a minute or two…');
  process.env.JOBS ??= 'max';
  npm(ROOT, 'rebuild', SQLITE, '--ignore-scripts=false');
  if (!sqliteLoads()) {
    fail(
      `The SQLite module ${SQLITE} could not be set up for Node ${process.versions.node}.`,
      'Install python3, make and a C++ compiler and run this again. Node 22.12 or later usually needs none of them.',
    );
  }
}
