import { isInFuture, type Period } from '../../core/base/time.ts';
import { type Diagnosis, listOpenProblems } from '../../core/domain/problem.ts';
import { findDeniedProject } from '../../engine/catalog/identity/denied-projects.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { diagnoseSkill } from './diagnose-skill.ts';

/** Work that takes less time than this shows no progress. */
const QUIET_MS = 1000;

export interface DiagnosedSkill extends Diagnosis {
  readonly skill: string;
  /** The skill's file. Null when it is not installed. */
  readonly path: string | null;
  /** The folder of the project that owns it, if one does. */
  readonly project: string | null;
  /** Its project, if that may not be read. Then `path` is null, although the skill may be installed. */
  readonly deniedProject?: string;
  readonly lastAt: number;
}

/** A problem is worth most in a skill that is installed, where it can be fixed and will happen again. */
function byAttention(a: DiagnosedSkill, b: DiagnosedSkill): number {
  const urgency = (skill: DiagnosedSkill): number =>
    listOpenProblems(skill).length === 0 ? 0 : skill.path === null ? 1 : 2;
  return (
    urgency(b) - urgency(a) || b.trouble.runs - a.trouble.runs || b.trouble.of - a.trouble.of || b.lastAt - a.lastAt
  );
}

/** Every skill that has a stored run, those that most need attention first. It grades nothing and calls no model. */
export async function diagnoseAllSkills(
  workspace: Workspace,
  { agent, ...costPeriod }: Period & { readonly agent?: string } = {},
  report?: (progress: string) => void,
): Promise<DiagnosedSkill[]> {
  const index = await loadSkillIndex(workspace);
  const [now, startedAt] = [workspace.now(), performance.now()];
  const skills = index.used.map((identity, done): DiagnosedSkill => {
    if (performance.now() - startedAt > QUIET_MS)
      report?.(`Reading the runs of skill ${done + 1} of ${index.used.length}`);
    const runs = listOwnInvocations(workspace.store, { ...identity, index })
      .filter((run) => !isInFuture(run.at, now) && (!agent || run.agent === agent))
      .reverse();
    return {
      skill: identity.name,
      path: identity.skill?.path ?? null,
      project: identity.kind === 'project' ? identity.project : null,
      deniedProject: findDeniedProject(identity),
      lastAt: runs.at(-1)?.at ?? 0,
      ...diagnoseSkill(workspace, identity, runs, costPeriod),
    };
  });
  return skills.filter(({ trouble }) => trouble.of > 0).sort(byAttention);
}
