import type { AssertionEvidence, AssessedAssertion } from '../../../core/domain/assessment.ts';
import type { GradeOutcome } from '../../../core/domain/grade.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Verdict } from '../../../core/domain/verdict.ts';
import {
  colorize,
  fitLine,
  type Terminal,
  type TextStyle,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';

const STYLES: Readonly<Record<Verdict, TextStyle>> = {
  pass: 'green',
  partial: 'yellow',
  fail: 'red',
  untestable: 'dim',
};
const LABELS: Readonly<Record<GradeOutcome, string>> = {
  unmet: 'unmet',
  error: 'error',
  met: 'met',
  'not-applicable': 'n/a',
  'cannot-tell': 'cannot tell',
};
const MIN_TEXT = 20;
const MAX_IDS = 5;
const MAX_REASONS = 5;
const MAX_REASON = 300;
const MAX_QUOTE = 160;

/** The runs' ids, and the reason given for the first. */
function renderEvidence(terminal: Terminal, group: readonly AssertionEvidence[]): string {
  const { outcome, reason, quote } = group[0] as AssertionEvidence;
  const ids = group.slice(0, MAX_IDS).map(({ execution }) => shortId(execution));
  const more = group.length > MAX_IDS ? ` and ${group.length - MAX_IDS} more` : '';
  const differ = group.some((other) => other.reason !== reason || other.quote !== quote);
  const label = `  ${LABELS[outcome].padEnd(5)} `;
  if (outcome === 'met') return wrapText(terminal, `${ids.join(' ')}${more}`, label, ' '.repeat(8));
  const grounds = `${toSingleLine(reason, MAX_REASON)}${quote ? ` "${toSingleLine(quote, MAX_QUOTE)}"` : ''}`;
  const text = `${ids.join(' ')}${more}${differ ? '. In the first' : ''}: ${grounds}`;
  return wrapText(terminal, text, label, ' '.repeat(8));
}

/** Unmet runs are grouped by reason, so that each kind of failure is shown. Other outcomes get one group each. */
function groupEvidence(evidence: readonly AssertionEvidence[]): AssertionEvidence[][] {
  return Object.keys(LABELS).flatMap((outcome) => {
    const groups = new Map<string, AssertionEvidence[]>();
    for (const item of evidence.filter((each) => each.outcome === outcome)) {
      const own = `${item.reason}\0${item.quote}`;
      const key = outcome === 'unmet' && (groups.has(own) || groups.size < MAX_REASONS) ? own : '';
      groups.set(key, [...(groups.get(key) ?? []), item]);
    }
    return [...groups.values()];
  });
}

export function renderVerdict(terminal: Terminal, assertion: AssessedAssertion, minSample: number): string {
  const { id, text, kind, critical, judged, verdict, met, unmet, evidence } = assertion;
  const word = verdict.toUpperCase();
  const score = verdict === 'untestable' ? `${met + unmet} graded, ${minSample} needed` : `${met}/${met + unmet}`;
  // The evidence for a pass only restates the check.
  const shown = evidence.filter(({ outcome }) => outcome === 'unmet' || outcome === 'error');
  if (verdict === 'pass' || shown.length === 0) {
    const errors = assertion.errors > 0 ? `, ${assertion.errors} not graded` : '';
    const skipped = verdict === 'untestable' && assertion.notApplicable > 0 ? `, ${assertion.notApplicable} n/a` : '';
    const unseen = assertion.cannotTell > 0 ? `, ${assertion.cannotTell} cannot tell` : '';
    const figures = ` (${score}${skipped}${unseen}${errors})`;
    const room = Math.max(MIN_TEXT, terminal.width - `${word}: ${figures}`.length);
    return `${colorize(terminal, STYLES[verdict], word)}: ${fitLine(text, room)}${figures}`;
  }
  const tags = [id, kind, critical && 'critical', judged && 'judged'].filter(Boolean).join(', ');
  const title = wrapText(terminal, `${word}: ${toSingleLine(text)} (${score}) [${toSingleLine(tags)}]`, '', '  ');
  return [
    colorize(terminal, STYLES[verdict], word) + title.slice(word.length),
    ...groupEvidence(evidence).map((group) => renderEvidence(terminal, group)),
  ].join('\n');
}
