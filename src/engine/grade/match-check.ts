import { pluralize } from '../../core/base/strings.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Check, FolderCheck } from '../../core/domain/suite.ts';
import { comparePositions, matchOrder, matchSequence } from './match-order.ts';
import { type CheckMatch, matchIncident, matchSays, matchTool, type Position, quoteLineAt } from './match-steps.ts';

export type FolderMatcher = (check: FolderCheck) => CheckMatch;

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
  if ('sequence' in check) return matchSequence(check.sequence, matchAfter, after);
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
