import { isWithin } from '../../core/system/paths.ts';
import { createPlaceFinder } from '../../engine/catalog/identity/worktree-places.ts';
import { listProjects } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** The folders outside this one in which the same project has stored sessions: worktrees, clones and former names. */
export function listOtherProjectFolders(workspace: Workspace, folder: string): string[] {
  const others = listProjects(workspace.store)
    .map(({ project }) => project)
    .filter((project) => !isWithin(folder, project));
  const placeOf = createPlaceFinder(workspace, [folder, ...others]);
  return others.filter((other) => `${placeOf(other).id}/`.startsWith(`${placeOf(folder).id}/`));
}
