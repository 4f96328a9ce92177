import {
  type ClimbSettings,
  type Fate,
  MIN_GAIN,
  type Split,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { standardError } from './confirmation.ts';
import { type Pair, regressedTwice, regressionsIn, transitionsBetween } from './gate.ts';
import type { Lab, Meter, Proposal } from './lab.ts';
import { gainOf, type Observation, scorecardOf } from './scores.ts';

/** Fewer repeats than this could never put a regression beyond chance. */
export const RERUN_REPEATS = 3;
/** In standard errors. A variant this near the best may well be the better one. */
const NEAR = 1.5;

export interface Search<O extends Observation> extends ClimbSettings, Split {
  readonly lab: Lab<O>;
  readonly meter: Meter<O>;
}

/** Each variant beside its parent on the training tasks. Those too close to call get as many trials again. */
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
  const second = unsure
    ? await pairsOf(
        near.map(([text]) => text),
        2 * repeats,
      )
    : [];
  return new Map([...first, ...second]);
}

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

/** One that has nothing against it so far counts as outscored, until its turn at the gate comes. */
function trainingFate(pair: Pair): Fate {
  if (gainOf(...pair, 'passRate') < 0) return 'less-correct';
  return gainOf(...pair) < MIN_GAIN ? 'no-gain' : 'outscored';
}

/** Accepts the variant with the best training score among those that pass the gate, if there is one. */
export async function playRound<O extends Observation>(
  search: Search<O>,
  parent: string,
  proposals: readonly Proposal[],
): Promise<{ readonly variants: TriedVariant[]; readonly accepted: string | null }> {
  const pairs = await train(
    search,
    parent,
    proposals.flatMap((proposal) => ('text' in proposal ? proposal.text : [])),
  );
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
