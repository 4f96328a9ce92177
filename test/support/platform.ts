import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { quoteForPosix } from '../../src/core/base/strings.ts';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Home } from './home.ts';

const { SKILL_HEALTH_TEST_PWSH: chosen, PATH = '' } = process.env;
const folders = [packageFile('.cache/pwsh/bin'), ...PATH.split(path.delimiter)];
const candidates = chosen ? [chosen] : folders.map((folder) => path.join(folder, 'pwsh'));
const pwsh = candidates.find((file) => fs.existsSync(file));

export const hasPowerShell = pwsh !== undefined;

/** Puts PowerShell on the home's PATH, under its Windows name too. */
export function addPowerShell(home: Home) {
  for (const name of ['pwsh', 'pwsh.exe']) {
    // conda-forge's pwsh is a script that does not work through a link.
    const script = `#!/bin/sh\nexec ${quoteForPosix(pwsh!)} "$@"\n`;
    fs.chmodSync(home.write(path.join(home.bin, name), script), 0o755);
  }
  Object.assign(home.env, { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' });
}

/** Makes the source take that system's branches until the test ends. Paths and processes stay this system's. */
export function pretendPlatform(value: NodeJS.Platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}
