// What a value looks like, apart from the name that it stands near.

const PIECES = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const SHORT_WORD = /^(?:a[st]|b[ey]|d[bo]|go|i[dfnst]|js|md|my|no|o[fknr]|t[os]|u[ip])$/i;
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouypct]|[^aeiouynbd][jxz]/i;
const HEX = /^(?:0x)?[\da-f]+(?:-[\da-f]+)*$/i;
/** Addresses, times, versions, file names, and the ids that a model's API gives to its messages. */
const WELL_KNOWN =
  /^(?:\w+:)?\/\/|^\d{4}-\d\d-\d\d|^[v^~]?\d+\.\d+|\.[a-z]{1,5}(?::\d+)*:?$|^(?:toolu|msg|req|call)_|^(?:sha\d+|h1)[:-]/;

function isWord(piece: string): boolean {
  return piece.length < 3 ? SHORT_WORD.test(piece) : !/^\d/.test(piece) && !UNPRONOUNCEABLE.test(piece);
}

/** False for a variable, a template or a mask, which is not itself a secret. */
export function isLiteral(value: string): boolean {
  return !/^(?:[$#]\{|\$\(|\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+)$|\{\{|\{\w+\}$|<.*>$|%\w+%|%[a-z]$|\*+$|\.{3})|\[REDACTED/.test(
    value,
  );
}

/** A commit, a checksum or a UUID. It takes a closer name to call one of these a secret. */
export function looksLikeId(value: string): boolean {
  return HEX.test(value) && value.length !== 32;
}

export function isPath(value: string): boolean {
  return /^(?:~|\.{0,2})\/[\w.@/-]*$/.test(value) && !looksRandom(value);
}

/** Whether it seems to have been generated: long, and not mostly made of words, as names and paths are. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || !/\d|[a-z][A-Z]/.test(value) || WELL_KNOWN.test(value)) return false;
  if (HEX.test(value)) return value.length >= 16 && /[a-f]/i.test(value);
  const pieces = value.match(PIECES) ?? [];
  const count = (some: readonly string[]): number => some.reduce((sum, piece) => sum + piece.length, 0);
  const [all, inWords] = [count(pieces), count(pieces.filter(isWord))];
  // Separators are rare in a generated value, and common in a path or a name.
  if (all < 0.75 * value.length || !/[a-z]/i.test(value)) return false;
  // Chance spells a few words, but it also changes between capitals, small letters and digits far more often.
  if (all >= 20 && all < 2.8 * pieces.length) return inWords < 0.85 * all;
  const digitsInside = value.match(/[a-z]\d+(?=[a-z])/gi)?.length ?? 0;
  if (digitsInside >= 2) return inWords < (digitsInside > 3 ? 0.9 : 0.7) * all;
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (digitsInside > 0 || caseChanges >= 2) && inWords < 0.55 * all;
}

/** Whether a person could have chosen it as a password: letters mixed with digits or signs, unlike a word or a name. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || !/[a-z]/i.test(value) || WELL_KNOWN.test(value)) return false;
  return (
    /\d|[a-z][!@#%^&*][a-z]/i.test(value) &&
    !/^\d+[a-z]{1,2}$|^\d+-[a-z]+$|^(?:base|sha|aes|utf|u?int|argon|pbkdf|oauth)-?\d/i.test(value)
  );
}
