import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export function fail(cause, nextStep) {
  console.error(`error: ${cause}\n${nextStep}`);
  process.exit(2);
}

/** Runs npm on one folder, with its output on stderr. Says whether it succeeded. */
export function npm(folder, ...args) {
  // On Windows `npm` is a batch file, which cannot be started without a shell.
  const besideNode = path.join(path.dirname(process.execPath), 'node_modules', 'npm', 'bin', 'npm-cli.js');
  const caller = process.env.npm_execpath ?? (process.platform === 'win32' ? besideNode : undefined);
  const [program, ...first] = caller?.endsWith('npm-cli.js') ? [process.execPath, caller] : ['npm'];
  // `npm install -g` and `npm pack --dry-run` hand their flags down to whatever their scripts start.
  const here = ['--global=false', '--location=project', '--dry-run=false', '--prefix', folder];
  const options = { cwd: folder, stdio: ['ignore', 2, 2] };
  return spawnSync(program, [...first, ...args, ...here, '--no-audit', '--no-fund'], options).status === 0;
}
