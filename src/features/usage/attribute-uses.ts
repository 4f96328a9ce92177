import fs from 'node:fs';
import path from 'node:path';
import { inMainCheckout, ownerOfSkill, realPathOf } from '../../agents/claude/project-folders.ts';
import type { Tally } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { skillFor } from '../../engine/catalog/match-installed-skill.ts';
import { isWithin } from '../../core/system/paths.ts';

/** Folders below the current one, such as a monorepo's packages, whose skills ran in a session started here. */
export function nestedProjects(tallies: readonly Tally[], cwd: string): string[] {
  const owners = new Set(tallies.flatMap((tally) => (tally.project === cwd && ownerOfSkill(tally.folder)) || []));
  return [...owners].filter((owner) => isWithin(cwd, owner) && inMainCheckout(owner) === owner);
}

/**
 * Checks the disk to match uses to the right copy of a skill. A use in a git worktree is a use of the main
 * checkout's copy. A use of another project's copy does not count for a skill of the same name, unless it has moved.
 */
export function placeUses(
  skills: readonly Skill[],
  recorded: readonly Tally[],
): { tallies: Tally[]; elsewhere: Tally[] } {
  const paths = new Set(skills.map(({ realPath }) => realPath));
  const folders = new Set(skills.map(({ folder }) => folder));
  const inProjects = skills.filter(({ scope }) => scope === 'project');
  const tallies: Tally[] = [];
  const elsewhere: Tally[] = [];
  for (const tally of recorded) {
    if (tally.folder !== null && folders.has(tally.folder)) {
      tallies.push(tally);
      continue;
    }
    const { project } = tally;
    const mayBeWorktree =
      project !== null && inProjects.some(({ name }) => name === tally.skill) && !skillFor(inProjects, tally);
    const placed = mayBeWorktree && fs.existsSync(project) ? { ...tally, project: inMainCheckout(project) } : tally;
    const ran = ownerOfSkill(tally.folder) === null ? null : realPathOf(path.join(tally.folder ?? '', 'SKILL.md'));
    if (ran !== null && paths.has(ran)) tallies.push({ ...placed, folder: path.dirname(ran) });
    else if (ran !== null && skillFor(skills, placed)?.scope !== 'project') elsewhere.push(tally);
    else tallies.push(placed);
  }
  return { tallies, elsewhere };
}
