import path from 'node:path';
import type { Battle, BattlePlan } from '../../core/domain/battle.ts';
import { displayPath, type Terminal, toSingleLine } from '../../core/text/terminal.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import {
  installWinner,
  listRevisionCaveats,
  listUntestedCapabilities,
  planWinnerInstallation,
} from '../../features/battle/install-winner.ts';
import { type BattleDeps, planBattle } from '../../features/battle/plan.ts';
import { runBattle } from '../../features/battle/run.ts';
import { saveTasksForSkill, toSkillPlace } from '../../features/battle/saved-tasks.ts';
import { renderBattlePlan } from '../../features/battle/view/plan.ts';
import { renderBattle } from '../../features/battle/view/result.ts';
import { stderrTerminal, terminal } from '../environment.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { note, print, printFailure, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { confirmSpending, type SpendingFlags } from './confirm-spending.ts';

export interface BattleStepOptions extends BattleDeps, SpendingFlags {
  /** Installs the winner without asking. */
  readonly install?: boolean;
}

async function offerToInstallWinner(workspace: Workspace, battle: Battle, options: BattleStepOptions): Promise<void> {
  const installation = await planWinnerInstallation(workspace, battle);
  if (installation === null) {
    if (options.install) note('Nothing to install: no skill won, or the winner is installed already.');
    return;
  }
  const { winner, file, inPlace, backup } = installation;
  const isOneFile = inPlace && installation.restored.length + installation.removed.length === 0;
  const what = `${toSingleLine(winner.name)} in ${displayPath(stderrTerminal, isOneFile ? file : path.dirname(file))}`;
  const untested = listUntestedCapabilities(winner).join(', ');
  if (untested)
    warn(`${winner.name} has ${untested}, which trials switch off and installing switches on. Read it first.`);
  for (const caveat of listRevisionCaveats(workspace, installation))
    warn(`${winner.name} ${caveat}. Check the file once it is installed.`);
  // --yes agrees to the cost. It does not agree to changing a skill.
  const asking = canAsk() && !options.yes;
  const keeping = backup === null ? '' : ', keeping a copy of what is there';
  if (options.install || (asking && (await confirm(`Install ${what}${keeping}?`)))) {
    installWinner(installation);
    const replaced = backup === null ? '' : ` What it replaced is in ${displayPath(stderrTerminal, backup)}.`;
    note(`Installed ${what}.${replaced}`);
    const installed = inPlace ? winner : { ...winner, file, installedAs: path.basename(path.dirname(file)) };
    const saved = saveTasksForSkill(workspace.paths, toSkillPlace(installed), battle.project, battle);
    if (saved) note(`It keeps this battle's tasks, in ${displayPath(stderrTerminal, saved)}.`);
  } else note(`To install the winner: skill-health battle --resume ${battle.id} --install`);
}

/** Shows the plan, asks, runs with progress, prints the result and offers the winner. A stop sets exit code 2. */
export async function confirmAndRunBattle(
  workspace: Workspace,
  given: Battle,
  options: BattleStepOptions,
): Promise<{ readonly battle: Battle; readonly plan: BattlePlan | null }> {
  let battle = given;
  if (battle.status === 'needs-tasks') {
    const { tasks, suiteFile } = battle;
    printFailure(
      tasks.length > 0 ? `No task in ${suiteFile ?? 'this battle'} is confirmed.` : 'This battle has no tasks.',
      tasks.length > 0
        ? 'Read each prompt and its truth, set "confirmed: true" on those that may run, and run this again.'
        : 'Give --tasks FILE, with an id, a prompt and "confirmed: true" under "tasks:". Or let skill-health pick draft some.',
    );
    return { battle, plan: null };
  }
  const plan = battle.status === 'done' ? null : await planBattle(workspace, battle, options);
  if (plan) {
    const render = (target: Terminal): string => renderBattlePlan(target, plan);
    const isFree = plan.toRun.calls + plan.toJudge.calls === 0;
    if (!(await confirmSpending({ ...plan, render, isFree }, options))) return { battle, plan };
    battle = await withProgress((report) => runBattle(workspace, given, { ...options, report }));
  }
  if (battle.stop?.kind === 'task' && battle.outcome.standings.every(({ trials }) => trials === 0)) {
    printFailure(battle.stop.message, 'No trial has run.');
    return { battle, plan };
  }
  if (!options.json) print(`${plan ? '\n' : ''}${renderBattle(terminal, battle)}`);
  if (battle.stop === null) await offerToInstallWinner(workspace, battle, options);
  else if (options.json) printFailure(battle.stop.message, `Continue with: skill-health battle --resume ${battle.id}`);
  else process.exitCode = 2;
  return { battle, plan };
}
