import { isRecord } from '../base/json.ts';
import { replaceLongWords } from './long-words.ts';
import { SECRET_KEY, SECRET_PATTERNS, TOKEN_PATTERNS } from './secret-patterns.ts';

export const REDACTED = '[REDACTED]';
const MAX_DEPTH = 32;

/** Replaces the secrets in a text. */
export type Redact = (text: string) => string;

/** Vendors' tokens are a short prefix and a long tail. Only words of that shape are worth secretlint's time. */
const PREFIXED_WORD = /(?<![A-Za-z])(?:[a-z]{2,6}[_-]|hv[sbr]\.|SG\.[\w-]{1,128}\.|dapi)[\w+/-]{20,2000}={0,2}/g;
const LOOKS_RANDOM = /[A-Z]|\d[a-z]+\d|[a-z]{16}|\d{8}/;
const KNOWN_TOKEN = new RegExp(TOKEN_PATTERNS.map(({ pattern }) => pattern.source).join('|'), 'g');

/** A cache of long words that hold no token. The same paths and names come up again and again. */
const harmless = new Set<string>();
const [MAX_CACHED_WORDS, MAX_CACHED_LENGTH] = [20_000, 200];

/** Loading secretlint's rules takes a while, so it is left until there is something to redact. */
export async function loadRedactor(): Promise<Redact> {
  const { isVendorToken } = await import('./vendor-tokens.ts');
  const maskToken = (word: string): string => (LOOKS_RANDOM.test(word) && isVendorToken(word) ? REDACTED : word);
  const maskTokens = (word: string): string => {
    if (harmless.has(word)) return word;
    const masked = word.replace(KNOWN_TOKEN, REDACTED).replace(PREFIXED_WORD, maskToken);
    if (harmless.size >= MAX_CACHED_WORDS) harmless.clear();
    // Joining copies the word. As a slice it would keep its whole text in memory.
    if (masked === word && word.length <= MAX_CACHED_LENGTH) harmless.add([word[0], word.slice(1)].join(''));
    return masked;
  };
  return (text) => {
    if (text.length < 10) return text;
    let clean = text;
    for (const { precheck, pattern, confirm } of SECRET_PATTERNS) {
      if (precheck && !precheck(clean)) continue;
      const whole = clean;
      clean = whole.replace(pattern, (match, prefix: string, ...rest: unknown[]) => {
        const start = (rest.at(-2) as number) + prefix.length;
        const before = whole.slice(Math.max(0, start - 60), start);
        return (confirm?.(match.slice(prefix.length), before) ?? true) ? prefix + REDACTED : match;
      });
    }
    return replaceLongWords(clean, maskTokens);
  };
}

/** Passes every string in a value through `redact`, and masks those under a key such as `password`. */
export function redactStrings<T>(value: T, redact: Redact, depth: number = 0): T {
  if (typeof value === 'string') return redact(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '[nested too deeply]' as T;
  if (!isRecord(value)) return (value as unknown[]).map((item) => redactStrings(item, redact, depth + 1)) as T;
  const entries = Object.entries(value).map(([key, item]) => [
    key.length < 20 ? key : redact(key),
    typeof item === 'string' && item !== '' && SECRET_KEY.test(key) ? REDACTED : redactStrings(item, redact, depth + 1),
  ]);
  return Object.fromEntries(entries);
}

export async function redactAll(texts: readonly string[]): Promise<string[]> {
  return texts.map(await loadRedactor());
}

export async function redactDeep<T>(value: T): Promise<T> {
  return redactStrings(value, await loadRedactor());
}
