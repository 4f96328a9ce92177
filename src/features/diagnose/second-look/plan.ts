import type { Execution } from '../../../core/domain/execution.ts';
import type { CostEstimate, ModelRequest } from '../../../core/domain/model-call.ts';
import type { RunSummary } from '../../../core/domain/run-summary.ts';
import { sumBy } from '../../../core/stats/sum.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { listStoredRuns } from '../../../engine/store/run-summaries.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { loadRunSummaries } from '../run-summaries.ts';
import { loadSecondLookInputs, type SecondLookInputs } from './inputs.ts';
import { buildSecondLookRequest } from './question.ts';

export interface PlannedLook {
  readonly inputs: SecondLookInputs;
  readonly request: ModelRequest;
  readonly estimateUsd: number;
}

export interface SecondLookLimits {
  readonly maxRuns: number;
  /** Whether to ask again about a run for which this judge gave no usable answer. */
  readonly retry: boolean;
}

/** Higher is more suspect. It goes by what happened and never by wording, so that it works in any language. */
function rateSuspicion({ steps, next }: Execution, summary: RunSummary | undefined): number {
  const own = summary?.incidents.filter((incident) => incident.own) ?? [];
  const signs: readonly (readonly [weight: number, isShown: boolean])[] = [
    [8, own.some(({ trouble }) => trouble)],
    [3, steps.some((step) => step.kind === 'user' && step.midRun === true)],
    [2, own.some(({ kind }) => kind !== 'redone')],
    [2, next !== null && !next.startsWith('/')],
    [1, steps.some((step) => step.kind === 'tool' && step.failed)],
  ];
  return sumBy(signs, ([weight, isShown]) => (isShown ? weight : 0));
}

/** Those of these runs that the judge has yet to read: the most suspect first, and then the newest. It calls no model. */
export function planSecondLooks(
  workspace: Pick<Workspace, 'store' | 'now'>,
  judge: Model,
  runs: readonly string[],
  { maxRuns, retry }: SecondLookLimits,
): PlannedLook[] {
  const summaries = loadRunSummaries(workspace, listStoredRuns(workspace.store, runs));
  const states = new Set<SecondLookInputs['state'] | undefined>();
  // Only the ranks are kept here, because hundreds of executions would fill the memory.
  const ranked = [...summaries].flatMap(([id, summary]) => {
    const inputs = loadSecondLookInputs(workspace, judge.name, id);
    states.add(inputs?.state);
    if (inputs === null || inputs.state === 'answered' || (inputs.state === 'unanswered' && !retry)) return [];
    return { id, at: inputs.execution.at, suspicion: rateSuspicion(inputs.execution, summary) };
  });
  // A judge that has only ever failed to answer would otherwise be paid for one more run in every audit.
  if (!retry && states.has('unanswered') && !states.has('answered')) return [];
  const planned: PlannedLook[] = [];
  for (const { id } of ranked.sort((a, b) => b.suspicion - a.suspicion || b.at - a.at)) {
    if (planned.length === maxRuns) break;
    const inputs = loadSecondLookInputs(workspace, judge.name, id);
    const request = inputs && buildSecondLookRequest(inputs);
    if (inputs && request) planned.push({ inputs, request, estimateUsd: judge.estimate(request) });
  }
  return planned;
}

export function estimateSecondLooks(planned: readonly PlannedLook[]): CostEstimate {
  return { calls: planned.length, usd: sumBy(planned, ({ estimateUsd }) => estimateUsd) };
}
