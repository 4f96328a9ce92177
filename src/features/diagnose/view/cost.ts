import { pluralize } from '../../../core/base/strings.ts';
import { formatDuration } from '../../../core/base/time.ts';
import { type CostSummary, findOutlierRun, type RunCost } from '../../../core/domain/cost-summary.ts';
import type { Tokens } from '../../../core/domain/execution.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';

/** For a table: "$1.50", "$1.50+" for a lower bound, and "?" without a price. */
export function formatRunCost({ costUsd, lowOutput }: Pick<RunCost, 'costUsd' | 'lowOutput'>): string {
  return costUsd === null ? '?' : `${formatUsd(costUsd)}${lowOutput ? '+' : ''}`;
}

/** All kinds together, as "1.2M". */
export function formatTokens({ input, output, cacheRead, cacheWrite }: Tokens): string {
  return (input + output + cacheRead + cacheWrite).toLocaleString('en', { notation: 'compact' });
}

function describePriceBasis({ ownPrices }: CostSummary): string {
  return ownPrices ? 'at your configured prices, else list price' : 'at list price';
}

function describeUnpriced({ unpricedRuns, unpricedModels }: CostSummary): string {
  const models = unpricedModels.join(', ') || 'a model that the transcript does not name';
  const fix = unpricedModels.length > 0 ? ' Add it under "prices" in config.yaml.' : '';
  return `No price is known for ${models} (${pluralize(unpricedRuns, 'run')}).${fix}`;
}

/** What the figures and marks of `formatRunCost` mean, to go below a table of these runs. */
export function describeCostMarks(cost: CostSummary): string {
  return [
    `Costs are each skill's own part of a run, ${describePriceBasis(cost)}.`,
    cost.lowOutputRuns > 0 && '+ means at least: an older Claude Code recorded too few output tokens.',
    cost.unpricedRuns > 0 && describeUnpriced(cost),
  ]
    .filter(Boolean)
    .join(' ');
}

/** "Run 1a2b3c4d alone is 52% of that ($41.20)." Null unless one run makes the total misleading. */
export function describeOutlierRun(cost: CostSummary, total: string = 'that'): string | null {
  const run = findOutlierRun(cost);
  if (!run || !cost.totalUsd) return null;
  const share = Math.round((100 * run.usd) / cost.totalUsd);
  return `Run ${shortId(run.execution)} alone is ${share}% of ${total} (${formatUsd(run.usd)}).`;
}

/** One paragraph, to be wrapped. Null when there are no runs. */
export function describeCost(cost: CostSummary): string | null {
  const { runs, totalUsd, medianUsd, medianMs, unpricedRuns, lowOutputRuns } = cost;
  if (medianMs === null) return null;
  const work = `${formatDuration(medianMs)} of work`;
  const tokens = `${formatTokens(cost.tokens)} tokens`;
  if (totalUsd === null || medianUsd === null)
    return `${tokens} over ${pluralize(runs, 'run')}; the median is ${work}. ${describeUnpriced(cost)}`;
  const total = `${lowOutputRuns + unpricedRuns > 0 ? 'At least ' : ''}${formatUsd(totalUsd)} ${describePriceBasis(cost)}`;
  return [
    runs === 1 ? `${total} for 1 run (${tokens}, ${work}).` : `${total} for ${pluralize(runs, 'run')} (${tokens}).`,
    describeOutlierRun(cost),
    runs > 1 && `The median run takes ${formatUsd(medianUsd)} and ${work}.`,
    lowOutputRuns > 0 && `An older Claude Code recorded too few output tokens in ${pluralize(lowOutputRuns, 'run')}.`,
    unpricedRuns > 0 && describeUnpriced(cost),
  ]
    .filter(Boolean)
    .join(' ');
}
