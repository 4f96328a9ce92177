import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findLocalCandidates } from '../../features/pick/candidates.ts';
import { withDownloadedSkills } from '../../features/pick/download.ts';
import { looksLikeGitSource, parseGitSource } from '../../features/pick/git-source.ts';
import { searchGitHub } from '../../features/pick/github-search.ts';
import { type PickCandidate, type PickProblem, parseListChoice, scoreRelevance } from '../../features/pick/pick.ts';
import { pickerFolder } from '../../features/pick/progress.ts';
import { renderCandidates, renderRepositories } from '../../features/pick/view/pick.ts';
import { stderrTerminal } from '../environment.ts';
import type { PickFlags } from '../flags/pick.ts';
import { canAsk } from '../terminal/ask.ts';
import { note, warn } from '../terminal/output.ts';
import { chooseFrom, say } from './questions.ts';

export interface SourceContext {
  readonly workspace: Workspace;
  readonly flags: PickFlags;
  readonly problem: PickProblem;
}

async function chooseSkills<T extends Pick<PickCandidate, 'name' | 'description'>>(
  { problem, flags }: SourceContext,
  found: readonly T[],
): Promise<readonly T[]> {
  if (found.length === 1) return found;
  const fits = new Map(found.map((skill) => [skill, scoreRelevance(problem, skill)]));
  const ranked = found.toSorted((a, b) => (fits.get(b) ?? 0) - (fits.get(a) ?? 0));
  const names = ranked.map(({ name }) => name);
  // One --skills serves every source, so a name that is not in this one may be in the next.
  const fitting = flags.skills?.split(/[\s,]+/).filter((word) => parseListChoice(word, names) !== null);
  if (!fitting?.length) {
    say(`Found ${pluralize(found.length, 'skill')}, those nearest to your problem first:`);
    note(renderCandidates(stderrTerminal, ranked));
  }
  return chooseFrom(ranked, 'skills to compare', '--skills', fitting?.join() || flags.skills);
}

function download(context: SourceContext, address: string): Promise<PickCandidate[]> {
  const { paths } = context.workspace;
  const source = parseGitSource(address);
  say(`Downloading ${source.url}`);
  return withDownloadedSkills(paths, source, async (offered) =>
    (await chooseSkills(context, offered)).map(({ copyTo }) => {
      const { candidate, leftOut } = copyTo(path.join(pickerFolder(paths), 'candidates'));
      if (leftOut.length > 0)
        warn(`${candidate.name} has links that loop or leave the repository. Left out: ${leftOut.join(', ')}`);
      return candidate;
    }),
  );
}

/** From an installed skill's name, a path or a git URL. */
export async function loadCandidates(context: SourceContext, typed: string): Promise<readonly PickCandidate[]> {
  if (looksLikeGitSource(typed)) return download(context, typed);
  const own = await findLocalCandidates(context.workspace, typed);
  return canAsk() || context.flags.skills !== undefined ? chooseSkills(context, own) : own;
}

/** The addresses of the repositories that the person chooses from a search. */
export async function searchAndChoose({ workspace, flags }: SourceContext, words: string): Promise<string[]> {
  const { repositories, total, warnings } = await searchGitHub(workspace, words, flags.results);
  for (const warning of warnings) warn(warning);
  // An address from a server must not name a local repository or an ssh host.
  const listed = repositories.filter(({ url }) => url.startsWith('https://'));
  if (listed.length === 0) {
    throw new UserError(
      `GitHub has no repository for "${words}".`,
      'Search with fewer or broader words, or give a path or git URL.',
    );
  }
  say(`${listed.length} of ${pluralize(total, 'repository', 'repositories')} for "${words}", most stars first:`);
  note(renderRepositories(stderrTerminal, listed));
  return (await chooseFrom(listed, 'repositories to download', '--repos', flags.repos)).map(({ url }) => url);
}
