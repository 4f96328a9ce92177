import type { AssessedAssertion, Evidence } from '../../../core/domain/assessment.ts';
import type { Outcome } from '../../../core/domain/grade.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Verdict } from '../../../core/domain/verdict.ts';
import { oneLine, paint, type Style, type Terminal, wrap } from '../../../core/text/terminal.ts';

const STYLES: Readonly<Record<Verdict, Style>> = { pass: 'green', partial: 'yellow', fail: 'red', untestable: 'dim' };
const LABELS: Readonly<Record<Outcome, string>> = {
  unmet: 'unmet',
  error: 'error',
  met: 'met',
  'not-applicable': 'n/a',
};
const MAX_IDS = 5;
const MAX_REASONS = 5;
const MAX_REASON = 300;
const MAX_QUOTE = 160;

/** The runs' ids, and the reason given for the first. */
function renderEvidence(terminal: Terminal, group: readonly Evidence[]): string {
  const { outcome, reason, quote } = group[0] as Evidence;
  const ids = group.slice(0, MAX_IDS).map(({ execution }) => shortId(execution));
  const more = group.length > MAX_IDS ? ` and ${group.length - MAX_IDS} more` : '';
  const differ = group.some((other) => other.reason !== reason || other.quote !== quote);
  const grounds = `${oneLine(reason, MAX_REASON)}${quote ? ` "${oneLine(quote, MAX_QUOTE)}"` : ''}`;
  const text = `${ids.join(' ')}${more}${differ ? '. In the first' : ''}: ${grounds}`;
  return wrap(terminal, text, `  ${LABELS[outcome].padEnd(6)}`, ' '.repeat(8));
}

/** Unmet runs are grouped by reason, so that each kind of failure is shown. Other outcomes get one group each. */
function groupEvidence(evidence: readonly Evidence[]): Evidence[][] {
  return Object.keys(LABELS).flatMap((outcome) => {
    const groups = new Map<string, Evidence[]>();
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
  const tags = [id, kind, critical && 'critical', judged && 'judged'].filter(Boolean).join(', ');
  const title = wrap(terminal, `${word}: ${oneLine(text)} (${score}) [${oneLine(tags)}]`, '', '  ');
  return [
    paint(terminal, STYLES[verdict], word) + title.slice(word.length),
    ...groupEvidence(evidence).map((group) => renderEvidence(terminal, group)),
  ].join('\n');
}
