import { extractKeywords, stemWord } from '../../core/base/keywords.ts';
import { getOrCreate } from '../../core/base/maps.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';

export type DescribedSkill = Pick<Skill, 'name' | 'description'>;

export interface SimilarPair<T> {
  readonly a: T;
  readonly b: T;
  /** From 0 to 1. */
  readonly score: number;
  /** The words that make them alike, most telling first. */
  readonly shared: readonly string[];
}

/** Two skills with at least this score are taken to do the same job. */
const SIMILAR_SCORE = 0.5;
/** The same for two whose names have half of their words in common. */
const SIMILAR_SCORE_BY_NAME = 0.4;
const MIN_SHARED = 2;
const SHOWN_WORDS = 5;
const NAME_WEIGHT = 2;
/** A handful of skills says little about which words are common, so every library counts as this much larger. */
const UNSEEN_SKILLS = 50;

/** Languages, platforms and formats. One job done for two different ones is two jobs. */
const TECHNOLOGIES = new Set(
  `python javascript typescript rust golang java kotlin swift ruby php c# c++ bash react vue angular svelte android ios
  aws azure gcp github gitlab pdf docx xlsx pptx`.split(/\s+/),
);

interface Term {
  readonly word: string;
  weight: number;
}

/** A skill's words by their stem. A sentence on when not to use a skill names other skills' jobs, and is left out. */
function countTerms({ name, description }: DescribedSkill): Map<string, Term> {
  const own = description.replace(/\b(do not use|don't use|not for|never use)\b[^.]*/gi, ' ');
  const terms = new Map<string, Term>();
  const add = (word: string, weight: number): void => {
    getOrCreate(terms, stemWord(word), () => ({ word, weight: 0 })).weight += weight;
  };
  for (const word of extractKeywords(own)) add(word, 1);
  if (terms.size > 0) for (const word of extractKeywords(withoutPluginPrefix(name))) add(word, NAME_WEIGHT);
  return terms;
}

/** TF-IDF vectors of length 1. */
function buildTfIdfVectors(skills: readonly DescribedSkill[]): Map<string, Term>[] {
  const vectors = skills.map(countTerms);
  const holders = new Map<string, number>();
  for (const vector of vectors) for (const stem of vector.keys()) holders.set(stem, (holders.get(stem) ?? 0) + 1);
  for (const vector of vectors) {
    let squares = 0;
    for (const [stem, term] of vector) {
      // One other holder is the pair in question, which is no sign of a common word.
      const rarity = Math.log((skills.length + UNSEEN_SKILLS) / Math.max(2, holders.get(stem) ?? 0));
      term.weight = (1 + Math.log(term.weight)) * rarity;
      squares += term.weight ** 2;
    }
    for (const term of vector.values()) term.weight /= Math.sqrt(squares);
  }
  return vectors;
}

function sharedWords(a: ReadonlyMap<string, Term>, b: ReadonlyMap<string, Term>): string[] {
  return [...a]
    .flatMap(([stem, { word, weight }]) => (b.has(stem) ? { word, weight: weight * (b.get(stem) as Term).weight } : []))
    .sort((x, y) => y.weight - x.weight)
    .map(({ word }) => word);
}

function doSameJob(a: DescribedSkill, b: DescribedSkill, score: number): boolean {
  const technologies = ({ name, description }: DescribedSkill): string[] =>
    extractKeywords(`${withoutPluginPrefix(name)} ${description}`).filter((word) => TECHNOLOGIES.has(word));
  const [ofA, ofB] = [technologies(a), technologies(b)];
  if (ofA.length > 0 && ofB.length > 0 && !ofA.some((subject) => ofB.includes(subject))) return false;
  const nameStems = ({ name }: DescribedSkill): string[] => extractKeywords(withoutPluginPrefix(name)).map(stemWord);
  const [nameA, nameB] = [nameStems(a), nameStems(b)];
  const common = nameA.filter((stem) => nameB.includes(stem)).length;
  return score >= SIMILAR_SCORE || 2 * common >= Math.max(1, nameA.length, nameB.length);
}

/**
 * The pairs of skills whose names and descriptions say that they do the same job, most alike first. Give it the whole
 * library at once: a word counts for less the more skills use it. It compares words, so it misses synonyms.
 */
export function findSimilarPairs<T extends DescribedSkill>(skills: readonly T[]): SimilarPair<T>[] {
  const vectors = buildTfIdfVectors(skills);
  const earlier = new Map<string, { index: number; weight: number }[]>();
  const pairs: SimilarPair<T>[] = [];
  for (const [index, vector] of vectors.entries()) {
    const scores = new Float64Array(index);
    for (const [stem, { weight }] of vector) {
      const holders = getOrCreate(earlier, stem, () => []);
      for (const holder of holders) scores[holder.index] = (scores[holder.index] as number) + weight * holder.weight;
      holders.push({ index, weight });
    }
    scores.forEach((score, other) => {
      if (score < SIMILAR_SCORE_BY_NAME) return;
      const [a, b] = [skills[other] as T, skills[index] as T];
      const shared = sharedWords(vectors[other] as Map<string, Term>, vector);
      if (shared.length < MIN_SHARED || !doSameJob(a, b, score)) return;
      pairs.push({ a, b, score: Math.min(1, score), shared: shared.slice(0, SHOWN_WORDS) });
    });
  }
  return pairs.sort((x, y) => y.score - x.score);
}
