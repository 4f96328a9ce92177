import type { Json } from '../../core/base/json.ts';
import { escapeRegExp } from '../../core/base/pattern.ts';
import type { Task } from '../../core/domain/suite.ts';

/** Matches the text in any letter case, but not inside a longer number: 3 is not found in 13 or 3.5. */
function toPattern(text: string): string {
  const before = /^\d/.test(text) ? '(?<!\\d[.,]?)' : '';
  const after = /\d$/.test(text) ? '(?![.,]?\\d)' : '';
  return `(?i)${before}${escapeRegExp(text)}${after}`;
}

/** The task's own assertions, and one more for each text that its answer must contain. */
export function addMustSayChecks({ assertions }: Task, texts: readonly string[]): Json[] {
  const own = assertions.map((each) => Object.fromEntries(Object.entries(each).filter(([, value]) => value !== null)));
  const added = texts.map((text) => ({
    id: `says ${text}`,
    text: `The answer says "${text}"`,
    check: { says: toPattern(text) },
  }));
  return [...new Map<unknown, Json>([...own, ...added].map((each) => [each.id, each as Json])).values()];
}
