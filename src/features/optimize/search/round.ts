import { MIN_GAIN, type TriedVariant, type VariantOutcome } from '../../../core/domain/optimization.ts';
import type { BatchRunner } from './batch-runner.ts';
import { gainStandardError } from './confirmation.ts';
import type { ProposedVariant, SearchConfig, SearchDeps } from './deps.ts';
import { findRegressions, findRepeatedRegressions, listTransitions, type ScoredPair } from './regressions.ts';
import { buildScorecard, meanGain, type TrialObservation } from './scores.ts';

/** With fewer repeats, a regression could never be significant. */
export const RERUN_REPEATS = 3;
/** A variant within this many standard errors of the best may really be the better one. */
const CLOSE_STANDARD_ERRORS = 1.5;

export interface SearchContext<O extends TrialObservation> extends SearchConfig {
  readonly deps: SearchDeps<O>;
  readonly runner: BatchRunner<O>;
}

/** Compares each variant with its parent on the training tasks. Close results get twice as many trials. */
async function measureOnTraining<O extends TrialObservation>(
  { runner, training: tasks, repeats }: SearchContext<O>,
  parent: string,
  texts: readonly string[],
): Promise<Map<string, ScoredPair>> {
  const measurePairs = async (some: readonly string[], count: number): Promise<[string, ScoredPair][]> => {
    const [before, ...after] = await runner.measure([parent, ...some], { tasks, repeats: count });
    return after.map((trials, index) => [some[index] ?? '', [before, trials]]);
  };
  const first = await measurePairs(texts, repeats);
  const top = Math.max(MIN_GAIN, ...first.map(([, pair]) => meanGain(...pair)));
  const isNear = (gain: number, pair: ScoredPair): boolean =>
    top - gain < CLOSE_STANDARD_ERRORS * gainStandardError(pair, 0);
  const near = first.filter(([, pair]) => meanGain(...pair) > 0 && isNear(meanGain(...pair), pair));
  const unsure = near.length > 1 || near.some(([, pair]) => isNear(MIN_GAIN, pair));
  const nearTexts = near.map(([text]) => text);
  const second = unsure ? await measurePairs(nearTexts, 2 * repeats) : [];
  return new Map([...first, ...second]);
}

/** Rejects a variant that newly fails a critical question, or that regresses on a held-out task. */
async function checkOnHeldOut<O extends TrialObservation>(
  { deps, runner, heldOut, repeats }: SearchContext<O>,
  parent: string,
  text: string,
): Promise<Pick<TriedVariant, 'fate' | 'causes' | 'transitions'>> {
  const failing = await runner.unlessStopped(deps.newlyFailing(parent, text));
  if (failing.length > 0) return { fate: 'critical', causes: failing, transitions: [] };
  const first = await runner.measure([parent, text], { tasks: heldOut, repeats });
  const tasks = [...new Set(findRegressions(first).map(({ task }) => task))];
  const rerun = { tasks, from: repeats, repeats: Math.max(repeats, RERUN_REPEATS) };
  const regressed =
    tasks.length === 0 ? [] : findRepeatedRegressions(first, await runner.measure([parent, text], rerun));
  return {
    fate: regressed.length > 0 ? 'regressed' : 'accepted',
    causes: regressed.map(({ task, assertion }) => `${assertion} on ${task}`),
    transitions: listTransitions(...first),
  };
}

/** A variant that gains enough is marked `outscored` until the held-out check accepts or rejects it. */
function trainingOutcome(pair: ScoredPair): VariantOutcome {
  if (meanGain(...pair, 'passRate') < 0) return 'less-correct';
  return meanGain(...pair) < MIN_GAIN ? 'no-gain' : 'outscored';
}

/** Accepts the variant with the best training score that also passes the held-out check, if there is one. */
export async function runRound<O extends TrialObservation>(
  search: SearchContext<O>,
  parent: string,
  proposals: readonly ProposedVariant[],
): Promise<{ readonly variants: TriedVariant[]; readonly accepted: string | null }> {
  const validTexts = proposals.flatMap((proposal) => ('text' in proposal ? proposal.text : []));
  const pairs = await measureOnTraining(search, parent, validTexts);
  const entries = proposals.map((proposal): { readonly text: string; tried: TriedVariant } => {
    const variant = { dimension: proposal.dimension, edits: proposal.edits };
    if ('fault' in proposal) {
      const untried = { trainingGain: null, scores: null, transitions: [] };
      return { text: '', tried: { ...variant, ...untried, fate: 'invalid', causes: [proposal.fault] } };
    }
    const pair = pairs.get(proposal.text) as ScoredPair;
    const scores = buildScorecard(pair[1]);
    const measured = { trainingGain: meanGain(...pair), scores, transitions: listTransitions(...pair) };
    return { text: proposal.text, tried: { ...variant, ...measured, fate: trainingOutcome(pair), causes: [] } };
  });
  const candidates = entries
    .filter(({ tried }) => tried.fate === 'outscored')
    .sort(
      ({ tried: a }, { tried: b }) =>
        (b.trainingGain ?? 0) - (a.trainingGain ?? 0) || (b.scores?.consistency ?? 0) - (a.scores?.consistency ?? 0),
    );
  for (const entry of candidates) {
    const checked = await checkOnHeldOut(search, parent, entry.text);
    entry.tried = { ...entry.tried, ...checked, transitions: [...entry.tried.transitions, ...checked.transitions] };
    if (checked.fate === 'accepted') break;
  }
  return {
    variants: entries.map(({ tried }) => tried),
    accepted: entries.find(({ tried }) => tried.fate === 'accepted')?.text ?? null,
  };
}
