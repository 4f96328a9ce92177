import fs from 'node:fs';
import path from 'node:path';
import { quoteForPosix } from '../../../core/base/strings.ts';
import { readText } from '../../../core/system/read-text.ts';
import { extractErrorMessage } from '../audit-process.ts';
import { BILLED_KEYS, type ScheduledEnvironment } from './environment.ts';
import type { LaunchHistory } from './types.ts';

const ABOUT = 'Written by `skill-health schedule install`. It notes each run in this folder, for `schedule status`.';
const ARGUMENTS = 'audit --due --quiet';
const NOT_FOUND = 'Found no working Node with skill-health. Install it again, then run: skill-health schedule install';

/** Where Node turns up again after an upgrade has taken away the folder that PATH named. */
const NODE_FOLDERS = [
  '"$HOME"/.nvm/versions/node/*/bin',
  '"$HOME"/.local/share/fnm/aliases/default/bin',
  '"$HOME/Library/Application Support/fnm/aliases/default/bin"',
  '"$HOME"/.volta/bin',
  '"$HOME"/.asdf/shims',
  '"$HOME"/.local/share/mise/shims',
  '/opt/homebrew/bin',
  '/usr/local/bin',
];

/** It is a shell script so that a run is noted even when there is no Node to do it. */
export function buildShellLauncher(folder: string, { variables, script }: ScheduledEnvironment): string {
  return `#!/bin/sh
# ${ABOUT}
cd ${quoteForPosix(folder)} || exit 1
unset NODE_OPTIONS ${BILLED_KEYS.join(' ')}
${variables.map(([name, value]) => `export ${name}=${quoteForPosix(value)}`).join('\n')}
node=${quoteForPosix(process.execPath)}
script=${quoteForPosix(script)}

# Runs the audit and ends the search, if this command is a skill-health that passes the probe.
attempt() {
  if "$@" "$probe" >/dev/null 2>&1; then exec "$@" ${ARGUMENTS}; fi
}

search() {
  probe=$1
  PATH=$saved
  attempt node "$script"
  attempt skill-health
  for bin in ${NODE_FOLDERS.join(' \\\n    ')}; do
    PATH=$bin:$saved
    attempt "$bin/skill-health"
    attempt "$bin/node" "$script"
  done
}

# SQLite is built for one Node, so one that can open the database is sought first. Any other can at least say why not.
audit() {
  saved=$PATH
  probe=--version
  attempt "$node" "$script"
  search sync
  search --version
  echo '${NOT_FOUND}' >&2
  exit 127
}

echo >started
said=$(audit 2>&1 >/dev/null)
code=$?
[ "$code" -eq 0 ] || printf '%s\\n' "\${said:-The audit ended with exit code $code.}" >last-error
echo "$code" >finished
exit "$code"
`;
}

export function buildBatchLauncher({ variables, script }: ScheduledEnvironment): string {
  const set = (name: string, value: string): string => `set "${name}=${value.replaceAll('%', '%%')}"`;
  return `@echo off
chcp 65001 >nul
rem ${ABOUT}
setlocal DisableDelayedExpansion
cd /d "%~dp0"
${['NODE_OPTIONS', ...BILLED_KEYS].map((name) => set(name, '')).join('\n')}
${variables.map(([name, value]) => set(name, value)).join('\n')}
${set('node', process.execPath)}
${set('script', script)}
if not exist "%node%" set "node=node"
echo.>started
if not exist "%script%" goto moved
"%node%" "%script%" ${ARGUMENTS} >nul 2>said
goto done
:moved
call skill-health ${ARGUMENTS} >nul 2>said
:done
set "code=%errorlevel%"
if not "%code%"=="0" copy /y said last-error >nul
del said
>finished echo %code%
exit /b %code%
`.replaceAll('\n', '\r\n');
}

/** The files' own times say when, since `date` differs from one system to the next. */
export function readLaunchHistory(folder: string): LaunchHistory {
  const note = (name: string): { at: number; text: string } | null => {
    const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    return stats ? { at: Math.trunc(stats.mtimeMs), text: readText(path.join(folder, name))?.trim() ?? '' } : null;
  };
  const [started, finished, error] = ['started', 'finished', 'last-error'].map(note);
  const ended = started && finished && finished.at >= started.at && /^-?\d+$/.test(finished.text);
  return {
    lastRun: started ? { at: started.at, code: ended ? Number(finished.text) : null } : null,
    lastError: error ? { at: error.at, message: extractErrorMessage(error.text) } : null,
  };
}
