import type { Check } from '../../core/domain/suite.ts';
import { type CheckMatch, describeCallFilter, formatPattern, type Position } from './match-steps.ts';

/** Orders matches by position. Zero when neither comes first. */
export function comparePositions({ at: a }: CheckMatch, { at: b }: CheckMatch): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return a.step - b.step || (a.offset === null || b.offset === null ? 0 : a.offset - b.offset);
}

function describeCheck(check: Check): string {
  if ('tool' in check) return check.tool + describeCallFilter(check).replace(/^ matching/, '');
  if ('incident' in check) return `a "${check.incident}" incident`;
  if ('sequence' in check) return `(${check.sequence.map(describeCheck).join(', then ')})`;
  if ('says' in check) return `saying ${formatPattern(check.says)}`;
  if ('any' in check) return `(${check.any.map(describeCheck).join(' or ')})`;
  if ('all' in check) return `(${check.all.map(describeCheck).join(' and ')})`;
  return 'order' in check ? `(${check.order.map(describeCheck).join(', then ')})` : Object.keys(check).join();
}

/** `order`: the first match of each part comes after the first match of the part before it. */
export function matchOrder(checks: readonly Check[], matches: readonly CheckMatch[]): CheckMatch {
  const missing = matches.find(({ holds }) => !holds);
  if (missing) return missing;
  const labels = checks.map(describeCheck);
  const early = matches.findIndex(
    (match, index) => index > 0 && comparePositions(matches[index - 1] as CheckMatch, match) >= 0,
  );
  if (early !== -1) {
    const reason = `The first match of ${labels[early]} did not come after the first match of ${labels[early - 1]}.`;
    return { holds: false, quote: matches[early]?.quote ?? null, reason };
  }
  const reason = `In order: ${labels.join(', then ')}.`;
  return { holds: true, quote: matches[0]?.quote ?? null, reason, at: matches.at(-1)?.at };
}

const START: Position = { step: -1, offset: null };

/**
 * `sequence`: each part has some match after the part before it. Taking the earliest match each time leaves the most
 * room for the rest, so no other choice need be tried.
 */
export function matchSequence(
  checks: readonly Check[],
  matchAfter: (check: Check, after: Position) => CheckMatch,
  start: Position = START,
): CheckMatch {
  const labels = checks.map(describeCheck);
  let last: CheckMatch | undefined;
  for (const [index, check] of checks.entries()) {
    const match = matchAfter(check, last?.at ?? start);
    if (!match.holds)
      return last ? { ...match, reason: `After ${labels.slice(0, index).join(', then ')}: ${match.reason}` } : match;
    last = match;
  }
  return { holds: true, quote: last?.quote ?? null, reason: `In sequence: ${labels.join(', then ')}.`, at: last?.at };
}
