import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../../core/system/package-file.ts';
import { turnOffInlining } from '../../../core/system/turn-off-inlining.ts';
import type { SkillIndex } from '../../../engine/catalog/identity/types.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import type { SkillChecks } from './check-skills.ts';

export interface SkillCheckRequest extends Pick<Workspace, 'paths' | 'config'> {
  readonly time: number;
}

/** The thread may only read the database, so load the skill index first: that stores what it learns. */
export async function checkSkillsOnThread({ paths, config, now }: Workspace): Promise<SkillChecks> {
  const workerData: SkillCheckRequest = { paths: { ...paths, env: { ...paths.env } }, config, time: now() };
  turnOffInlining();
  const worker = new Worker(packageFile('dist', 'check-skills.worker.js'), { execArgv: [], workerData });
  const [checks] = await once(worker, 'message');
  return checks;
}

/** Starts `checkSkills` on another thread, and returns a function that waits for the result. */
export function startSkillChecks(workspace: Workspace, index: SkillIndex): () => Promise<SkillChecks> {
  // An error loses its class and its hint between threads, so after one the work is done again on this thread.
  const checks = checkSkillsOnThread(workspace).catch(() => null);
  return async () => (await checks) ?? (await import('./check-skills.ts')).checkSkills(workspace, index);
}
