import path from 'node:path';
import { listedDescription, parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { loadContendersFromPath, resolveContenders } from '../../engine/catalog/contenders.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { PickCandidate } from './pick.ts';

/** The skills that an installed name or a path stands for. */
export async function findLocalCandidates(workspace: Workspace, typed: string): Promise<PickCandidate[]> {
  // No shell has expanded this answer, and a terminal puts quotes around a file that is dragged into it.
  const plain = typed.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=$|[/\\])/, () => workspace.paths.home);
  const found = await resolveContenders(workspace, [plain]);
  return found.map(({ name, text, file }) => {
    const own = file !== null && /^skill\.md$/i.test(path.basename(file)) ? path.dirname(file) : file;
    const description = listedDescription(parseFrontmatter(text ?? ''));
    return { name, description, contender: (found.length > 1 && own) || plain, origin: null, trusted: true };
  });
}

export async function loadCandidateContenders(
  workspace: Workspace,
  candidates: readonly PickCandidate[],
): Promise<Contender[]> {
  const contenders: Contender[] = [];
  for (const { contender, origin, trusted } of candidates) {
    if (origin === null) contenders.push(...(await resolveContenders(workspace, [contender])));
    else if (trusted)
      contenders.push(...loadContendersFromPath(contender).map((each) => ({ ...each, source: origin })));
  }
  return contenders;
}
