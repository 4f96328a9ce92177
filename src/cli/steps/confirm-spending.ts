import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { addEstimates, type CostEstimate, formatUsd } from '../../core/domain/model-call.ts';
import { type Terminal, wrapText } from '../../core/text/terminal.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import { stderrTerminal, terminal } from '../environment.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { note, print, printJson, warn } from '../terminal/output.ts';

export interface SpendingFlags {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

/** What a command shows before it spends. */
export interface SpendingPreview {
  /** Says what will run, who pays and about how much. */
  render(terminal: Terminal): string;
  readonly warnings?: readonly string[];
  /** Why it cannot run, and how to fix that. */
  readonly obstacle: string | null;
  /** Everything is cached, so there is no need to ask. */
  readonly isFree?: boolean;
}

/** One kind of paid call, such as "3 calls to Claude (haiku)". */
export interface Expense {
  readonly what: string;
  readonly estimate: CostEstimate;
  readonly provider: Pick<Model, 'payer'> & { stopped(): { readonly message: string } | null };
}

export function modelExpense(model: Model, estimate: CostEstimate, prefix: string = ''): Expense {
  return { what: `${prefix}${pluralize(estimate.calls, 'call')} to ${model.name}`, estimate, provider: model };
}

/** Headless runs of Claude Code. The estimate covers those of the `total` that are not cached. */
export function runsExpense(provider: Expense['provider'], total: number, estimate: CostEstimate): Expense {
  const cached = total > estimate.calls ? ` (${total - estimate.calls} more are cached and cost nothing)` : '';
  return { what: pluralize(estimate.calls, 'new run') + cached, estimate, provider };
}

/** A preview for a command that has no view of its own for its plan. `json` is what its dry run prints. */
export async function previewExpenses(
  summary: string,
  expenses: readonly Expense[],
  budget: Budget,
  raiseCapWith: string = '--budget',
): Promise<SpendingPreview & { readonly json: object }> {
  const paid = expenses.filter(({ estimate }) => estimate.calls > 0);
  const items = await Promise.all(
    paid.map(async ({ what, estimate, provider }) => ({ what, ...estimate, payer: await provider.payer() })),
  );
  const obstacle = paid.map(({ provider }) => provider.stopped()?.message).find(Boolean) ?? null;
  const estimate = items.reduce(addEstimates, { calls: 0, usd: 0 });
  // What is left of the weekly budget can be lower than the command's own cap.
  const capUsd = budget.spentUsd() + budget.leftUsd();
  const mayStop = obstacle === null && estimate.usd > budget.leftUsd();
  const advice = mayStop ? `: it may stop early. Raise the cap with ${raiseCapWith}` : '';
  const lines = [
    summary,
    ...items.map(({ what, payer }) => (payer === null ? `${what}.` : `${what}, paid by ${payer}.`)),
    paid.length === 0
      ? 'No model call is needed.'
      : `Estimate ${formatUsd(estimate.usd)}, cap ${formatUsd(capUsd)}${advice}.`,
  ];
  return {
    render: (target) => lines.flatMap((line) => (line ? wrapText(target, line) : [])).join('\n'),
    obstacle,
    isFree: paid.length === 0,
    json: { dryRun: true, estimate, capUsd, expenses: items, obstacle },
  };
}

/** The one "Run it?" flow. Shows the plan, and returns whether the command may go on to spend. */
export async function confirmSpending(preview: SpendingPreview, flags: SpendingFlags): Promise<boolean> {
  const { render, warnings = [], obstacle, isFree } = preview;
  if (flags.dryRun && !flags.json) print(render(terminal));
  else note(render(stderrTerminal));
  for (const warning of warnings) warn(warning);
  if (flags.dryRun) {
    if (obstacle !== null) warn(obstacle);
    return false;
  }
  if (obstacle !== null) throw new UserError('The trials cannot run.', obstacle);
  if (flags.yes || isFree) return true;
  if (!canAsk()) throw new UserError('This costs money, and there is no terminal to ask at.', 'Add --yes to run it.');
  const agreed = await confirm('Run it?');
  if (!agreed) note('Nothing was run.');
  return agreed;
}

/** The whole output of `--dry-run` for a command whose result has no place for a plan. */
export async function printDryRun(preview: ReturnType<typeof previewExpenses>, json?: boolean): Promise<void> {
  await confirmSpending(await preview, { dryRun: true, json });
  if (json) printJson((await preview).json);
}

/** For judge calls, which are cheap enough to make without asking. Silent when no call will be made. */
export async function announceSpending(model: Model, budget: Budget, estimate: CostEstimate): Promise<void> {
  if (estimate.calls === 0 || (await model.payer()) === null) return;
  note((await previewExpenses('', [modelExpense(model, estimate)], budget)).render(stderrTerminal));
}
