import { listSkills } from '../../../engine/catalog/catalog.ts';
import { locateSkill } from '../../../engine/catalog/locate-skill.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type AssessmentTarget, resolveAssessmentTarget } from '../../assess/target.ts';

/** The skill that a suite is drafted for. */
export interface DraftTarget extends AssessmentTarget {
  /** The SKILL.md of a folder that is not installed. */
  readonly uninstalledFile?: string;
}

/** Accepts the name of a skill that is installed or only in the history, or the path of any skill's folder. */
export async function resolveDraftTarget(workspace: Workspace, typed: string): Promise<DraftTarget> {
  if (!/.[/\\]|^\.\.?$|\.md$/i.test(typed)) return resolveAssessmentTarget(workspace, typed);
  const { name, file, skill } = await locateSkill(workspace, typed);
  if (skill) return { ...(await resolveAssessmentTarget(workspace, name)), skill };
  return { name, skill, uninstalledFile: file, installed: (await listSkills(workspace, [workspace.paths.cwd])).skills };
}
