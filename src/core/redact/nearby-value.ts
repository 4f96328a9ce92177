import type { SecretName, Span } from './assigned-value.ts';
import { isLiteral, isPath, looksChosen, looksLikeId, looksRandom } from './secret-values.ts';

/** How far from its name a value may start: in characters, and in words that are not in `LINKING`. */
const [MAX_DISTANCE, MAX_WORDS_BETWEEN] = [120, 8];
const MAX_JUDGED_LENGTH = 200;

/** Words that tie a name to its value, and so do not make the two any further apart. */
const LINKING =
  /^\/?(?:is|was|to|as|now|\w*values?|fill|string|static|str|text|default|data|content|name|key|[nrt]|\d{1,5})$/i;
const WORD = /[\w+/][\w+/!@#$%^&*~.-]*(?<![.*])(?:={1,2}(?![\w"'\\]{2}))?/g;
const REST_OF_WORD = /[\w+/!@#$%^&*~.=-]*/y;
/** Nearly every generated value has a digit or a capital inside it. Most lines have neither, and are passed over. */
const MAY_HOLD_VALUE = /[a-zA-Z][\d!@#%^&]|\d[a-zA-Z]|[a-z][A-Z][a-z]?[A-Z]/;

interface Distance {
  readonly words: number;
  /** The punctuation and linking words between the name and the value. */
  readonly gap: string;
}

function isSecretAt(value: string, { kind, text }: SecretName, { words, gap }: Distance): boolean {
  if (value.length < 6 || !isLiteral(value)) return false;
  const startsLine = gap.includes('\n') && !/value|string|default|^\W*[:=(,][^\n]{0,3}\n/i.test(gap);
  const isNext = words === 0 && !startsLine;
  if (looksRandom(value)) {
    if (looksLikeId(value)) return isNext && gap !== '@' && (kind !== 'hint' || /[_-]|.Key/.test(text));
    // On another line, only a value with both cases stands out from the hashes that fill a program's output.
    const hasBothCases = /[a-z]/.test(value) && /[A-Z]/.test(value);
    return (
      isNext || (!/\..*\/|\/.*[_.-].*\//.test(value) && (hasBothCases || (!startsLine && /^\w{24,}$/.test(value))))
    );
  }
  if (!isNext || kind === 'hint' || /^[.([]$/.test(gap) || !looksChosen(value) || isPath(value)) return false;
  return kind === 'password' || (value.length >= 16 && !/[/._-]/.test(value));
}

function findAfter(text: string, name: SecretName): Span | null {
  const after = text.slice(name.end, name.end + MAX_DISTANCE + MAX_JUDGED_LENGTH);
  let words = 0;
  WORD.lastIndex = 0;
  for (let word = WORD.exec(after); word && word.index < MAX_DISTANCE; word = WORD.exec(after)) {
    const [value] = word;
    if (value === 'REDACTED') return null;
    if (MAY_HOLD_VALUE.test(value) && after[word.index - 1] !== '$') {
      const gap = after.slice(0, word.index);
      if (/\n.*\n.*\n/s.test(gap)) return null;
      if (isSecretAt(value, name, { words, gap })) {
        const end = name.end + word.index + value.length;
        REST_OF_WORD.lastIndex = end;
        const rest = value.length >= MAX_JUDGED_LENGTH ? (REST_OF_WORD.exec(text)?.[0].length ?? 0) : 0;
        return { start: name.end + word.index, end: end + rest };
      }
    }
    if (!LINKING.test(value) && ++words > (name.kind === 'hint' ? 2 : MAX_WORDS_BETWEEN)) return null;
  }
  return null;
}

/** As in `value="…" name="password"`, or `echo … | login --password-stdin`. */
const VALUE_BEFORE =
  /(?<=(?:value\W{1,5}|(?:echo|printf)(?: -n)? ["']?|[Uu]se \W?)([\w+/!@#$%^&*~.=-]{8,200})(?:["'`,\s\\]{1,20}(?:name|key)\W{1,5}(?:\w{1,20}\.)?|["']? ?\|[^\n|]{1,80}|\W? (?:as|for) [\w ]{0,30}))/dy;

function findBefore(text: string, name: SecretName): Span | null {
  VALUE_BEFORE.lastIndex = name.start;
  const found = VALUE_BEFORE.exec(text);
  const [start = 0, end = 0] = found?.indices?.[1] ?? [];
  return isSecretAt(text.slice(start, end), name, { words: 0, gap: ' ' }) ? { start, end } : null;
}

/** A secret-looking value near a name, whatever stands between them. The further it is, the more random it must look. */
export function findNearbyValue(text: string, name: SecretName): Span | null {
  return findBefore(text, name) ?? findAfter(text, name);
}
