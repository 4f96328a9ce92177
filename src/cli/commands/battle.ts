import { type Command, Option } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import { listBattles } from '../../engine/store/battles.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { requireBattle } from '../../features/battle/battles.ts';
import { refreshDeclineBattle } from '../../features/battle/decline/refresh.ts';
import { prepareManualBattle, prepareResumedBattle } from '../../features/battle/manual-battle.ts';
import { battlePlanToJson, battleToJson } from '../../features/battle/view/json.ts';
import { renderBattleList } from '../../features/battle/view/result.ts';
import { paths, terminal } from '../environment.ts';
import { addBattleFlags, type BattleFlags, toBattleSettings } from '../flags/battle.ts';
import { addSuiteFlags } from '../flags/suite.ts';
import { confirmAndRunBattle } from '../steps/run-battle.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';

interface Flags extends BattleFlags {
  readonly list?: boolean;
  readonly resume?: string;
}

async function run(typed: readonly string[], flags: Flags): Promise<void> {
  const { resume, baseline, fresh, json } = flags;
  if (typed.length > 0 === (flags.list || resume !== undefined)) {
    throw new UserError(
      typed.length > 0 ? '--list and --resume take no contenders.' : 'No contender was named.',
      'Run skill-health battle <skill or path>..., or skill-health battle --list.',
    );
  }
  if (flags.list) {
    const all = listBattles((await openWorkspace(paths)).store);
    return json ? printJson(all.map(battleToJson)) : print(renderBattleList(terminal, all));
  }
  const workspace = await openSyncedWorkspace();
  const choices = { tasksFile: flags.suite, settings: toBattleSettings(flags) };
  if (resume !== undefined) await refreshDeclineBattle(workspace, requireBattle(workspace.store, resume));
  const given =
    resume === undefined
      ? await prepareManualBattle(workspace, typed, { ...choices, baseline, fresh })
      : prepareResumedBattle(workspace, resume, choices);
  const judgeAndBudget = openJudge(workspace, { ...given.settings.judging, budget: flags.budget });
  const { battle, plan } = await confirmAndRunBattle(workspace, given, { ...flags, ...judgeAndBudget });
  if (json) printJson({ ...battleToJson(battle), plan: plan && battlePlanToJson(plan) });
}

export function define(command: Command): void {
  command
    .summary('compare skills, or versions of one, on the same tasks')
    .description('run skills against each other, and against no skill, on the same tasks')
    .argument(
      '[contender...]',
      'a skill, name@revision, a folder with one or more skills, a .skill archive, or a Markdown file',
    );
  addSuiteFlags(command, "the suite whose tasks are run (default: the first contender's that has any)");
  addBattleFlags(command)
    .option('--list', 'show queued and past battles')
    .addOption(new Option('--resume <id>', 'run, continue or show a battle').conflicts(['list', 'baseline', 'fresh']))
    .option('--json', 'print the result as JSON')
    .action(run);
}
