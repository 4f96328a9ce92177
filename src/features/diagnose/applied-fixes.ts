import { revisionBody } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { type AppliedFix, listAppliedFixes } from '../../engine/store/fixes.ts';
import type { Store } from '../../engine/store/store.ts';
import type { LocatedCause } from './locate-cause.ts';

/** Whether the files still have every line that the fix added. It may have been taken back by hand or with git. */
function isInPlace({ rewrites }: AppliedFix): boolean {
  return rewrites.every(({ file, before, after }) => {
    const [old, wanted, current] = [before, after, readText(file)].map((text) => revisionBody(text ?? ''));
    const [oldLines, currentLines] = [new Set(old?.split('\n')), new Set(current?.split('\n'))];
    return current !== old && wanted?.split('\n').every((line) => oldLines.has(line) || currentLines.has(line));
  });
}

/** When `fix` last made an edit for this problem that the skill still has. */
export function findFixTime(store: Store, skill: Skill | null, problem: string): number | null {
  const fixes = skill ? listAppliedFixes(store, skill.realPath) : [];
  return fixes.find((fix) => fix.problems.includes(problem) && isInPlace(fix))?.at ?? null;
}

/** A fix often adds a line or narrows the description, and leaves the line at fault as it is. That is an edit too. */
export function countFixAsEdit(cause: LocatedCause, fixedAt: number | null, lastSeenAt: number): LocatedCause {
  if (cause.edited || fixedAt === null || fixedAt < lastSeenAt) return cause;
  return { ...cause, edited: true, hadCause: (run) => run.at < fixedAt };
}
