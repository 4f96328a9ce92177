import { pluralize } from '../../../core/base/strings.ts';
import type { AssertionEvidence, AssessedAssertion } from '../../../core/domain/assessment.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';
import type { RunOutline } from '../failed-runs.ts';

const MAX_QUOTE = 120;

/** A check's reason gives its pattern between slashes, which tells a reader nothing about the run. */
export function namesPattern({ judged }: AssessedAssertion, { reason }: AssertionEvidence): boolean {
  return !judged && /(^|\s)\/.+\//.test(reason);
}

function describeRun({ calls, earlierCalls, reply }: RunOutline): string {
  const count = calls.length + earlierCalls;
  const did =
    count === 0
      ? 'It made no call'
      : `It made ${pluralize(count, 'call')}, ${count > 1 ? 'the last ' : ''}"${toSingleLine(calls.at(-1) ?? '', MAX_QUOTE / 2)}",`;
  return `${did} and ${reply ? `ended with "${toSingleLine(reply, MAX_QUOTE)}"` : 'said nothing.'}`;
}

/** The same evidence, with what the run did in place of a pattern. */
export function explainUnmet(
  assertion: AssessedAssertion,
  evidence: AssertionEvidence,
  run: RunOutline | undefined,
): AssertionEvidence {
  if (!run || !namesPattern(assertion, evidence)) return evidence;
  return { ...evidence, reason: evidence.quote === null ? describeRun(run) : 'It did this:' };
}
