import type { ContenderStanding, PairwiseResult } from '../../core/domain/battle.ts';
import type { CostEstimate, ModelFailure } from '../../core/domain/model-call.ts';
import type { StopReason } from '../../core/domain/trial.ts';
import { countPermutations } from '../../core/stats/permutation-test.ts';
import { buildComparisonQuestion, type RunComparison } from '../../engine/grade/compare-runs.ts';
import type { Model } from '../../engine/llm/model.ts';
import { type ModelQuestion, openReplyCache, type ReplyCache } from '../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { filterByContender, type ScoredTrial } from './outcome.ts';
import { FALSE_WIN_RATE } from './statistics.ts';

/** The two leaders' trials with the same task, model and repeat. */
type TrialPair = readonly [ScoredTrial, ScoredTrial];
type Choice = 'first' | 'second' | 'tie';

export interface JudgedPair {
  readonly task: string;
  readonly verdict: Choice | 'disagreed' | 'unjudged';
  /** Calls the first contender's run A, and the second's B. */
  readonly reason: string;
  readonly failure?: ModelFailure;
}

const CHOICE_IN_ORDER = { A: 'first', B: 'second', tie: 'tie' } as const;
const CHOICE_IN_REVERSE = { A: 'second', B: 'first', tie: 'tie' } as const;

function nameLeaders([first, second]: readonly ContenderStanding[]): [string, string] {
  return [first?.name ?? '', second?.name ?? ''];
}

function pairTrials([first, second]: readonly [string, string], scored: readonly ScoredTrial[]): TrialPair[] {
  const place = ({ spec }: ScoredTrial): string => JSON.stringify([spec.task.id, spec.model, spec.repeat]);
  const rivals = new Map(filterByContender(scored, second).map((trial) => [place(trial), trial]));
  return filterByContender(scored, first).flatMap((trial) => {
    const rival = rivals.get(place(trial));
    return rival ? [[trial, rival] as const] : [];
  });
}

/** The question in both orders. None when a trial failed, or is too long to read. */
function listQuestions([one, other]: TrialPair): ModelQuestion<RunComparison>[] {
  if (one.trial.failure !== null || other.trial.failure !== null) return [];
  const ask = (a: ScoredTrial, b: ScoredTrial): ModelQuestion<RunComparison> | [] => {
    const question = buildComparisonQuestion(a.trial.execution, b.trial.execution, a.spec.task.truth);
    // Two pairs may read alike, and one cached answer must not count as two.
    return question ? { ...question, take: a.trial.execution.id } : [];
  };
  return [ask(one, other), ask(other, one)].flat();
}

async function judgePair(cache: ReplyCache, pair: TrialPair): Promise<JudgedPair> {
  const task = pair[0].spec.task.id;
  const [firstFailed, secondFailed] = pair.map(({ trial }) => trial.failure !== null);
  if (firstFailed && secondFailed) return { task, verdict: 'tie', reason: 'Both trials failed.' };
  if (firstFailed || secondFailed)
    return { task, verdict: firstFailed ? 'second' : 'first', reason: 'The other trial failed.' };
  const [inOrder, reversed] = await Promise.all(listQuestions(pair).map((question) => cache.ask(question)));
  if (!inOrder || !reversed) return { task, verdict: 'unjudged', reason: 'A run is too long for the judge to read.' };
  const unjudged = (failure: ModelFailure): JudgedPair => ({
    task,
    verdict: 'unjudged',
    reason: failure.message,
    failure,
  });
  if (!inOrder.ok) return unjudged(inOrder.failure);
  if (!reversed.ok) return unjudged(reversed.failure);
  const choice = CHOICE_IN_ORDER[inOrder.value.better];
  const verdict = choice === CHOICE_IN_REVERSE[reversed.value.better] ? choice : 'disagreed';
  return { task, verdict, reason: inOrder.value.critique };
}

/** An exact one-sided sign test, at the same level as the scores' test. */
function isBeyondChance(wins: number, losses: number, contenders: number): boolean {
  let ways = 0;
  for (let lost = 0; lost <= losses; lost++) ways += countPermutations(lost, wins + losses - lost);
  return ways / 2 ** (wins + losses) <= FALSE_WIN_RATE / contenders;
}

/** Ties are no evidence either way. */
export function summarizePairs(
  names: readonly [string, string],
  pairs: readonly Pick<JudgedPair, 'verdict'>[],
  contenders: number,
): PairwiseResult {
  const count = (wanted: JudgedPair['verdict']): number => pairs.filter(({ verdict }) => verdict === wanted).length;
  const isPreferred = (one: Choice, other: Choice): boolean => isBeyondChance(count(one), count(other), contenders);
  return {
    contenders: names,
    wins: [count('first'), count('second')],
    ties: count('tie') + count('disagreed'),
    disagreed: count('disagreed'),
    unjudged: count('unjudged'),
    preferred: isPreferred('first', 'second') ? names[0] : isPreferred('second', 'first') ? names[1] : null,
  };
}

/** The replies are about trials and no one skill, so retention and forgetting a project erase them. */
const openCache = (workspace: Workspace, judge: Model): ReplyCache => openReplyCache(workspace, judge, '');

/** What comparing the leaders of a finished battle would still cost. */
export function estimatePairwise(
  workspace: Workspace,
  judge: Model,
  standings: readonly ContenderStanding[],
  scored: readonly ScoredTrial[],
): CostEstimate {
  return openCache(workspace, judge).estimate(pairTrials(nameLeaders(standings), scored).flatMap(listQuestions));
}

/** Has the judge compare the two leaders' work blind, each pair in both orders. An unreadable reply leaves a pair out. */
export async function comparePairwise(
  workspace: Workspace,
  judge: Model,
  standings: readonly ContenderStanding[],
  scored: readonly ScoredTrial[],
): Promise<{ readonly result: PairwiseResult; readonly pairs: JudgedPair[] } | { readonly stop: StopReason }> {
  const [names, cache] = [nameLeaders(standings), openCache(workspace, judge)];
  const pairs = await Promise.all(pairTrials(names, scored).map((pair) => judgePair(cache, pair)));
  for (const { failure } of pairs) {
    if (failure && failure.kind !== 'unreadable')
      return { stop: { kind: failure.kind, message: `The judge stopped. ${failure.message}` } };
  }
  return { result: summarizePairs(names, pairs, standings.length), pairs };
}
