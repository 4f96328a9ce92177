import { isRecord } from '../base/json.ts';
import type { Span } from './assigned-value.ts';
import { type Clues, findClues } from './clues.ts';
import { findCommandPasswords } from './command-passwords.ts';
import { findNamedSecrets } from './named-secrets.ts';
import { classifyName } from './secret-names.ts';
import { SECRET_PATTERNS, TOKEN_PATTERNS } from './secret-patterns.ts';
import { looksLikeId, looksRandom } from './secret-values.ts';

export const REDACTED = '[REDACTED]';
const MAX_DEPTH = 32;
/** An object's shorter keys are taken to hold no secret. */
const MIN_SECRET_KEY = 20;

/** Replaces the secrets in a text. */
export type Redact = (text: string) => string;

/** Vendors' tokens are a short prefix and a long tail. Only words of that shape are worth secretlint's time. */
const PREFIXED_WORD = /(?<![A-Za-z])(?:[a-z]{2,6}[_-]|hv[sbr]\.|SG\.[\w-]{1,128}\.|dapi)[\w+/-]{20,2000}={0,2}/g;
const LOOKS_RANDOM = /[A-Z]|\d[a-z]+\d|[a-z]{16}|\d{8}/;
const KNOWN_TOKEN = new RegExp(TOKEN_PATTERNS.map(({ pattern }) => pattern.source).join('|'), 'g');

/** A cache of long words that hold no token. The same paths and names come up again and again. */
const harmless = new Set<string>();
const [MAX_CACHED_WORDS, MAX_CACHED_LENGTH] = [20_000, 200];

function maskPatterns(text: string, { marks: found }: Clues): string {
  let clean = text;
  for (const { marks, pattern, confirm } of SECRET_PATTERNS) {
    if (!marks.some((mark) => found.includes(mark))) continue;
    clean = clean.replace(pattern, (match, prefix: string) =>
      (confirm?.(match.slice(prefix.length)) ?? true) ? prefix + REDACTED : match,
    );
  }
  return clean;
}

function replaceSpans(
  text: string,
  spans: readonly Span[],
  replace: (part: string) => string = () => REDACTED,
): string {
  let clean = '';
  let copied = 0;
  for (const { start, end } of spans) {
    const part = text.slice(start, end);
    const replaced = replace(part);
    if (replaced === part) continue;
    if (start >= copied) clean += text.slice(copied, start) + replaced;
    copied = Math.max(copied, end);
  }
  return copied === 0 ? text : clean + text.slice(copied);
}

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
  const rules: readonly ((text: string, clues: Clues) => string)[] = [
    (text, clues) => (clues.marks.length > 0 ? maskPatterns(text, clues) : text),
    (text, { longWords }) => replaceSpans(text, longWords, maskTokens),
    (text, { flags }) => replaceSpans(text, findCommandPasswords(text, flags)),
    (text, { stems }) => replaceSpans(text, findNamedSecrets(text, stems)),
  ];
  return (text) => {
    if (text.length < 10) return text;
    let clean = text;
    let clues: Clues | null = null;
    for (const rule of rules) {
      clues ??= findClues(clean);
      const masked = rule(clean, clues);
      if (masked !== clean) [clean, clues] = [masked, null];
    }
    return clean;
  };
}

function isSecretField(name: unknown, value: unknown): boolean {
  if (typeof name !== 'string' || typeof value !== 'string' || value === '' || name.length > 100) return false;
  const kind = classifyName(name);
  if (kind === null || !/^[\w.-]+$/.test(name)) return false;
  if (kind !== 'hint') return true;
  return !/\s/.test(value) && looksRandom(value) && !(name === 'key' && looksLikeId(value));
}

/** Passes every string in a value through `redact`, and masks those that a key, a sibling `name` or a flag calls secret. */
export function redactStrings<T>(value: T, redact: Redact, depth: number = 0): T {
  if (typeof value === 'string') return redact(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '[nested too deeply]' as T;
  const clean = (item: unknown, name: unknown): unknown =>
    isSecretField(name, item) ? REDACTED : redactStrings(item, redact, depth + 1);
  if (!isRecord(value)) {
    const flagOf = (item: unknown): unknown => typeof item === 'string' && item.startsWith('--') && item;
    return (value as unknown[]).map((item, index, all) => clean(item, flagOf(all[index - 1]))) as T;
  }
  const copy: Record<string, unknown> = { ...value };
  const keys = Object.keys(copy);
  for (const key of keys) copy[key] = clean(value[key], key === 'value' ? (value.name ?? value.key) : key);
  if (keys.every((key) => key.length < MIN_SECRET_KEY)) return copy as T;
  return Object.fromEntries(keys.map((key) => [key.length < MIN_SECRET_KEY ? key : redact(key), copy[key]])) as T;
}

export async function redactAll(texts: readonly string[]): Promise<string[]> {
  return texts.map(await loadRedactor());
}

export async function redactDeep<T>(value: T): Promise<T> {
  return redactStrings(value, await loadRedactor());
}
