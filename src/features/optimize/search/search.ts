import {
  MIN_GAIN,
  type SearchState,
  type TriedVariant,
  type VariantOutcome,
} from '../../../core/domain/optimization.ts';
import { type BatchRunner, runBaseline } from './batch-runner.ts';
import {
  confirmationRepeatRange,
  confirmationRepeats,
  decideConfirmation,
  findRegressions,
  findRepeatedRegressions,
  gainStandardError,
  isSignificantGain,
  listTransitions,
  type ScoredPair,
} from './confirmation.ts';
import type { PastVariant, ProposedVariant, SearchConfig, SearchDeps } from './deps.ts';
import { buildScorecard, meanGain, type TrialObservation } from './scores.ts';

/** With fewer repeats, a regression could never be significant. */
const RERUN_REPEATS = 3;
/** A variant within this many standard errors of the best may really be the better one. */
const CLOSE_STANDARD_ERRORS = 1.5;

interface SearchContext<O extends TrialObservation> extends SearchConfig {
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

/** Accepts the variant with the best training score that also passes the held-out check, if there is one. Those in `short` gained too little. */
async function runRound<O extends TrialObservation>(
  search: SearchContext<O>,
  parent: string,
  proposals: readonly ProposedVariant[],
): Promise<{
  readonly variants: TriedVariant[];
  readonly accepted: string | null;
  readonly short: NonNullable<SearchState['closest']>[];
}> {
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
    short: entries.flatMap(({ text, tried: { fate, trainingGain: gain } }) =>
      fate === 'no-gain' && gain !== null && gain >= 0 ? { text, gain } : [],
    ),
  };
}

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
    const { variants, accepted, short } = await runRound(search, parent, proposals);
    roundsWithoutProgress = accepted === null ? roundsWithoutProgress + 1 : 0;
    const best = accepted ?? state.best;
    const [closest] = best === null ? [state.closest ?? [], short].flat().sort((a, b) => b.gain - a.gain) : [];
    state = { ...state, rounds: [...state.rounds, variants], best, closest };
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
