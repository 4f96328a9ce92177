import { parseFrontmatter, readBooleanField } from '../../agents/claude/skills/frontmatter.ts';
import { tryOr } from '../../core/base/user-error.ts';
import { cabinetMemberName, hasCabinetName } from '../../core/domain/cabinet-triage.ts';
import { readText } from '../../core/system/read-text.ts';
import { listAgentRuns, listInvocations } from '../store/invocations.ts';
import type { Workspace } from '../store/workspace.ts';
import type { ResolvedSkill } from './resolve-skill.ts';
import { listTriageFolders, readTriageHistory } from './triage-history.ts';

function declaresMembership(file: string): boolean {
  // If its file cannot be read, go by the name, so that the audit examines the skill and reports that.
  return tryOr(true, () => {
    const { fields } = parseFrontmatter(readText(file) ?? '');
    return 'standing-mandate' in fields || ('user-invocable' in fields && !readBooleanField(fields['user-invocable']));
  });
}

/**
 * A cabinet member is a skill named `cabinet-<name>` that runs as an agent. The name alone could be a coincidence,
 * so its frontmatter must say so, or it must have run as a sub-agent, or have findings in a triage history.
 */
export function runsAsCabinetMember(workspace: Workspace, { name, skill }: ResolvedSkill): boolean {
  if (!hasCabinetName(name)) return false;
  const { store, paths } = workspace;
  if (skill && declaresMembership(skill.path)) return true;
  const runs = [...listAgentRuns(store, { skill: name }), ...listInvocations(store, { skill: name })];
  if (runs.some(({ route }) => route === 'preload')) return true;
  const { projects, problems } = readTriageHistory(paths, listTriageFolders(workspace, skill));
  // When a triage history cannot be read, go by the name, so that the assessment reports the problem.
  return problems.length > 0 || projects.flat().some(({ member }) => member === cabinetMemberName(name));
}
