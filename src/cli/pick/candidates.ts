import fs from 'node:fs';
import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findLocalCandidates } from '../../features/pick/candidates.ts';
import { inspectDownloadedSkill, withDownloadedSkills } from '../../features/pick/download.ts';
import { looksLikeGitSource, parseGitSource } from '../../features/pick/git-source.ts';
import { searchGitHub } from '../../features/pick/github-search.ts';
import {
  buildSearchQuery,
  type PickCandidate,
  type PickProblem,
  type PickProgress,
  parseListChoice,
  scoreRelevance,
} from '../../features/pick/pick.ts';
import { pickerFolder, savePickProgress } from '../../features/pick/progress.ts';
import { renderCandidates, renderDownload, renderPickStep, renderRepositories } from '../../features/pick/view/pick.ts';
import { stderrTerminal } from '../environment.ts';
import type { PickFlags } from '../flags/pick.ts';
import { canAsk } from '../terminal/ask.ts';
import { note, warn } from '../terminal/output.ts';
import { askOneOf, askText, chooseFrom, continueOnError, noTerminalError, say } from './questions.ts';

interface SourceContext {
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
async function loadCandidates(context: SourceContext, typed: string): Promise<readonly PickCandidate[]> {
  if (looksLikeGitSource(typed)) return download(context, typed);
  const own = await findLocalCandidates(context.workspace, typed);
  return canAsk() || context.flags.skills !== undefined ? chooseSkills(context, own) : own;
}

/** The addresses of the repositories that the person chooses from a search. */
async function searchAndChoose({ workspace, flags }: SourceContext, words: string): Promise<string[]> {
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

const FIRST_LINES = 40;

/** Shows a downloaded skill, and returns whether it may run. Null when there is no terminal to ask at. */
async function askToTrust(candidate: PickCandidate, { trust = [] }: PickFlags): Promise<boolean | null> {
  const inspection = inspectDownloadedSkill(candidate.contender);
  const isTrusted = trust.includes('all') || trust.includes(candidate.name);
  const show = (lines: number): void => note(renderDownload(stderrTerminal, candidate, inspection, lines));
  if (isTrusted || !canAsk()) {
    show(Number.POSITIVE_INFINITY);
    return isTrusted || null;
  }
  const text = 'Let Claude follow it in trials on this machine?';
  show(FIRST_LINES);
  const isCut = inspection.text.trimEnd().split('\n').length > FIRST_LINES;
  const answer = await askOneOf(text, isCut ? ['yes', 'no', 'read all'] : ['yes', 'no']);
  if (answer !== 'read all') return answer === 'yes';
  show(Number.POSITIVE_INFINITY);
  return (await askOneOf(text, ['yes', 'no'])) === 'yes';
}

export async function chooseCandidates(
  workspace: Workspace,
  flags: PickFlags,
  typed: readonly string[],
  start: PickProgress,
): Promise<PickProgress> {
  note(renderPickStep(stderrTerminal, 'Candidates'));
  const context = { workspace, flags, problem: start.problem };
  let progress = start;
  const save = (candidates: readonly PickCandidate[]): void => {
    progress = savePickProgress(workspace.paths, { ...progress, candidates });
  };
  const remove = (gone: PickCandidate): void => {
    save(progress.candidates.filter((candidate) => candidate !== gone));
    if (gone.origin !== null) fs.rmSync(path.dirname(gone.contender), { recursive: true, force: true });
  };
  const add = async (source: string): Promise<void> => {
    for (const candidate of await loadCandidates(context, source)) {
      if (!progress.candidates.some(({ contender }) => contender === candidate.contender))
        save([...progress.candidates, candidate]);
    }
  };
  const search = async (words: string): Promise<void> => {
    const urls = await searchAndChoose(context, words || buildSearchQuery(progress.problem));
    // Many search results are lists of links, with no skill in them.
    for (const url of urls) await continueOnError(() => add(url));
  };
  const reviewDownloads = async (): Promise<void> => {
    for (const candidate of progress.candidates.filter(({ trusted }) => !trusted)) {
      const verdict = await askToTrust(candidate, flags);
      if (verdict) save(progress.candidates.map((each) => (each === candidate ? { ...each, trusted: true } : each)));
      else if (verdict === false) remove(candidate);
    }
  };
  const names = (some: readonly PickCandidate[]): string => some.map(({ name }) => name).join(', ');

  for (const source of typed) await add(source);
  if (flags.search !== undefined) await search(flags.search === true ? '' : flags.search);
  for (const name of flags.leaveOut ?? []) {
    const named = progress.candidates.filter((candidate) => candidate.name === name);
    if (named.length === 0)
      throw new UserError(`No candidate is named "${name}".`, `They are: ${names(progress.candidates)}.`);
    named.forEach(remove);
  }
  await reviewDownloads();
  const isAnswered = typed.length > 0 || flags.search !== undefined || start.step !== 'candidates';
  while (canAsk() && !(isAnswered && progress.candidates.length > 0)) {
    const some = progress.candidates.length > 0;
    if (some) say(`\nCandidates so far: ${names(progress.candidates)}`);
    else
      say('Name each skill to compare: an installed skill, a path or a git URL. Or type "search" to look on GitHub.');
    const answer = await askText(some ? 'Another skill, "search", or Enter to go on:' : 'Skill:');
    if (answer === '' && some) break;
    const usual = buildSearchQuery(progress.problem);
    if (/^"?search"?$/i.test(answer))
      await continueOnError(async () => search(await askText(`Words to send to GitHub [${usual}]:`)));
    else if (answer !== '') await continueOnError(() => add(answer));
    await reviewDownloads();
  }

  const unseen = progress.candidates.filter(({ trusted }) => !trusted);
  if (unseen.length > 0)
    throw noTerminalError(
      `whether ${names(unseen)} may run`,
      '--trust <names> or --leave-out <names>, once you have read them',
    );
  if (progress.candidates.length === 0)
    throw noTerminalError('which skills to compare', 'names, paths or git URLs as arguments, or --search');
  say(`Comparing ${names(progress.candidates)}.`);
  return savePickProgress(workspace.paths, { ...progress, step: start.step === 'candidates' ? 'tasks' : start.step });
}
