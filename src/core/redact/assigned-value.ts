import type { NameKind } from './secret-names.ts';
import { isLiteral, isPath, looksChosen, looksLikeId, looksRandom } from './secret-values.ts';

/** A part of a text, from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface SecretName extends Span {
  readonly kind: NameKind;
  readonly text: string;
}

const CLOSERS = String.raw`[\\"'\x60*\]?]{0,6}`;
const TYPE = String.raw`(?::[ \t]?[\w&<>[\]|?. ]{1,40}?| [\w[\]]{1,12} )(?== ?\\?["'\x60])`;
const SIGN = String.raw`(?::[=-]|=>|[?|]{1,2}=|<-|={1,3}(?= ?["'])|[:=](?![:=]))(?:\*\*(?= ))?`;
const SCHEME = '(?:(?:bearer|basic|token|api-?key) +)?';
/** A sign, after whatever closes the name and gives its type. Or the value of a pair, or the text of an element. */
const ASSIGNS = new RegExp(
  String.raw`${CLOSERS}(?:(?:${TYPE})?[ \t]{0,80}${SIGN}|(?:[\s,]|\\n){1,40}[\\"']{0,2}value${CLOSERS} ?[:=]|>(?=[^<\n]{1,200}</))[ \t]{0,80}${SCHEME}`,
  'iy',
);
/** A blank, comma or bracket assigns only after something that sets: `--password x`, `ENV NAME x`, `set(NAME, "x")`. */
const SEPARATES = /(?:\\?["'], ?|\()(?=\\?["'])|[ \t]{1,80}/y;
const SETS = /(?:\b(?:ENV|setenv|setx|set(?: -\w+)?) +|(?:\b(?:[Ss]et|put)\w*|define)\(\\?["'])$/;

const QUOTED = /([bru@]?\\?(["'`]))(?![\s,;)])((?:(?!\\?\2)(?:\\.|[^\n\\])){1,4000})\\?\2/y;
const BARE = /(\\?["'`]?)([^\s"'`\\]{1,300})/y;
const REST_OF_WORD = /[^\s"'`\\,;&]*/y;
/** Where the next setting or command starts, or the code around the value goes on. */
const END_OF_VALUE = /[,;&](?=[\w-]+[=:]|&)|<\/|[,;.:)\]}]+$/;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|str|number|bool(?:ean)?|await|async|function|required|optional|read|write|this|that|your|with|from)$/i;
const CODE = /^[&*!(]?[A-Za-z_][\w.?:]*[([{<]|^[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$|^[[({=>|-]/;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function findValueStart(text: string, name: SecretName): number | null {
  const assigned = matchAt(ASSIGNS, text, name.end);
  if (assigned) return name.end + assigned[0].length;
  const separated = name.kind === 'hint' ? null : matchAt(SEPARATES, text, name.end);
  if (!separated) return null;
  const sets =
    separated[0] === '('
      ? /^(?:[Ss]et|[Ww]ith)/.test(name.text)
      : name.text.startsWith('--') ||
        (/[A-Z_]/.test(name.text) && SETS.test(text.slice(Math.max(0, name.start - 30), name.start)));
  return sets ? name.end + separated[0].length : null;
}

/** Under a plain "key" or "sig", what looks like an id nearly always is one. */
function isRandomFor(value: string, name: SecretName): boolean {
  return (
    looksRandom(value) && !(name.kind === 'hint' && /^(?:keys?|sig|login)$/i.test(name.text) && looksLikeId(value))
  );
}

function isQuotedSecret(value: string, name: SecretName): boolean {
  const { kind, text } = name;
  if (kind === 'hint')
    return !/\s/.test(value) && (isRandomFor(value, name) || (text === 'pass' && looksChosen(value)));
  // A message about a password is not one.
  return value.length >= 4 && !isPath(value) && !(/\s/.test(value) && /password|token|secret|key\b/i.test(value));
}

function isBareSecret(value: string, name: SecretName, isVariable: boolean, next: string): boolean {
  if (value.length < 4 || KEYWORD.test(value) || isPath(value)) return false;
  if (CODE.test(value) && !isVariable)
    return /[!@#$%^]/.test(value) ? looksChosen(value) : !/[.(]/.test(value) && looksRandom(value);
  if (isRandomFor(value, name)) return true;
  if (name.kind === 'hint') return false;
  if (isVariable) return !/^[A-Za-z_][\w.]*[([]$|^[-=]/.test(value);
  // `token = nextToken` and `password: input,` are code.
  if (/^[a-z]+(?:_password|Password)$/.test(value)) return false;
  if (name.kind === 'password') return !/^[A-Za-z_]+$/.test(value) || !/^ ?[,;)}]/.test(next);
  return value.length >= 8 && looksChosen(value);
}

/** The value that a name is given, in any language, unless it is code, a placeholder or too plain for that name. */
export function findAssignedValue(text: string, name: SecretName): Span | null {
  const at = findValueStart(text, name);
  if (at === null) return null;
  const quoted = matchAt(QUOTED, text, at);
  const [, opening = '', word = ''] = quoted ?? matchAt(BARE, text, at) ?? [];
  const start = at + opening.length;
  if (quoted) {
    const inside = quoted[3] as string;
    const value = inside.replace(/^(?:bearer|basic|token) +/i, '');
    const end = start + inside.length;
    return isLiteral(value) && isQuotedSecret(value, name) ? { start: end - value.length, end } : null;
  }
  // NAME=value, as in a shell. Only in an .env file, where it ends the line, can the value hold a semicolon.
  const isVariable = at === name.end + 1 && text[name.end] === '=' && /[A-Z]$/.test(name.text);
  const endsLine = /^[\r\n]?$/.test(text.charAt(start + word.length));
  const whole = isVariable && !endsLine ? word.replace(/[;&].*/, '') : word;
  const cut = whole.search(END_OF_VALUE);
  const value = cut < 0 ? whole : whole.slice(0, cut);
  const end = start + value.length;
  if (!isLiteral(whole) || !isLiteral(value) || !isBareSecret(value, name, isVariable, text.slice(end, end + 2)))
    return null;
  return { start, end: value === word ? end + (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0) : end };
}
