import { distance } from 'fastest-levenshtein';

/** The keys of the Agent Skills spec, then Claude Code's own. */
export const KNOWN_FRONTMATTER_KEYS: readonly string[] = [
  'name',
  'description',
  'license',
  'compatibility',
  'metadata',
  'allowed-tools',
  'agent',
  'argument-hint',
  'arguments',
  'background',
  'context',
  'disable-model-invocation',
  'disallowed-tools',
  'effort',
  'hide-from-slash-command-tool',
  'hooks',
  'model',
  'paths',
  'shell',
  'user-invocable',
  'version',
  'when_to_use',
];

/** Short keys are too alike for edit distance (`content`, `context`), so their common mistakes are listed. */
const COMMON_MISTAKES: ReadonlyMap<string, string> = new Map([
  ['desc', 'description'],
  ['globs', 'paths'],
  ['hook', 'hooks'],
  ['modle', 'model'],
  ['nmae', 'name'],
  ['path', 'paths'],
  ['tools', 'allowed-tools'],
]);
const LONG_KEY = 9;

const normalizeKey = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');

/** The key that an unknown one was most likely meant to be. */
export function suggestFrontmatterKey(key: string): string | null {
  const written = normalizeKey(key);
  const within = (maxDistance: number): string | undefined =>
    KNOWN_FRONTMATTER_KEYS.find(
      (known) => distance(normalizeKey(known), written) <= (normalizeKey(known).length >= LONG_KEY ? maxDistance : 0),
    );
  return COMMON_MISTAKES.get(written) ?? within(0) ?? within(2) ?? null;
}
