import { digest } from '../../core/base/digest.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import { findLog, LOG_HEADING } from '../../core/domain/revision.ts';

/** The line end that most of a text uses. */
function lineEndOf(text: string): string {
  return 2 * (text.match(/\r\n/g)?.length ?? 0) > (text.match(/\n/g)?.length ?? 0) ? '\r\n' : '\n';
}

/** What to add to a text for a new paragraph to start after it. */
function gapAfter(text: string): string {
  if (text === '' || /\n\r?\n$/.test(text.slice(-3))) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}

/** Adds entries at the end of a text's log, or starts a log at the end of the text. All that was there stays. */
export function withEntries(text: string, entries: string): string {
  const log = findLog(text);
  const end = log?.end ?? text.length;
  const [before, after] = [text.slice(0, end), text.slice(end)];
  const added = `${gapAfter(before)}${log ? '' : `${LOG_HEADING}\n\n`}${entries.trimEnd()}\n${after && '\n'}`;
  return before + added.replace(/\r?\n/g, lineEndOf(text)) + after;
}

/** All that stands under the heading of a text's log. Null when it has no log. */
export function entriesIn(text: string): string | null {
  const log = findLog(text);
  return (
    log &&
    text
      .slice(log.start, log.end)
      .replace(/^.*[\r\n]*/, '')
      .replaceAll('\r\n', '\n')
      .trimEnd()
  );
}

export function lineCount(text: string): number {
  return text.trimEnd().split('\n').length;
}

/** Names the suite and the executions. Checks' outcomes are part of it, since an execution can grow. */
function basisOf({ suiteId, sample, assertions }: Assessment): string {
  const checked = assertions.filter(({ judged }) => !judged).map(({ met, unmet }) => `${met}/${unmet}`);
  return digest(suiteId, ...sample.map(({ execution }) => execution), ...checked.sort());
}

function gradesIn({ assertions }: Assessment): number {
  return assertions.reduce((sum, { met, unmet, notApplicable }) => sum + met + unmet + notApplicable, 0);
}

/** Stands in an entry, so that the log itself knows what it holds, on any machine. */
export function logMarker(assessment: Assessment): string {
  return `<!-- assessment ${basisOf(assessment)}, grades: ${gradesIn(assessment)} -->`;
}

/** The same executions under the same suite are logged again only when more could be graded, as with a judge at last. */
export function hasEntryFor(text: string, assessment: Assessment): boolean {
  const markers = text.matchAll(new RegExp(`<!-- assessment ${basisOf(assessment)}, grades: (\\d+) -->`, 'g'));
  return [...markers].some(([, grades]) => Number(grades) >= gradesIn(assessment));
}
