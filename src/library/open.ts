import fs from 'node:fs';
import { UserError } from '../core/base/user-error.ts';
import { loadConfig } from '../core/system/load-config.ts';
import { type Paths, resolvePaths, resolveUserPath } from '../core/system/paths.ts';
import { markAsLibrary } from '../core/system/process-owner.ts';
import { catchUp } from '../engine/ingest/catch-up.ts';
import { explainStoreError } from '../engine/store/store.ts';
import { openWorkspace, type Workspace } from '../engine/store/workspace.ts';
import type { Open, OpenOptions, SkillHealth } from './api.ts';
import { type Host, listCatchUpWarnings, openIfReadOnly } from './host.ts';
import * as methods from './methods.ts';
import { parseArgument, SCHEMAS } from './options.ts';

type Method = (host: methods.LibraryHost, ...given: unknown[]) => Promise<unknown>;

/** These belong to the environment's Claude Code folder, and would mix its history with that of another. */
const NO_OTHER_HISTORY = { SKILL_HEALTH_HOME: undefined, TELEMETRY_FILE: undefined, TELEMETRY_DIR: undefined };

function choosePaths({ claudeDir, stateDir, cwd }: OpenOptions): Paths {
  // biome-ignore lint/style/noProcessEnv: the library reads the environment once, here
  const env = { ...process.env };
  const usual = resolvePaths(env, process.cwd());
  const folder = resolveUserPath(usual, cwd ?? '.');
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${folder} is not a folder.`, "Give a project's folder as cwd, or leave it out.");
  // Transcripts record the folder that a link leads to.
  const project = fs.realpathSync(folder);
  const claude = claudeDir && resolveUserPath({ ...usual, cwd: project }, claudeDir);
  const other = claude && claude !== usual.claude && { ...NO_OTHER_HISTORY, CLAUDE_CONFIG_DIR: claude };
  return resolvePaths({ ...env, ...other, ...(stateDir && { SKILL_HEALTH_HOME: stateDir }) }, project);
}

/** Each call opens the database for itself, as a command does, so it sees the config and the skills as they are now. */
async function runMethod(paths: Paths, warn: Host['warn'], method: Method, given: unknown[]): Promise<unknown> {
  let opened: Workspace | null = null;
  const openToWrite: methods.LibraryHost['openToWrite'] = async () => {
    opened = await openWorkspace(paths);
    const result = await catchUp(opened);
    if (result.clockWarning) warn(result.clockWarning);
    for (const warning of listCatchUpWarnings(result, false)) warn(warning);
    return { workspace: opened, problems: result.problems };
  };
  const openToRead = async (): Promise<Workspace> => {
    opened = await openIfReadOnly(paths, warn);
    return opened ?? (await openToWrite()).workspace;
  };
  const close = (): void => opened?.store.close();
  try {
    // As with --json, no key is undefined, and the caller gets no object that we keep.
    return JSON.parse(JSON.stringify(await method({ paths, warn, openToRead, openToWrite }, ...given)));
  } catch (error) {
    throw explainStoreError(error, paths.database);
  } finally {
    close();
  }
}

export const open: Open = async (options = {}) => {
  markAsLibrary();
  const { onWarning = () => {}, ...folders } = parseArgument('open', SCHEMAS.open, options);
  const paths = choosePaths(folders);
  await loadConfig(paths.config);
  const pending = new Set<Promise<unknown>>();
  let isClosed = false;
  const bind =
    (method: Method) =>
    async (...given: unknown[]): Promise<unknown> => {
      if (isClosed) throw new UserError('This skill-health has been closed.', 'Call open() again.');
      const call = runMethod(paths, onWarning, method, given);
      pending.add(call);
      return call.finally(() => pending.delete(call));
    };
  const close = async (): Promise<void> => {
    isClosed = true;
    await Promise.allSettled(pending);
  };
  const bound = Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, bind(method)]));
  return { ...bound, close } as SkillHealth;
};
