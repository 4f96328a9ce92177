import {
  type ClimbSettings,
  type Fate,
  MIN_GAIN,
  type Split,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { standardError } from './confirmation.ts';
import { type Pair, regressedTwice, regressionsIn, transitionsBetween } from './gate.ts';
import type { Lab, Proposal } from './lab.ts';
import type { Meter } from './meter.ts';
import { gainOf, type Observation, scorecardOf } from './scores.ts';

/** With fewer repeats, a regression could never be significant. */
export const RERUN_REPEATS = 3;
/** A variant within this many standard errors of the best may really be the better one. */
const NEAR = 1.5;

export interface Search<O extends Observation> extends ClimbSettings, Split {
  readonly lab: Lab<O>;
  readonly meter: Meter<O>;
}

/** Compares each variant with its parent on the training tasks. Close results get twice as many trials. */
async function train<O extends Observation>(
  { meter, training: tasks, repeats }: Search<O>,
  parent: string,
  texts: readonly string[],
): Promise<Map<string, Pair>> {
  const pairsOf = async (some: readonly string[], count: number): Promise<[string, Pair][]> => {
    const [before, ...after] = await meter.measure([parent, ...some], { tasks, repeats: count });
    return after.map((trials, index) => [some[index] ?? '', [before, trials]]);
  };
  const first = await pairsOf(texts, repeats);
  const top = Math.max(MIN_GAIN, ...first.map(([, pair]) => gainOf(...pair)));
  const isNear = (gain: number, pair: Pair): boolean => top - gain < NEAR * standardError(pair, 0);
  const near = first.filter(([, pair]) => gainOf(...pair) > 0 && isNear(gainOf(...pair), pair));
  const unsure = near.length > 1 || near.some(([, pair]) => isNear(MIN_GAIN, pair));
  const nearTexts = near.map(([text]) => text);
  const second = unsure ? await pairsOf(nearTexts, 2 * repeats) : [];
  return new Map([...first, ...second]);
}

/** Rejects a variant that newly fails a critical question, or that regresses on a held-out task. */
async function gate<O extends Observation>(
  { lab, meter, heldOut, repeats }: Search<O>,
  parent: string,
  text: string,
): Promise<Pick<TriedVariant, 'fate' | 'causes' | 'transitions'>> {
  const failing = await meter.whole(lab.newlyFailing(parent, text));
  if (failing.length > 0) return { fate: 'critical', causes: failing, transitions: [] };
  const first = await meter.measure([parent, text], { tasks: heldOut, repeats });
  const tasks = [...new Set(regressionsIn(first).map(({ task }) => task))];
  const rerun = { tasks, from: repeats, repeats: Math.max(repeats, RERUN_REPEATS) };
  const regressed = tasks.length === 0 ? [] : regressedTwice(first, await meter.measure([parent, text], rerun));
  return {
    fate: regressed.length > 0 ? 'regressed' : 'accepted',
    causes: regressed.map(({ task, assertion }) => `${assertion} on ${task}`),
    transitions: transitionsBetween(...first),
  };
}

/** A variant that gains enough is marked `outscored` until the held-out check accepts or rejects it. */
function trainingFate(pair: Pair): Fate {
  if (gainOf(...pair, 'passRate') < 0) return 'less-correct';
  return gainOf(...pair) < MIN_GAIN ? 'no-gain' : 'outscored';
}

/** Accepts the variant with the best training score that also passes the held-out check, if there is one. */
export async function playRound<O extends Observation>(
  search: Search<O>,
  parent: string,
  proposals: readonly Proposal[],
): Promise<{ readonly variants: TriedVariant[]; readonly accepted: string | null }> {
  const validTexts = proposals.flatMap((proposal) => ('text' in proposal ? proposal.text : []));
  const pairs = await train(search, parent, validTexts);
  const entries = proposals.map((proposal): { readonly text: string; tried: TriedVariant } => {
    const variant = { dimension: proposal.dimension, edits: proposal.edits };
    if ('fault' in proposal) {
      const untried = { trainingGain: null, scores: null, transitions: [] };
      return { text: '', tried: { ...variant, ...untried, fate: 'invalid', causes: [proposal.fault] } };
    }
    const pair = pairs.get(proposal.text) as Pair;
    const measured = {
      trainingGain: gainOf(...pair),
      scores: scorecardOf(pair[1]),
      transitions: transitionsBetween(...pair),
    };
    return { text: proposal.text, tried: { ...variant, ...measured, fate: trainingFate(pair), causes: [] } };
  });
  const hopefuls = entries
    .filter(({ tried }) => tried.fate === 'outscored')
    .sort(
      ({ tried: a }, { tried: b }) =>
        (b.trainingGain ?? 0) - (a.trainingGain ?? 0) || (b.scores?.consistency ?? 0) - (a.scores?.consistency ?? 0),
    );
  for (const entry of hopefuls) {
    const gated = await gate(search, parent, entry.text);
    entry.tried = { ...entry.tried, ...gated, transitions: [...entry.tried.transitions, ...gated.transitions] };
    if (gated.fate === 'accepted') break;
  }
  return {
    variants: entries.map(({ tried }) => tried),
    accepted: entries.find(({ tried }) => tried.fate === 'accepted')?.text ?? null,
  };
}
