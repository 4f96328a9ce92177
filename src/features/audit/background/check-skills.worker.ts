import os from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { withoutDeniedSkills } from '../../../engine/catalog/identity/denied-projects.ts';
import { loadSkillIndex } from '../../../engine/catalog/identity/load-skill-index.ts';
import { openSqlite } from '../../../engine/store/sqlite.ts';
import { toStore } from '../../../engine/store/store.ts';
import { checkSkills } from './check-skills.ts';
import type { SkillCheckRequest } from './start-checks.ts';

async function answer({ paths, config, time }: SkillCheckRequest): Promise<void> {
  const store = toStore(openSqlite(paths.database, { readonly: true }), paths.database);
  const workspace = { paths, config, store, now: () => time };
  const checks = await checkSkills(workspace, withoutDeniedSkills(await loadSkillIndex(workspace))).finally(
    store.close,
  );
  parentPort?.postMessage(checks);
}

// The main thread has more to do, so it goes first. Only on Linux does a priority apply to one thread.
if (process.platform === 'linux') os.setPriority(Math.min(19, os.getPriority() + 5));
void answer(workerData);
