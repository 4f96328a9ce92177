import { digest } from '../../core/base/digest.ts';
import type { IncidentKind } from '../../core/domain/incident.ts';
import type { Problem } from '../../core/domain/problem.ts';
import { revisionBody } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { type AppliedFix, listAppliedFixes } from '../../engine/store/fixes.ts';
import type { Store } from '../../engine/store/store.ts';
import type { LocatedCause } from './locate-cause.ts';

/** Whether the files still have every line that the fix added. It may have been taken back by hand or with git. */
export function isInPlace({ rewrites }: AppliedFix): boolean {
  return rewrites.every(({ file, before, after }) => {
    const [old, wanted, current] = [before, after, readText(file)].map((text) => revisionBody(text ?? ''));
    const [oldLines, currentLines] = [new Set(old?.split('\n')), new Set(current?.split('\n'))];
    return current !== old && wanted?.split('\n').every((line) => oldLines.has(line) || currentLines.has(line));
  });
}

/** Changes with the skill's body, and with any other file that the fix edited. */
export function digestFixedText({ file, rewrites }: AppliedFix, revision: string): string {
  const others = rewrites.filter((rewrite) => rewrite.file !== file);
  return digest(revision, ...others.map((rewrite) => revisionBody(readText(rewrite.file) ?? '')));
}

/** The last edit that `fix` made for this problem and that the skill still has. */
export function findAppliedFix(
  store: Store,
  skill: Skill | null,
  problem: { readonly id: string; readonly kind: IncidentKind },
): Pick<Problem, 'fixedAt' | 'fixTest'> {
  const fixes = skill ? listAppliedFixes(store, skill.realPath) : [];
  const fix = fixes.find((each) => each.problems.includes(problem.id) && isInPlace(each));
  if (!skill || !fix) return { fixedAt: null, fixTest: null };
  // A trial is told to load the skill, so it cannot show whether that still happens for the wrong requests.
  const tested = problem.kind === 'misfit' ? null : fix.tested;
  return {
    fixedAt: fix.at,
    fixTest: tested && tested.text === digestFixedText(fix, skill.revision) ? tested.result : null,
  };
}

/** A fix often adds a line or narrows the description, and leaves the line at fault as it is. That is an edit too. */
export function countFixAsEdit(cause: LocatedCause, fixedAt: number | null, lastSeenAt: number): LocatedCause {
  if (cause.edited || fixedAt === null || fixedAt < lastSeenAt) return cause;
  return { ...cause, edited: true, hadCause: (run) => run.at < fixedAt };
}
