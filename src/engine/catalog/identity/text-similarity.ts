import { memoize } from '../../../core/base/memoize.ts';
import { quickHashText } from '../../../core/base/quick-hash.ts';
import type { InvocationCount } from '../../../core/domain/invocation.ts';
import { loadTextSample } from '../../store/identity.ts';
import type { Store } from '../../store/store.ts';

const SAMPLE_SIZE = 96;
/** Most texts have nothing in common. Two that are half alike share none of this many once in 65,000 times. */
const QUICK_LOOK = 16;
/** Shorter texts are alike by chance, so only equal ones count. */
const MIN_WORD_PAIRS = 12;

/** Two texts under one name are versions of one skill from this similarity up. */
export const SAME_NAME_SIMILARITY = 0.5;
/** A new name needs more, since the skills of one collection can share long passages. */
export const NEW_NAME_SIMILARITY = 0.7;

export interface RevisionName {
  readonly skill: string;
  readonly id: string;
}

/** The share of their word pairs that two revisions have in common: 0 for a text that is unknown or very short. */
export type CompareTexts = (a: RevisionName, b: RevisionName) => number;

/** The texts that these uses ran, in their order, each once. */
export function listTexts(uses: readonly InvocationCount[]): RevisionName[] {
  const byId = new Map<string, RevisionName>();
  for (const { skill, revision: id } of uses) if (id && !byId.has(id)) byId.set(id, { skill, id });
  return [...byId.values()];
}

/** The lowest hashes of a text's word pairs, in order. They are a fair sample that is the same in like texts. */
function sampleText(body: string): number[] {
  const words = body.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [];
  const hashes = new Set(words.slice(1).map((word, index) => quickHashText(`${words[index]} ${word}`) % 2 ** 30));
  return [...hashes].sort((a, b) => a - b).slice(0, SAMPLE_SIZE);
}

function compareSamples(a: readonly number[], b: readonly number[]): number {
  if (a.length < MIN_WORD_PAIRS || b.length < MIN_WORD_PAIRS) return 0;
  let [inA, inB, seen, shared] = [0, 0, 0, 0];
  for (; seen < SAMPLE_SIZE && (inA < a.length || inB < b.length); seen++) {
    if (seen === QUICK_LOOK && shared === 0) return 0;
    const difference = (a[inA] ?? Infinity) - (b[inB] ?? Infinity);
    if (difference === 0) shared++;
    if (difference <= 0) inA++;
    if (difference >= 0) inB++;
  }
  return shared / seen;
}

/** Each text is read once ever: what is compared is a small stored sample. */
export function createTextComparer(store: Store | null): CompareTexts {
  const loaders = memoize((skill: string) =>
    memoize((id: string) => (store && loadTextSample(store, { skill, id }, sampleText)) ?? []),
  );
  return (a, b) => compareSamples(loaders(a.skill)(a.id), loaders(b.skill)(b.id));
}
