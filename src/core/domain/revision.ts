import { digest } from '../base/digest.ts';

export const ASSESSMENT_LOG_HEADING = '## Assessment Log';

/** A skill's text at one time. */
export interface Revision {
  readonly skill: string;
  readonly id: string;
  /** The whole file without its log. For an inferred revision only the body, since transcripts hold no frontmatter. */
  readonly text: string;
  /** Worked out from a transcript, and never seen on disk. */
  readonly inferred: boolean;
  readonly firstSeenAt: number;
}

/** Where the Assessment Log lies in a Markdown text. A heading inside a code fence is an example, not a log. */
export function findAssessmentLog(text: string): { readonly start: number; readonly end: number } | null {
  if (!/assessment log/i.test(text)) return null;
  let start: number | null = null;
  let fence: string | null = null;
  for (const { 0: line, 1: marks, index } of text.matchAll(/^ {0,3}(`{3,}|~{3,}).*|^#{1,2}[ \t].*/gm)) {
    if (fence !== null) {
      if (marks?.startsWith(fence) && line.trim() === marks) fence = null;
    } else if (marks !== undefined) {
      if (!line.trim().slice(marks.length).includes('`')) fence = marks;
    } else if (start !== null) return { start, end: index };
    else if (/^##\s+assessment log\s*$/i.test(line)) start = index;
  }
  return start === null ? null : { start, end: text.length };
}

export function withoutAssessmentLog(text: string): string {
  const log = findAssessmentLog(text);
  return log ? text.slice(0, log.start) + text.slice(log.end) : text;
}

/** The part of a skill's body that makes a revision: no log, and no differences that an editor adds by itself. */
export function revisionBody(body: string): string {
  return withoutAssessmentLog(body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body).trim();
}

/**
 * Names a revision after its body, the text below the frontmatter. That is all that a transcript shows of it, so a
 * run and a file can be matched, and an edit to the frontmatter alone makes no new revision.
 */
export function revisionId(body: string): string {
  return digest(revisionBody(body)).slice(0, 8);
}
