import { formatIsoTime } from '../../../core/base/time.ts';
import { priceRun, type RunCost } from '../../../core/domain/cost-summary.ts';
import { type IncidentKind, listIncidentKinds } from '../../../core/domain/incident.ts';
import type { Invocation } from '../../../core/domain/invocation.ts';
import type { PriceOverrides } from '../../../core/domain/price-tokens.ts';
import type { RunSummary } from '../../../core/domain/run-summary.ts';
import type { ListedRun } from '../list-runs.ts';

type OrNull<Fields> = { readonly [Key in keyof Fields]: Fields[Key] | null };

/** What comes from the run itself is null when the run is not stored. */
export type InvocationJson = Omit<Invocation, 'at' | 'stamp' | 'folder'> &
  OrNull<RunCost & Pick<RunSummary, 'request' | 'ended' | 'trouble'>> & {
    readonly at: string;
    readonly incidents: readonly IncidentKind[];
    /** Those of `incidents` that only a judge found. Null when no judge has taken a second look at the run. */
    readonly judgedIncidents: readonly IncidentKind[] | null;
  };

const NO_COST = { costUsd: null, tokens: null, workMs: null, lowOutput: null } as const;

export function toInvocationJson({ invocation, summary }: ListedRun, prices: PriceOverrides): InvocationJson {
  const { id, skill, route, at, session, project, revision, captured, model, clientVersion } = invocation;
  return {
    ...{ id, skill, route, at: formatIsoTime(at), session, project, revision, captured, model, clientVersion },
    agent: invocation.agent,
    request: summary?.request ?? null,
    ended: summary?.ended ?? null,
    incidents: listIncidentKinds(summary?.incidents ?? []),
    judgedIncidents: summary?.secondLook ? listIncidentKinds(summary.incidents.filter(({ judged }) => judged)) : null,
    trouble: summary?.trouble ?? null,
    ...(summary ? priceRun(summary, prices) : NO_COST),
  };
}
