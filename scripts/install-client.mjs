import fs from 'node:fs';
import path from 'node:path';
import { fail, npm, ROOT } from './npm.mjs';

/** Installs a private copy of an agent's client in `.cache`, for the tests to drive. The user's own is left alone. */
export function installClient({ id, title, name, version, finish = () => true }) {
  const folder = path.join(ROOT, '.cache', id);
  const installed = path.join(folder, 'node_modules', name);
  const ready = path.join(folder, `ready-${version}`);
  if (!fs.existsSync(ready) || !fs.existsSync(path.join(installed, 'package.json'))) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
    const done = npm(folder, 'install', '--ignore-scripts', '--include=optional') && finish({ folder, installed });
    if (!done) fail(`${title} ${version} could not be installed.`, 'The cause is above.');
    fs.writeFileSync(ready, '');
  }
  console.log(`${title} ${version} is in ${folder}`);
}
