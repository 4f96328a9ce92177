import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from './paths.ts';
import { readText } from './read-text.ts';

type ProgramCall = [program: string, args: readonly string[]];

const WINDOWS_EXTENSIONS = ['.exe', '.com', '.cmd', '.bat'];
/** The last line of the batch file that npm writes for a command: `"%dp0%\node_modules\tool\cli.js" %*`. */
const NPM_SHIM = /"%dp0%\\([^"%]+)"\s+%\*\s*$/;

/** Windows ignores the case of a variable's name, and a copy of the environment usually has `Path`. */
function readWindowsVariable(env: Environment, name: string): string {
  return env[name] ?? Object.entries(env).find(([other]) => other.toUpperCase() === name)?.[1] ?? '';
}

/** Unlike Windows itself, this does not look in the working folder, which may hold someone else's repository. */
function listOnPath(program: string, env: Environment): string[] {
  const folders = readWindowsVariable(env, 'PATH').replaceAll('"', '').split(path.delimiter);
  const places = path.isAbsolute(program)
    ? [program]
    : folders.flatMap((folder) => (path.isAbsolute(folder) ? path.join(folder, program) : []));
  const extensions = WINDOWS_EXTENSIONS.includes(path.extname(program).toLowerCase()) ? [''] : WINDOWS_EXTENSIONS;
  return places.flatMap((place) => extensions.map((extension) => place + extension)).filter(fs.existsSync);
}

/**
 * The file to start for a program's name on Windows, or null. npm's batch file is skipped for the program that it
 * starts, since cmd.exe takes no line break in an argument, and no more than 8,191 characters.
 */
function findWindowsProgram(program: string, env: Environment): string | null {
  const [file = null] = listOnPath(program, env);
  if (file === null || !/\.cmd$/i.test(file)) return file;
  const target = NPM_SHIM.exec(readText(file) ?? '')?.[1];
  return target ? path.join(path.dirname(file), ...target.split('\\')) : file;
}

/** What to spawn for a program's name. Throws as `spawn` does when Windows has no such program. */
export function toProgramCall(program: string, args: readonly string[], env: Environment): ProgramCall {
  if (process.platform !== 'win32') return [program, args];
  const file = findWindowsProgram(program, env);
  if (file === null) throw new Error(`spawn ${program} ENOENT`);
  return /\.[cm]?js$/.test(file) ? [process.execPath, [file, ...args]] : [file, args];
}

/** A bare `bash` on Windows is absent or is WSL's, so Git's is found from where git is. */
function findGitBash(env: Environment): string | undefined {
  const gitFolders = [
    ...listOnPath('git', env).flatMap((git) => [path.join(git, '../..'), path.join(git, '../../..')]),
    path.join(readWindowsVariable(env, 'PROGRAMFILES') || 'C:\\Program Files', 'Git'),
  ];
  const candidates = gitFolders.map((folder) => path.join(folder, 'bin', 'bash.exe'));
  return [env.CLAUDE_CODE_GIT_BASH_PATH ?? '', ...candidates].find(fs.existsSync);
}

/** The program and arguments that run a command line as Claude Code runs a hook's: on Windows, Git Bash or else PowerShell. */
export function toShellCall(command: string, env: Environment): ProgramCall {
  const shell = process.platform === 'win32' ? findGitBash(env) : '/bin/sh';
  if (shell) return [shell, ['-c', command]];
  return [findWindowsProgram('pwsh', env) ?? 'powershell', ['-NoProfile', '-NonInteractive', '-Command', command]];
}
