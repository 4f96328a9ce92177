import fs from 'node:fs';
import path from 'node:path';
import { findSkillProject, toMainCheckoutPath, tryRealPath } from '../../agents/claude/project-folders.ts';
import type { InvocationCount } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { isWithin } from '../../core/system/paths.ts';
import { matchInstalledSkill } from '../../engine/catalog/match-installed-skill.ts';

/** Folders below the current one, such as a monorepo's packages, whose skills ran in a session started here. */
export function findNestedProjects(tallies: readonly InvocationCount[], cwd: string): string[] {
  const owners = new Set(tallies.flatMap((tally) => (tally.project === cwd && findSkillProject(tally.folder)) || []));
  return [...owners].filter((owner) => isWithin(cwd, owner) && toMainCheckoutPath(owner) === owner);
}

/**
 * Checks the disk to match uses to the right copy of a skill. A use in a git worktree is a use of the main
 * checkout's copy. A use of another project's copy does not count for a skill of the same name, unless it has moved.
 */
export function attributeUses(
  skills: readonly Skill[],
  recorded: readonly InvocationCount[],
): { tallies: InvocationCount[]; elsewhere: InvocationCount[] } {
  const paths = new Set(skills.map(({ realPath }) => realPath));
  const folders = new Set(skills.map(({ folder }) => folder));
  const inProjects = skills.filter(({ scope }) => scope === 'project');
  const tallies: InvocationCount[] = [];
  const elsewhere: InvocationCount[] = [];
  for (const tally of recorded) {
    if (tally.folder !== null && folders.has(tally.folder)) {
      tallies.push(tally);
      continue;
    }
    const { project } = tally;
    const mayBeWorktree =
      project !== null &&
      inProjects.some(({ name }) => name === tally.skill) &&
      !matchInstalledSkill(inProjects, tally);
    const placed = mayBeWorktree && fs.existsSync(project) ? { ...tally, project: toMainCheckoutPath(project) } : tally;
    const ran = findSkillProject(tally.folder) === null ? null : tryRealPath(path.join(tally.folder ?? '', 'SKILL.md'));
    if (ran !== null && paths.has(ran)) tallies.push({ ...placed, folder: path.dirname(ran) });
    else if (ran !== null && matchInstalledSkill(skills, placed)?.scope !== 'project') elsewhere.push(tally);
    else tallies.push(placed);
  }
  return { tallies, elsewhere };
}
