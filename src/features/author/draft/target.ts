import { listSkills } from '../../../engine/catalog/catalog.ts';
import { locateSkill } from '../../../engine/catalog/locate-skill.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { resolveTarget, type Target } from '../../assess/target.ts';

/** The skill that a suite is drafted for. */
export interface DraftTarget extends Target {
  /** The SKILL.md of a folder that is not installed. */
  readonly loose?: string;
}

/** Accepts the name of a skill that is installed or only in the history, or the path of any skill's folder. */
export async function resolveSubject(workspace: Workspace, typed: string): Promise<DraftTarget> {
  if (!/.[/\\]|^\.\.?$|\.md$/i.test(typed)) return resolveTarget(workspace, typed);
  const { name, file, skill } = await locateSkill(workspace, typed);
  if (skill) return { ...(await resolveTarget(workspace, name)), skill };
  return { name, skill, loose: file, installed: (await listSkills(workspace, [workspace.paths.cwd])).skills };
}
