import { type Command, Option } from 'commander';
import { formatIsoTime, formatLocalDate } from '../../core/base/time.ts';
import { formatUsd, roundUsd } from '../../core/domain/model-call.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { displayPath } from '../../core/text/terminal.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import { openReplyCache } from '../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { applyFix, undoFix } from '../../features/fix/apply-and-undo.ts';
import { prepareFix } from '../../features/fix/propose.ts';
import { fixToJson } from '../../features/fix/view/json.ts';
import {
  describeFixPlan,
  renderApplied,
  renderApplyHint,
  renderFixProposal,
} from '../../features/fix/view/proposal.ts';
import { terminal } from '../environment.ts';
import { addJudgeFlags, type JudgeFlags } from '../flags/judge.ts';
import {
  announceSpending,
  confirmSpending,
  modelExpense,
  previewExpenses,
  printDryRun,
} from '../steps/confirm-spending.ts';
import { pointOutNamesakes } from '../steps/point-out-namesakes.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { print, printFailure, printJson, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

/** A cheaper call is announced and made, as a judge's is. */
const ASK_ABOVE_USD = 0.1;
const WHICH_SKILL = 'To see which skills have problems: skill-health assess\n';

interface Flags extends JudgeFlags {
  readonly apply?: boolean;
  readonly undo?: boolean;
  readonly fresh?: boolean;
}

function undo(workspace: Workspace, target: IndexedSkill, { json }: Flags): void {
  const { at, file, problems, rewrites } = undoFix(workspace, target);
  const files = rewrites.map((rewrite) => rewrite.file);
  if (json) printJson({ skill: target.name, file, undone: { appliedAt: formatIsoTime(at), problems, files } });
  else
    for (const each of files)
      print(`${displayPath(terminal, each)} is as it was before the fix of ${formatLocalDate(at)}.`);
}

/** A cached reply is found only with the model that gave it. */
function repeatModelFlags({ judge, judgeCommand }: Flags): string[] {
  if (judgeCommand !== undefined) return ['--judge-command', judgeCommand];
  return judge === undefined ? [] : ['--judge', judge];
}

async function run(typed: string, flags: Flags): Promise<void> {
  const workspace = await openSyncedWorkspace();
  const target = await resolveSkill(workspace, typed);
  if (flags.undo) return undo(workspace, target, flags);
  pointOutNamesakes(workspace.store, target);
  const { judge: model, budget } = openJudge(workspace, flags);
  const replies = flags.judge === 'none' ? null : openReplyCache(workspace, model, target.name);
  const { estimate, sure, suiteError, finish } = await prepareFix(workspace, target, replies, flags.fresh);
  if (suiteError) warn(`The skill's suite is left out. ${suiteError}`);
  const preview = () => previewExpenses(describeFixPlan(sure), [modelExpense(model, estimate)], budget);
  if (flags.dryRun) return printDryRun(preview(), flags.json);
  if (estimate.usd <= ASK_ABOVE_USD || (await model.payer()) === null) await announceSpending(model, budget, estimate);
  else if (!(await confirmSpending(await preview(), flags))) return;

  const { proposal, failure } = await withProgress((report) => {
    if (estimate.calls > 0 && !model.stopped()) report(`Asking ${model.name} for edits`);
    return finish();
  });
  const [redact, costUsd] = [await loadRedactor(), roundUsd(budget.spentUsd())];
  const hasChanges = proposal.changes.length > 0;
  const say = (text: string): void => print(flags.json ? '' : text);
  say(renderFixProposal(terminal, proposal, redact) + (costUsd > 0 ? `\n\nCost: ${formatUsd(costUsd)}` : ''));
  let applied = false;
  try {
    if (failure)
      return printFailure(
        failure.message,
        `Nothing was written. ${hasChanges ? 'For only the edits that need no model, add --judge none.' : 'Run this again when a model can answer, or edit the skill by hand.'}`,
      );
    if (!hasChanges) return;
    // Nobody has read a reply that has only just come.
    const mustAsk = estimate.calls > 0 && proposal.subject.readOnly === null && canAsk() && !flags.yes && !flags.json;
    if (!flags.apply || (mustAsk && !(await confirm('Apply it?'))))
      return say(`\n${renderApplyHint(terminal, proposal, repeatModelFlags(flags))}`);
    applyFix(workspace, proposal);
    applied = true;
    say(`\n${renderApplied(terminal, proposal)}`);
  } finally {
    // A result that was paid for is printed even when it cannot be applied.
    if (flags.json) printJson({ ...fixToJson(proposal, redact), applied, costUsd, stop: failure });
  }
}

export function define(command: Command): void {
  command
    .summary('propose the smallest edit for the problems of one skill')
    .description("propose the smallest edit for the problems in a skill's real runs, as a diff")
    .argument('<skill>', 'a skill, or the id of one of its runs')
    .addOption(new Option('--apply', 'write the edit to the skill').conflicts('dryRun'))
    .addOption(new Option('--undo', 'undo the last --apply').conflicts(['apply', 'dryRun', 'fresh']))
    .option('--fresh', 'ask the model again, in place of its cached reply');
  command.configureOutput({
    outputError: (text, write) => write(text.includes('missing required argument') ? text + WHICH_SKILL : text),
  });
  addJudgeFlags(command, 'who writes the edits that need a model')
    .option('-y, --yes', 'spend and apply without asking')
    .option('--json', 'print the result as JSON')
    .action(run);
}
