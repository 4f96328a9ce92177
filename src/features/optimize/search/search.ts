import { MIN_GAIN, type SearchState, type TriedVariant } from '../../../core/domain/optimization.ts';
import { runBaseline } from './batch-runner.ts';
import { confirmationRepeatRange, confirmationRepeats, decideConfirmation, isSignificantGain } from './confirmation.ts';
import type { PastVariant, ProposedVariant, SearchConfig, SearchDeps } from './deps.ts';
import type { ScoredPair } from './regressions.ts';
import { RERUN_REPEATS, runRound, type SearchContext } from './round.ts';
import { buildScorecard, meanGain, type TrialObservation } from './scores.ts';

export const INITIAL_SEARCH_STATE: SearchState = {
  baseline: null,
  rounds: [],
  ended: null,
  best: null,
  confirmation: null,
};

/** The search ends after this many rounds in a row with no accepted variant. */
const MAX_ROUNDS_WITHOUT_PROGRESS = 2;

/** Hides the cause of a regression from the reviser, because it would reveal the held-out tasks. */
function toPastVariant({ dimension, edits, fate, causes, trainingGain }: TriedVariant): PastVariant {
  return { dimension, edits, trainingGain, note: fate === 'regressed' ? 'rejected' : [fate, ...causes].join(': ') };
}

function rejectDuplicate(proposal: ProposedVariant, known: Set<string>): ProposedVariant {
  if ('fault' in proposal) return proposal;
  const { text, ...variant } = proposal;
  if (known.has(text)) return { ...variant, fault: 'that text was tried before' };
  known.add(text);
  return proposal;
}

/**
 * Searches for a better text by hill climbing, then tests the best one on new trials. Calls `onStep` after each round.
 * Throws if trials are stopped. The same trial results always lead to the same decisions.
 */
export async function runSearch<O extends TrialObservation>(
  deps: SearchDeps<O>,
  original: string,
  settings: SearchConfig,
  onStep: (soFar: SearchState) => void = () => {},
): Promise<SearchState> {
  const { training, heldOut, repeats, target } = settings;
  const runner = await runBaseline(deps, original, settings, repeats);
  const search: SearchContext<O> = { ...settings, deps, runner };
  const measureOnAllTasks = (text: string): Promise<ScoredPair> =>
    runner.measure([original, text], { tasks: [...training, ...heldOut], repeats });
  const baseline = buildScorecard((await runner.measure([original], { tasks: training, repeats }))[0]);
  const known = new Set([original]);
  const isNearPerfect = (baseline.overall ?? 0) > 100 - MIN_GAIN;
  let state: SearchState = { ...INITIAL_SEARCH_STATE, baseline, ended: isNearPerfect ? 'no-room' : null };
  let roundsWithoutProgress = 0;

  const findEndReason = async ({ rounds }: SearchState, accepted: string | null): Promise<SearchState['ended']> => {
    const pair = accepted === null ? null : await measureOnAllTasks(accepted);
    // One of several variants often gains ten points by luck. Stopping there would miss a real gain.
    if (pair && meanGain(...pair) >= target && isSignificantGain(pair, known.size - 1)) return 'target';
    if (roundsWithoutProgress >= MAX_ROUNDS_WITHOUT_PROGRESS) return 'stalled';
    return rounds.length >= settings.rounds ? 'rounds' : null;
  };

  onStep(state);
  while (state.ended === null) {
    const parent = state.best ?? original;
    const tried = state.rounds.map((round) => round.map(toPastVariant));
    const context = { parent, training: await runner.observe(parent, { tasks: training, repeats }), tried };
    const proposals = (await runner.unlessStopped(deps.propose(context))).map((each) => rejectDuplicate(each, known));
    const { variants, accepted } = await runRound(search, parent, proposals);
    roundsWithoutProgress = accepted === null ? roundsWithoutProgress + 1 : 0;
    state = { ...state, rounds: [...state.rounds, variants], best: accepted ?? state.best };
    state = { ...state, ended: await findEndReason(state, accepted) };
    onStep(state);
  }
  if (state.best === null) return state;
  // Use new held-out trials: the earlier ones helped select the variant, and it may overfit the training tasks.
  const needed = confirmationRepeats(await measureOnAllTasks(state.best), heldOut.length);
  const pair = await runner.measure([original, state.best], { tasks: heldOut, repeats: needed, stage: 'confirmation' });
  return { ...state, confirmation: decideConfirmation(pair) };
}

/** How many trials a search needs at best (a clear win in the first round) and at worst. */
export function estimateTrialCount(config: SearchConfig, variants: number): Record<'least' | 'most', number> {
  const { training, heldOut, repeats, rounds } = config;
  const [trained, held] = [training.length * repeats, heldOut.length * repeats];
  const [fewest, most] = confirmationRepeatRange(config, repeats);
  const eachAtMost = 2 * trained + held + heldOut.length * Math.max(repeats, RERUN_REPEATS);
  return {
    least: (1 + variants) * trained + 2 * held + 2 * heldOut.length * fewest,
    most: (1 + rounds * variants) * eachAtMost + 2 * heldOut.length * most,
  };
}
