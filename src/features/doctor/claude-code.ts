import { describeClaudePayer, findHeadlessObstacle } from '../../agents/claude/headless/client.ts';
import { readClaudeVersion } from '../../agents/claude/hooks/obstacles.ts';
import type { Config } from '../../core/system/config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { type CheckOutcome, checkWarning, failedCheck, passedCheck, skippedCheck } from './result.ts';

const WITHOUT_MODEL_NOTE = 'Usage, lint and checks still work. Judged assertions, battles and trigger tests do not.';

/** Most commands need no model, so a missing one is a failure only when audits have a budget for it. */
export async function checkClaudeCode(paths: Paths, config: Config, scratch: string): Promise<CheckOutcome[]> {
  const problem = config.budget.weeklyUsd > 0 && config.judge.command === null ? failedCheck : checkWarning;
  // Claude Code normally runs in our state folder, which may itself be broken.
  const from = { ...paths, state: scratch, cwd: scratch };
  const obstacle = await findHeadlessObstacle(from);
  if (obstacle) {
    // An obstacle's last sentence is its fix.
    const cut = obstacle.lastIndexOf('. ') + 1;
    return [
      problem(`${obstacle.slice(0, cut)} ${WITHOUT_MODEL_NOTE}`, obstacle.slice(cut).trim()),
      { check: 'login', ...skippedCheck('It needs a working Claude Code.') },
    ];
  }
  const [version, payer] = await Promise.all([readClaudeVersion(from), describeClaudePayer(from)]);
  const login =
    payer === null
      ? problem(`Claude Code is not logged in. ${WITHOUT_MODEL_NOTE}`, 'Run `claude auth login`.')
      : passedCheck(`Model calls would be paid by ${payer}. None was made to test it.`);
  return [passedCheck(`Claude Code ${version} runs as "${paths.claudeProgram}".`), { check: 'login', ...login }];
}
