import { digest } from '../../core/base/digest.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import { ASSESSMENT_LOG_HEADING, findAssessmentLog } from '../../core/domain/revision.ts';

/** The line ending that most of the text uses. */
function detectLineEnding(text: string): string {
  return 2 * (text.match(/\r\n/g)?.length ?? 0) > (text.match(/\n/g)?.length ?? 0) ? '\r\n' : '\n';
}

/** The newlines to append so that a new paragraph can follow. */
function paragraphBreakAfter(text: string): string {
  if (text === '' || /\n\r?\n$/.test(text.slice(-3))) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}

/** Appends entries to the log in a text, or starts a log at its end. Existing text is not changed. */
export function appendLogEntries(text: string, entries: string): string {
  const log = findAssessmentLog(text);
  const end = log?.end ?? text.length;
  const [before, after] = [text.slice(0, end), text.slice(end)];
  const added = `${paragraphBreakAfter(before)}${log ? '' : `${ASSESSMENT_LOG_HEADING}\n\n`}${entries.trimEnd()}\n${after && '\n'}`;
  return before + added.replace(/\r?\n/g, detectLineEnding(text)) + after;
}

/** The text under the log's heading. Null when there is no log. */
export function extractLogEntries(text: string): string | null {
  const log = findAssessmentLog(text);
  if (!log) return null;
  const section = text.slice(log.start, log.end).replaceAll('\r\n', '\n');
  return section.replace(/^.*[\r\n]*/, '').trimEnd();
}

export function countTextLines(text: string): number {
  return text.trimEnd().split('\n').length;
}

/** Identifies the suite and the sample. It includes the checks' outcomes, because an execution can grow. */
function sampleDigest({ suiteId, sample, assertions }: Assessment): string {
  const checked = assertions.filter(({ judged }) => !judged).map(({ met, unmet }) => `${met}/${unmet}`);
  return digest(suiteId, ...sample.map(({ execution }) => execution), ...checked.sort());
}

function countGrades({ assertions }: Assessment): number {
  return assertions.reduce(
    (sum, { met, unmet, notApplicable, cannotTell }) => sum + met + unmet + notApplicable + cannotTell,
    0,
  );
}

/** Written into each entry, so that any machine can tell from the log which assessments it has. */
export function logMarker(assessment: Assessment): string {
  return `<!-- assessment ${sampleDigest(assessment)}, grades: ${countGrades(assessment)} -->`;
}

/** The same sample and suite are logged again only when there are more grades, such as after adding a judge. */
export function hasLogEntry(text: string, assessment: Assessment): boolean {
  const [, ...markers] = text.split(`<!-- assessment ${sampleDigest(assessment)}, grades: `);
  return markers.some((rest) => Number(/^\d+(?= -->)/.exec(rest)?.[0]) >= countGrades(assessment));
}
