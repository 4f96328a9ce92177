/**
 * How strongly a name says that its value is a secret. A `password` may be any text, a `token` has digits unless it is
 * quoted, and a `hint`, such as a name that ends in "key", counts only when its value looks random.
 */
export type NameKind = 'password' | 'token' | 'hint';

/** Every secret-looking name holds one of these, in either case. */
export const NAME_STEMS = 'pass pwd _pw secret token key auth cred bearer salt sig jwt psk login _pat'.split(' ');

const PASSWORD = /(?:pass(?:w(?:or)?d|phrase|code)|pwd|(?:db|user|admin|root|store|key|ssh|require)pass)$|^pw$/;
const TOKEN =
  /(?:secret|token|(?:api|access|private|account|auth|signing|encryption|secret|master|license)key)$|^(?:authorization|bearer)$/;
const HINT =
  /^(?:(?:app)?keys?|pass|auth|creds?|credentials?|salt|sig|signature|jwt|psk|login|pat|passwords|secrets|tokens|apikeys)$/;
/** Before "key", these say that it finds something and does not unlock it. */
const LOOKUP_KEY =
  /^(?:public|pub|publishable|sort|cache|primary|foreign|partition|idempotency|row|object|storage|query|map|host)$/;
/** Before "pass", these make it a sweep or a test's result. */
const OTHER_PASS = /^(?:one|two|single|multi|first|second|last|all|tests|must|should|will|did|render)$/;
/** After the secret word, these make it a name for a fact about the secret. */
const ABOUT =
  /^(?:file|path|dir|url|uri|endpoint|name|id|arn|type|header|prefix|ttl|expir\w+|limit|budget|count|length|size|usage)$/;
/** After the secret word, these leave it a name for the secret itself. */
const QUALIFIER = /^(?:\d+|key|base|value|string|text|prod|production|staging|dev|test|live|old|new)$/;

function kindOfWord(word: string, previous: string | undefined): NameKind | null {
  if (PASSWORD.test(word)) return 'password';
  if (word === 'pass' && previous !== undefined && !OTHER_PASS.test(previous)) return 'password';
  if (TOKEN.test(word) || (word === 'key' && TOKEN.test(`${previous}key`))) return 'token';
  return HINT.test(word) && !LOOKUP_KEY.test(previous ?? '') ? 'hint' : null;
}

function classify(name: string): NameKind | null {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
  const isVariable = name === name.toUpperCase();
  let kind: NameKind | null = null;
  for (const [index, word] of words.entries()) {
    const own = kindOfWord(word, words[index - 1]);
    if (own === 'password' || own === 'token') kind = own;
    else if (kind !== null && ABOUT.test(word)) kind = null;
    else if (kind === null || !(isVariable || QUALIFIER.test(word))) kind = kind === null ? own : 'hint';
  }
  return kind;
}

const MAX_CACHED_NAMES = 5000;
const known = new Map<string, NameKind | null>();

/** Null for an ordinary name. Words may be joined in any style: `DB_PASSWORD`, `apiKey`, `x-api-key`, `API key`. */
export function classifyName(name: string): NameKind | null {
  const cached = known.get(name);
  if (cached !== undefined) return cached;
  if (known.size >= MAX_CACHED_NAMES) known.clear();
  const kind = classify(name);
  // Joining copies the name. As a slice it would keep its whole text in memory.
  known.set([name[0], name.slice(1)].join(''), kind);
  return kind;
}
