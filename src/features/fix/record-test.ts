import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { type Contender, isSameSkill, type TrialCounts } from '../../core/domain/trial.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { loadSkillContender } from '../../engine/catalog/contenders.ts';
import { type AppliedFix, listAppliedFixes, markFixTested } from '../../engine/store/fixes.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { digestFixedText, isInPlace } from '../diagnose/applied-fixes.ts';

/** Trials do not use the description, so they say nothing of a fix that changed only that. */
function changesInstructions(fix: AppliedFix): boolean {
  const toRevision = (text: string | null): string => revisionId(parseFrontmatter(text ?? '').body);
  return fix.rewrites.some(({ file, before, after }) => file !== fix.file || toRevision(before) !== toRevision(after));
}

/** Keeps a finished test's result with the fixes that it tried. False if it tried none. */
export async function recordFixTest(workspace: Workspace, tested: Contender, trials: TrialCounts): Promise<boolean> {
  const { store, paths, now } = workspace;
  const file = tested.file && tryRealPath(tested.file);
  if (!file || trials.of === 0) return false;
  const fixes = listAppliedFixes(store, file).filter((fix) => changesInstructions(fix) && isInPlace(fix));
  if (fixes.length === 0) return false;
  const skill = (await listSkills(workspace, [paths.cwd])).skills.find(({ realPath }) => realPath === file);
  // An earlier revision has the same file, and the skill may have been edited while the trials ran.
  if (!skill || !isSameSkill(tested, loadSkillContender(skill))) return false;
  const result = { at: now(), ...trials };
  store.write(() => {
    for (const fix of fixes) markFixTested(store, fix.id, { result, text: digestFixedText(fix, skill.revision) });
  });
  return true;
}
