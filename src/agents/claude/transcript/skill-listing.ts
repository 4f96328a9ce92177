import type { SkillListing } from '../../../core/domain/invocation.ts';

/** A cache: every session has the same listing, until a skill changes. */
const cache: { readonly content: string; readonly names: number; readonly listed: SkillListing }[] = [];
const MAX_CACHED = 50;

/**
 * What a `skill_listing` record offered the model. Older records have no `names`, only the text. Equal records give the
 * same object, which is then handed between threads and added up only once.
 */
export function parseListing(content: string, names: readonly unknown[]): SkillListing {
  const known = cache.find((each) => each.content === content && each.names === names.length);
  if (known) return known.listed;
  const listed = readListing(content, names);
  if (cache.unshift({ content, names: names.length, listed }) > MAX_CACHED) cache.pop();
  return listed;
}

function readListing(content: string, names: readonly unknown[]): SkillListing {
  const known = new Set(names);
  const described: string[] = [];
  const bare: string[] = [];
  for (const [, name = '', rest] of content.matchAll(/^- (.{1,200}?)(?: \([^)\n]{1,200}\))?(?::$|: (.)|$)/gm)) {
    // A description may hold a list of its own.
    if (known.size > 0 ? known.has(name) : !/\s/.test(name)) (rest ? described : bare).push(name);
  }
  return { described, bare };
}
