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
import { type Briefing, type Lab, type Proposal, takeBaseline } from './lab.ts';
import { playRound, RERUN_REPEATS, type Search } from './round.ts';
import { gainOf, type Observation, scorecardOf } from './scores.ts';

/** Rounds in a row with nothing accepted. */
const PATIENCE = 2;

/** A regression is told of without its cause, which lies in the held-out tasks. */
function asTold({
  dimension,
  edits,
  fate,
  causes,
  trainingGain,
}: TriedVariant): Briefing<never>['tried'][number][number] {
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
 * Searches for a better text, and then tests the best one once, on trials that had no say in the search. `onStep`
 * hears of each round. It throws `Halt` when the lab stops, and takes the same path again from the same trials.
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
    // Luck often gives ten points to one of several variants, and stopping on it would miss a real gain.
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
  // The gate's held-out trials helped to choose the variant, and it may know the training tasks by heart.
  const batch = { tasks: heldOut, repeats: confirmingRepeats(await searched(state.best), heldOut.length) };
  return {
    ...state,
    confirmation: confirm(await meter.measure([original, state.best], { ...batch, stage: 'confirmation' })),
  };
}

/** The trials of a climb that reaches its target in one round without a doubt, and of the longest possible one. */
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
