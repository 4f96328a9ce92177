import { countSharedKeywords, extractKeywords } from '../../core/base/keywords.ts';
import type { DescribedSkill } from '../../engine/catalog/similar-skills.ts';

/** The kinds of problem that `pick` knows, with the words that point to each. Any other text is a category too. */
export const PROBLEM_CATEGORIES = [
  { id: 'research', title: 'Deep research, literature review', words: 'research literature papers survey citations' },
  { id: 'fact-checking', title: 'Fact-checking, accuracy', words: 'facts accuracy inaccurate claims invents numbers' },
  { id: 'code-review', title: 'Code review, security', words: 'review security vulnerabilities pull audit diff' },
  { id: 'debugging', title: 'Debugging, error diagnosis', words: 'debug bugs errors crash cause trace diagnose' },
  { id: 'writing', title: 'Writing, grammar', words: 'writing grammar prose style tone wordy documentation' },
  { id: 'architecture', title: 'Architecture, design', words: 'architecture design structure modules refactor' },
  { id: 'testing', title: 'Testing, TDD', words: 'tests tdd coverage mocks flaky' },
] as const;

export const OTHER_CATEGORY = 'other';

/** What the person wants a skill for. */
export interface PickProblem {
  readonly text: string;
  /** A case that went badly, and what a good result looks like. Either may be empty. */
  readonly example: string;
  readonly goodResult: string;
  readonly category: string;
}

export interface GitHubRepository {
  readonly name: string;
  readonly url: string;
  readonly description: string;
  readonly stars: number;
}

/** A skill that may become a contender. */
export interface PickCandidate extends DescribedSkill {
  /** The name or path to pass to `battle`. */
  readonly contender: string;
  /** The repository and commit that it was downloaded from. Null for the person's own. */
  readonly origin: string | null;
  /** It is the person's own, or they have been shown it and let it run. */
  readonly trusted: boolean;
}

/** The answers so far, saved after each one. The tasks are in their own file. */
export interface PickProgress {
  readonly problem: PickProblem;
  readonly candidates: readonly PickCandidate[];
  readonly tasksFile: string;
  /** The suite that `tasksFile` began as a copy of. */
  readonly copiedFrom?: string;
  /** The ids of the tasks whose facts were looked up on the web. */
  readonly researched?: readonly string[];
  /** The first step that is not finished. */
  readonly step: 'candidates' | 'tasks' | 'battle' | 'done';
}

/** What a person should see of a downloaded skill before it runs. */
export interface DownloadInspection {
  readonly text: string;
  /** The files beside it. */
  readonly files: readonly string[];
  readonly cautions: readonly string[];
}

export function guessProblemCategory(text: string): string {
  const scored = PROBLEM_CATEGORIES.map(({ id, words }) => ({ id, score: countSharedKeywords(words, text) }));
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.id : OTHER_CATEGORY;
}

/** GitHub requires every word to match, so only a few are used. */
export function buildSearchQuery({ text, category }: PickProblem): string {
  const topic = category === OTHER_CATEGORY ? text : category;
  return [...extractKeywords(topic).slice(0, 2), 'claude', 'skill'].join(' ');
}

/** How many words a name and description share with the problem. */
export function scoreRelevance(problem: PickProblem, skill: DescribedSkill): number {
  return countSharedKeywords(`${skill.name} ${skill.description}`, `${problem.text} ${problem.category}`);
}

/** Reads "1, 3", "2-4", names, "all" or "none" as positions in a list of names. Null when it is none of these. */
export function parseListChoice(answer: string, names: readonly string[]): number[] | null {
  const text = answer.trim().toLowerCase();
  if (text === 'all') return names.map((_, index) => index);
  if (text === 'none') return [];
  const chosen = new Set<number>();
  for (const word of text.replace(/(?<=\d)\s*[-–]\s*(?=\d)/g, '-').match(/[^\s,;]+/g) ?? []) {
    const named = names.findIndex((name) => name.toLowerCase() === word) + 1;
    const [, from = named, to = from] = /^(\d+)(?:-(\d+))?\.?$/.exec(word) ?? [];
    if (+from < 1 || +to < +from || +to > names.length) return null;
    for (let number = +from; number <= +to; number++) chosen.add(number - 1);
  }
  return chosen.size > 0 ? [...chosen] : null;
}
