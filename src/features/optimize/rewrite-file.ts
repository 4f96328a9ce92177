import { diffArrays } from 'diff';
import { findAssessmentLog, withoutAssessmentLog } from '../../core/domain/revision.ts';

/** A skill's text for comparison: without its Assessment Log, line-ending differences or trailing white space. */
export function comparableSkillText(fileText: string): string {
  return withoutAssessmentLog(fileText.replace(/\r\n?/g, '\n')).trimEnd();
}

export function isSameSkillText(one: string, other: string): boolean {
  return comparableSkillText(one) === comparableSkillText(other);
}

/**
 * Changes a file's text to `wanted`. Unchanged lines keep their bytes, and a new line gets its neighbour's line ending.
 * An inline log stays in place, unless the heading that followed it is gone: then it moves to the end.
 */
export function rewriteSkillText(fileText: string, wanted: string): string {
  const { start, end } = findAssessmentLog(fileText) ?? { start: fileText.length, end: fileText.length };
  const log = fileText.slice(start, end);
  const bare = fileText.slice(0, start) + fileText.slice(end);
  const own = bare.trimEnd();
  const lines = own.split(/\r\n?|\n/);
  const ends: readonly string[] = own.match(/\r\n?|\n/g) ?? [];
  const usualEnd = ends.at(-1) ?? /\r\n?|\n/.exec(fileText)?.[0] ?? '\n';
  const logLine = start < own.length ? own.slice(0, start).split(/\r\n?|\n/).length - 1 : -1;

  const written: { text: string; end: string; afterLog: boolean }[] = [];
  let read = 0;
  for (const { value, added, removed } of diffArrays(lines, comparableSkillText(wanted).split('\n'))) {
    for (const text of value) {
      const lineEnd = ends[added ? Math.max(0, read - 1) : read] ?? usualEnd;
      if (!removed) written.push({ text, end: lineEnd, afterLog: !added && read === logLine });
      if (!added) read++;
    }
  }
  const joined = (inside: string): string =>
    written
      .map((line, index) => (line.afterLog ? inside : '') + line.text + (index < written.length - 1 ? line.end : ''))
      .join('') + bare.slice(own.length);
  if (logLine === -1) return joined('') + log;
  return written.some(({ afterLog }) => afterLog) ? joined(log) : joined('') + usualEnd + log;
}
