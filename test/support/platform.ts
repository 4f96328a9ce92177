import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Home } from './home.ts';

const { SKILL_HEALTH_TEST_PWSH: chosen, PATH = '' } = process.env;
const candidates = chosen ? [chosen] : PATH.split(path.delimiter).map((folder) => path.join(folder, 'pwsh'));
const pwsh = candidates.find((file) => fs.existsSync(file));

export const hasPowerShell = pwsh !== undefined;

/** Puts PowerShell on the home's PATH, under its Windows name too. */
export function addPowerShell(home: Home) {
  for (const name of ['pwsh', 'pwsh.exe']) fs.symlinkSync(pwsh!, path.join(home.bin, name));
  Object.assign(home.env, { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' });
}

/** Makes the source take that system's branches until the test ends. Paths and processes stay this system's. */
export function pretendPlatform(value: NodeJS.Platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}
