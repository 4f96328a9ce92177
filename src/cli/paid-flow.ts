import { UserError } from '../core/base/user-error.ts';
import { counted } from '../core/base/wording.ts';
import { type Estimate, usd } from '../core/domain/model.ts';
import { wrap } from '../core/text/terminal.ts';
import type { Budget } from '../engine/llm/budget.ts';
import { canAsk, confirm } from './ask.ts';
import { sideTerminal } from './environment.ts';
import { note, printError, warn } from './output.ts';

export interface RunPlan {
  /** What is to be run, as a sentence. */
  readonly what: string;
  readonly runs: number;
  /** Of the runs that are not kept. */
  readonly estimate: Estimate;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

interface Payable {
  payer(): Promise<string | null>;
  stopped(): { readonly message: string } | null;
}

/** Says what is to be run, who pays, the estimate and the cap. True when it may go ahead. */
export async function agreeToRuns(runs: Payable, budget: Budget, plan: RunPlan): Promise<boolean> {
  const { what, estimate, yes, dryRun } = plan;
  const kept =
    plan.runs > estimate.calls
      ? ` ${counted(plan.runs - estimate.calls, 'run')} of these ran before and cost nothing.`
      : '';
  note(wrap(sideTerminal, what + kept));
  if (estimate.calls === 0) return !dryRun;
  const payer = await runs.payer();
  if (payer === null) {
    const obstacle = runs.stopped()?.message ?? '';
    if (!dryRun) throw new UserError('Claude Code cannot be run.', obstacle);
    warn(obstacle);
  }
  const short =
    estimate.usd > budget.leftUsd() ? ': it may stop early, and can be continued. Raise the cap with --budget' : '';
  note(
    wrap(
      sideTerminal,
      `${payer === null ? '' : `Paid by ${payer}. `}Estimate ${usd(estimate.usd)}, cap ${usd(budget.capUsd)}${short}.`,
    ),
  );
  if (dryRun || yes) return !dryRun;
  if (!canAsk()) throw new UserError('This costs money, and there is no terminal to ask at.', 'Add --yes to run it.');
  const agreed = await confirm('Run it?');
  if (!agreed) note('Nothing was run.');
  return agreed;
}

/** After a partial result has been printed. */
export function reportStop(cause: string, fresh: boolean = false): void {
  printError(new UserError(cause, `The same command${fresh ? ', without --fresh,' : ''} continues from here.`));
  process.exitCode = 2;
}
