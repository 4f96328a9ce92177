import path from 'node:path';
import { UserError } from '../core/base/user-error.ts';
import type { Battle, BattlePlan } from '../core/domain/battle.ts';
import { oneLine, shownPath } from '../core/text/terminal.ts';
import type { Workspace } from '../engine/store/workspace.ts';
import { install, lossesIn, planInstallation, untriedPowers } from '../features/battle/install-winner.ts';
import { type Means, planBattle } from '../features/battle/plan.ts';
import { runBattle } from '../features/battle/run.ts';
import { renderBattle } from '../features/battle/view/battle.ts';
import { renderPlan } from '../features/battle/view/battle-plan.ts';
import { canAsk, confirm } from './ask.ts';
import { sideTerminal, terminal } from './environment.ts';
import { note, print, printError, warn } from './output.ts';
import { withProgress } from './progress.ts';

export interface Conduct extends Means {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  /** Installs the winner without asking. */
  readonly install?: boolean;
  /** Leaves stdout to the caller, as for `--json`. */
  readonly silent?: boolean;
  readonly onPlan?: (plan: BattlePlan) => void;
}

/** It could not run to its end, but the caller still has a result to print. */
function fail(cause: string, nextStep: string): void {
  printError(new UserError(cause, nextStep));
  process.exitCode = 2;
}

async function agreed({ toRun, toJudge }: BattlePlan, { yes }: Conduct): Promise<boolean> {
  if (yes || toRun.calls + toJudge.calls === 0) return true;
  if (canAsk()) return confirm('Run it?');
  throw new UserError('A battle costs money, and there is no terminal to ask at.', 'Add --yes to run this plan.');
}

async function offerWinner(workspace: Workspace, battle: Battle, conduct: Conduct): Promise<void> {
  const installation = await planInstallation(workspace, battle);
  if (installation === null) {
    if (conduct.install) note('Nothing to install: no skill won, or the winner is installed already.');
    return;
  }
  const { winner, file, textOnly, backup } = installation;
  const what = `${oneLine(winner.name)} in ${shownPath(sideTerminal, textOnly ? file : path.dirname(file))}`;
  const powers = untriedPowers(winner).join(', ');
  if (powers) warn(`${winner.name} has ${powers}, which trials switch off and installing switches on. Read it first.`);
  for (const loss of lossesIn(workspace, installation))
    warn(`${winner.name} ${loss}. Check the file once it is installed.`);
  // Agreeing to the cost with --yes is no agreement to change a skill.
  const asking = canAsk() && !conduct.yes;
  const keeping = backup === null ? '' : ', keeping a copy of what is there';
  if (conduct.install || (asking && (await confirm(`Install ${what}${keeping}?`)))) {
    install(installation);
    note(`Installed ${what}.${backup === null ? '' : ` What it replaced is in ${shownPath(sideTerminal, backup)}.`}`);
  } else note(`To install the winner: skill-health battle --resume ${battle.id} --install`);
}

/** Shows the plan, asks, runs with progress, prints the result and offers the winner. A stop sets exit code 2. */
export async function conductBattle(workspace: Workspace, given: Battle, conduct: Conduct): Promise<Battle> {
  let battle = given;
  if (battle.status === 'needs-tasks') {
    const { tasks, suiteFile } = battle;
    fail(
      tasks.length > 0 ? `No task in ${suiteFile ?? 'this battle'} is confirmed.` : 'This battle has no tasks.',
      tasks.length > 0
        ? 'Read each prompt and its truth, set "confirmed: true" on those that may run, and run this again.'
        : 'Give --tasks FILE, with an id, a prompt and "confirmed: true" under "tasks:". Or let skill-health pick draft some.',
    );
    return battle;
  }
  if (battle.status !== 'done') {
    const plan = await planBattle(workspace, battle, conduct);
    conduct.onPlan?.(plan);
    if (conduct.dryRun && !conduct.silent) print(renderPlan(terminal, plan));
    else note(renderPlan(sideTerminal, plan));
    for (const warning of plan.warnings) warn(warning);
    if (conduct.dryRun) {
      if (plan.obstacle !== null) warn(plan.obstacle);
      return battle;
    }
    if (plan.obstacle !== null) throw new UserError('The trials cannot run.', plan.obstacle);
    if (!(await agreed(plan, conduct))) {
      note('Nothing was run.');
      return battle;
    }
    battle = await withProgress((report) => runBattle(workspace, given, { ...conduct, report }));
  }
  if (!conduct.silent) print(`${battle === given ? '' : '\n'}${renderBattle(terminal, battle)}`);
  if (battle.stop === null) await offerWinner(workspace, battle, conduct);
  else if (conduct.silent) fail(battle.stop.message, `Continue with: skill-health battle --resume ${battle.id}`);
  else process.exitCode = 2;
  return battle;
}
