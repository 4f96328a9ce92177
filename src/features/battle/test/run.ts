import path from 'node:path';
import { digest } from '../../../core/base/digest.ts';
import type { Battle } from '../../../core/domain/battle.ts';
import { formatUsd, roundUsd } from '../../../core/domain/model-call.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { markdownCode } from '../../../core/text/markdown.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { filterByContender } from '../outcome.ts';
import type { BattleDeps } from '../plan.ts';
import { runScheduledTrials } from '../run-trials.ts';
import { scheduleTrials } from '../trial-schedule.ts';
import { describeEarlyStop } from '../view/result.ts';
import { renderTestMarkdown } from '../view/test-markdown.ts';
import type { SkillTest } from './prepare.ts';
import { countTrials, type SkillTestResult, summarizeTask, type TestVerdict } from './result.ts';

/** The result of a test that ran no trial. */
export function toUnrunResult({ skill, against, battle, notes }: SkillTest): SkillTestResult {
  const nothing = {
    score: null,
    costUsd: 0,
    report: null,
    standings: [],
    tasks: [],
    trials: countTrials([]),
    stop: null,
  };
  return { ...nothing, skill: skill.name, against, verdict: battle === null ? 'unchanged' : null, caveats: notes };
}

function toVerdict({ contenders }: Battle, winner: string | null): TestVerdict {
  if (winner === null) return 'no-clear-change';
  return winner === contenders[0]?.name ? 'better' : 'worse';
}

/** One file for each skill and project, so that an edit loop leaves no pile of them. `forget` finds it by the project. */
function writeTestReport({ paths }: Workspace, result: SkillTestResult): string {
  const name = `test-${result.skill.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 60)}-${digest(paths.cwd, result.skill).slice(0, 8)}.md`;
  const file = path.join(paths.state, 'battles', name);
  writePrivateFile(file, `${renderTestMarkdown(result)}\nProject: ${markdownCode(paths.cwd)}\n`);
  return file;
}

export async function runSkillTest(workspace: Workspace, test: SkillTest, deps: BattleDeps): Promise<SkillTestResult> {
  const { battle, against, notes } = test;
  if (battle === null) return toUnrunResult(test);
  const { judge, budget, report } = deps;
  const schedule = await scheduleTrials(workspace.paths, battle, judge);
  const { scored, outcome, stop } = await runScheduledTrials(workspace, battle, schedule, deps, ({ length }) =>
    report?.(`Trials: ${length} of ${schedule.entries.length} done, ${formatUsd(budget.spentUsd())} spent`),
  );
  const standings = battle.contenders.flatMap(({ name }) => outcome.standings.find((one) => one.name === name) ?? []);
  const isBlind = stop === null && standings.length > 1 && standings.every(({ score }) => !score);
  const blind = 'Both versions scored zero, so a worse one would pass too. Fix the tasks before you rely on this gate.';
  const result: SkillTestResult = {
    ...toUnrunResult(test),
    score: standings[0]?.score ?? null,
    verdict: against === null || stop ? null : toVerdict(battle, outcome.winner),
    costUsd: roundUsd(budget.spentUsd()),
    standings,
    tasks: schedule.tasks
      .map((task) => summarizeTask(battle, task, scored))
      .filter(({ assertions, score }) => assertions.length > 0 || score !== null),
    trials: countTrials(filterByContender(scored, battle.contenders[0]?.name ?? '')),
    caveats: [
      ...notes,
      ...(outcome.stoppedEarly ? [describeEarlyStop(outcome.stoppedEarly, battle.settings.repeats)] : []),
      ...(isBlind ? [blind] : []),
      ...outcome.caveats,
    ],
    stop,
  };
  return stop ? result : { ...result, report: writeTestReport(workspace, result) };
}
