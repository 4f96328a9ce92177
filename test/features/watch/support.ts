import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { shellQuote } from '../../../src/core/base/strings.ts';
import type { Home } from '../../support/home.ts';

/** BusyBox lets only root name a crontab folder. */
export const hasCron = process.getuid?.() === 0 && spawnSync('busybox', ['crond', '--help']).stderr?.includes('-c DIR');

/** Puts a program first on the home's PATH. */
export function program(home: Home, name: string, script: string) {
  fs.chmodSync(home.write(path.join(home.bin, name), `#!/bin/sh\n${script}\n`), 0o755);
}

/** Stands in for a scheduler's program, so that the machine's own is never reached. Gives what it was called with. */
export function recorded(home: Home, name: string, script = '') {
  const log = home.write(path.join(home.root, `${name}.log`), '');
  program(home, name, `echo "$*" >> ${shellQuote(log)}\n${script}`);
  return () => home.read(log).split('\n').slice(0, -1);
}

/** A real `crontab` on a folder of the home's own. */
export function ownCrontab(home: Home) {
  const folder = path.join(home.root, 'crontabs');
  fs.mkdirSync(folder);
  program(home, 'crontab', `exec busybox crontab -c ${shellQuote(folder)} "$@"`);
  return { folder, file: path.join(folder, 'root') };
}

/** The limit only catches a hang. */
export function eventually<T>(check: () => T | Promise<T>, timeout = 40_000) {
  return vi.waitFor(check, { timeout, interval: 200 });
}
