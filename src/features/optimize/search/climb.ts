import {
  type Climb,
  type ClimbSettings,
  MIN_GAIN,
  NOT_STARTED,
  type Split,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { confirm, confirmingRange, confirmingRepeats, gainsBeyondChance } from './confirmation.ts';
import type { Pair } from './gate.ts';
import type { Lab, PastVariant, Proposal } from './lab.ts';
import { takeBaseline } from './meter.ts';
import { playRound, RERUN_REPEATS, type Search } from './round.ts';
import { gainOf, type Observation, scorecardOf } from './scores.ts';

/** The search ends after this many rounds in a row with no accepted variant. */
const PATIENCE = 2;

/** Hides the cause of a regression from the reviser, because it would reveal the held-out tasks. */
function asTold({ dimension, edits, fate, causes, trainingGain }: TriedVariant): PastVariant {
  return { dimension, edits, trainingGain, note: fate === 'regressed' ? 'rejected' : [fate, ...causes].join(': ') };
}

function withoutRepeats(proposals: readonly Proposal[], known: Set<string>): Proposal[] {
  return proposals.map((proposal) => {
    if ('fault' in proposal) return proposal;
    const { text, ...variant } = proposal;
    if (known.has(text)) return { ...variant, fault: 'that text was tried before' };
    known.add(text);
    return proposal;
  });
}

/**
 * Searches for a better text by hill climbing, then tests the best one on new trials. Calls `onStep` after each round.
 * Throws if trials are stopped. The same trial results always lead to the same decisions.
 */
export async function climb<O extends Observation>(
  lab: Lab<O>,
  original: string,
  settings: ClimbSettings & Split,
  onStep: (soFar: Climb) => void = () => {},
): Promise<Climb> {
  const { training, heldOut, repeats, target } = settings;
  const meter = await takeBaseline(lab, original, settings, repeats);
  const search: Search<O> = { ...settings, lab, meter };
  const searched = (text: string): Promise<Pair> =>
    meter.measure([original, text], { tasks: [...training, ...heldOut], repeats });
  const baseline = scorecardOf((await meter.measure([original], { tasks: training, repeats }))[0]);
  const known = new Set([original]);
  let state: Climb = { ...NOT_STARTED, baseline, ended: (baseline.overall ?? 0) > 100 - MIN_GAIN ? 'no-room' : null };
  let idle = 0;

  const endOf = async ({ rounds }: Climb, accepted: string | null): Promise<Climb['ended']> => {
    const pair = accepted === null ? null : await searched(accepted);
    // One of several variants often gains ten points by luck. Stopping there would miss a real gain.
    if (pair && gainOf(...pair) >= target && gainsBeyondChance(pair, known.size - 1)) return 'target';
    if (idle >= PATIENCE) return 'stalled';
    return rounds.length >= settings.rounds ? 'rounds' : null;
  };

  onStep(state);
  while (state.ended === null) {
    const parent = state.best ?? original;
    const tried = state.rounds.map((round) => round.map(asTold));
    const briefing = { parent, training: await meter.observe(parent, { tasks: training, repeats }), tried };
    const proposals = withoutRepeats(await meter.whole(lab.propose(briefing)), known);
    const { variants, accepted } = await playRound(search, parent, proposals);
    idle = accepted === null ? idle + 1 : 0;
    state = { ...state, rounds: [...state.rounds, variants], best: accepted ?? state.best };
    state = { ...state, ended: await endOf(state, accepted) };
    onStep(state);
  }
  if (state.best === null) return state;
  // Use new held-out trials: the earlier ones helped select the variant, and it may overfit the training tasks.
  const batch = { tasks: heldOut, repeats: confirmingRepeats(await searched(state.best), heldOut.length) };
  const confirmation = confirm(await meter.measure([original, state.best], { ...batch, stage: 'confirmation' }));
  return { ...state, confirmation };
}

/** How many trials a search needs at best (a clear win in the first round) and at worst. */
export function trialsNeeded(
  { training, heldOut, repeats, rounds }: ClimbSettings & Split,
  variants: number,
): { readonly least: number; readonly most: number } {
  const [trained, held] = [training.length * repeats, heldOut.length * repeats];
  const [fewest, most] = confirmingRange({ training, heldOut }, repeats);
  const eachAtMost = 2 * trained + held + heldOut.length * Math.max(repeats, RERUN_REPEATS);
  return {
    least: (1 + variants) * trained + 2 * held + 2 * heldOut.length * fewest,
    most: (1 + rounds * variants) * eachAtMost + 2 * heldOut.length * most,
  };
}
