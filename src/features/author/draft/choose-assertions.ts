import { isDeepStrictEqual } from 'node:util';
import { ASSERTION_KINDS, type Assertion, assertionFingerprint } from '../../../core/domain/suite.ts';
import { createIdGenerator } from '../unique-ids.ts';
import { ASSERTIONS_WANTED, type SuiteDraft, type TriedAssertion } from './result.ts';

/** How many may be added to a suite that is already full. */
const MIN_ROOM = 3;

/** Two unrelated faults often share one run, so one run is enough only for a habit, which any bad run breaks. */
function isSameFault(earlier: TriedAssertion, later: TriedAssertion): boolean {
  const isTelling = later.met > 0 && earlier.met > 0 && later.unmet >= (later.source === 'runs' ? 1 : 2);
  return later.source !== 'starter' && isTelling && isDeepStrictEqual(earlier.unmetIn, later.unmetIn);
}

/** Keeps the first of the assertions that failed in exactly the same runs, since the others would count that fault again. */
export function dropRepeatedFaults(
  tried: readonly TriedAssertion[],
  existing: readonly TriedAssertion[],
): { readonly kept: TriedAssertion[]; readonly dropped: SuiteDraft['dropped'] } {
  const kept: TriedAssertion[] = [];
  const dropped = tried.flatMap((each) => {
    const first = [...existing, ...kept].find((earlier) => isSameFault(earlier, each));
    if (!first) kept.push(each);
    return first
      ? { text: each.assertion.text, reason: `It fails in the same runs as "${first.assertion.text}".` }
      : [];
  });
  return { kept, dropped };
}

/** Without those that say the same as an earlier one, or as one of `existing`. */
export function dropDuplicates(all: readonly TriedAssertion[], existing: readonly Assertion[]): TriedAssertion[] {
  const seen = new Set(existing.map(assertionFingerprint));
  return all.filter(({ assertion }) => {
    const fingerprint = assertionFingerprint(assertion);
    const isNew = !seen.has(fingerprint) && !existing.some(({ text }) => text === assertion.text);
    seen.add(fingerprint);
    return isNew;
  });
}

/** Picks one of each kind, then the rest in order. A spare one is used only for a missing kind or to reach the minimum. */
export function chooseAssertions(
  all: readonly TriedAssertion[],
  isSpare: (each: TriedAssertion) => boolean,
  existing: readonly Assertion[],
  takenIds: readonly string[],
): TriedAssertion[] {
  const isUseless = ({ mark }: TriedAssertion): number => Number(mark === 'cannot-fail' || mark === 'never-applies');
  const ranked = all.toSorted((a, b) => isUseless(a) - isUseless(b));
  const missingKinds = ASSERTION_KINDS.filter((kind) => !existing.some((assertion) => assertion.kind === kind));
  const chosen = new Set(missingKinds.flatMap((kind) => ranked.find((each) => each.assertion.kind === kind) ?? []));
  const least = ASSERTIONS_WANTED.least - existing.length;
  const most = Math.max(MIN_ROOM, ASSERTIONS_WANTED.most - existing.length);
  for (const each of ranked) if (chosen.size < (isSpare(each) ? least : most)) chosen.add(each);
  const newId = createIdGenerator(takenIds);
  return all
    .filter((each) => chosen.has(each))
    .map((each) => ({ ...each, assertion: { ...each.assertion, id: newId(each.assertion.id) } }));
}
