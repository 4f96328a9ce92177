import { claudePayer, headlessObstacle } from '../../agents/claude/headless.ts';
import { claudeVersion } from '../../agents/claude/hook-obstacles.ts';
import type { Config } from '../../core/system/config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { type Diagnosis, failed, passed, skipped, warned } from './diagnosis.ts';

const WITHOUT = 'Usage, lint and checks still work. Judged assertions, battles and trigger tests do not.';

/** Most commands need no model, so a missing one is a failure only when audits have been given money for it. */
export async function checkClient(paths: Paths, config: Config, scratch: string): Promise<Diagnosis[]> {
  const diagnose = config.budget.weeklyUsd > 0 && config.judge.command === null ? failed : warned;
  // Claude Code is usually asked from within our own folder, which may be what is broken.
  const from = { ...paths, state: scratch, cwd: scratch };
  const obstacle = await headlessObstacle(from);
  if (obstacle) {
    // An obstacle's last sentence is its fix.
    const cut = obstacle.lastIndexOf('. ') + 1;
    return [
      diagnose('claude', `${obstacle.slice(0, cut)} ${WITHOUT}`, obstacle.slice(cut).trim()),
      skipped('login', 'It needs a working Claude Code.'),
    ];
  }
  const [version, payer] = await Promise.all([claudeVersion(from), claudePayer(from)]);
  return [
    passed('claude', `Claude Code ${version} runs as "${paths.claudeProgram}".`),
    payer === null
      ? diagnose('login', `Claude Code is not logged in. ${WITHOUT}`, 'Run `claude auth login`.')
      : passed('login', `Model calls would be paid by ${payer}. None was made to test it.`),
  ];
}
