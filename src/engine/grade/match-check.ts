import { pluralize } from '../../core/base/strings.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Check, FolderCheck } from '../../core/domain/suite.ts';
import {
  type CheckMatch,
  describeCallFilter,
  formatPattern,
  matchIncident,
  matchSays,
  matchTool,
  type Position,
  quoteLineAt,
} from './match-steps.ts';

export type FolderMatcher = (check: FolderCheck) => CheckMatch;

/** Orders matches by position. Zero when neither comes first. */
function comparePositions({ at: a }: CheckMatch, { at: b }: CheckMatch): number {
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

function matchOrder(checks: readonly Check[], matches: readonly CheckMatch[]): CheckMatch {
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

/** Taking the earliest match each time leaves the most room for the rest, so no other choice need be tried. */
function matchSequence(
  checks: readonly Check[],
  matchAfter: (check: Check, after: Position) => CheckMatch,
  start: Position,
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

/** Combines the evidence of all parts, for a result that depends on each of them. */
function combineMatches(holds: boolean, matches: readonly CheckMatch[]): CheckMatch {
  return {
    holds,
    quote: matches.find(({ quote }) => quote !== null)?.quote ?? null,
    reason: matches.map(({ reason }) => reason).join(' '),
    at: matches.toSorted(comparePositions).at(-1)?.at,
  };
}

const ENDING_REASONS = {
  completed: 'It ran to its end.',
  running: 'It is still running.',
  unfinished: 'It stopped with no closing reply, but was not interrupted.',
  interrupted: 'The user interrupted it.',
  error: 'It ended on an error.',
} as const;

export function matchCheck(check: Check, execution: Execution, inFolder: FolderMatcher, after?: Position): CheckMatch {
  const matchAfter = (part: Check, from?: Position): CheckMatch => matchCheck(part, execution, inFolder, from);
  const inner = (part: Check): CheckMatch => matchAfter(part, after);
  if ('tool' in check) return matchTool(check, execution, after);
  if ('says' in check) return matchSays(check.says, execution, after);
  if ('incident' in check) return matchIncident(check.incident, execution, after);
  if ('sequence' in check) return matchSequence(check.sequence, matchAfter, after ?? START);
  if ('order' in check) return matchOrder(check.order, check.order.map(inner));
  if ('not' in check) {
    const { holds, quote, reason } = inner(check.not);
    return { holds: !holds, quote, reason };
  }
  if ('all' in check) {
    const matches = check.all.map(inner);
    return matches.find(({ holds }) => !holds) ?? combineMatches(true, matches);
  }
  if ('any' in check) {
    const matches = check.any.map(inner);
    return matches.filter(({ holds }) => holds).sort(comparePositions)[0] ?? combineMatches(false, matches);
  }
  if ('ended' in check) {
    const { ended } = execution;
    return { holds: ended === check.ended, quote: null, reason: ENDING_REASONS[ended] };
  }
  if ('errors' in check) {
    const failed = execution.steps.filter((step) => step.kind === 'tool').filter((step) => step.failed);
    const over = failed[check.errors.max];
    const reason = `${pluralize(failed.length, 'failed tool call')}; the limit is ${check.errors.max}.`;
    return { holds: !over, quote: over ? quoteLineAt(over.output, 0) : null, reason };
  }
  if ('tokens' in check) {
    const { output } = execution.tokens;
    const reason = `${pluralize(output, 'output token')}; the limit is ${pluralize(check.tokens.max, 'token')}.`;
    return { holds: output <= check.tokens.max, quote: null, reason };
  }
  return inFolder(check);
}
