/** An access token has at least this many letters, digits, `_` and `-` in a row. Ordinary words rarely do. */
const MIN_TOKEN_LENGTH = 20;

const [OTHER, JOINING, PLAIN] = [0, 1, 2];
/** By character code, for every code, so that a look-up needs no test. */
const KINDS = new Uint8Array(2 ** 16);
for (let code = 0; code < 128; code++) {
  const character = String.fromCharCode(code);
  KINDS[code] = /[\w-]/.test(character) ? PLAIN : /[.+/=]/.test(character) ? JOINING : OTHER;
}

/**
 * Replaces each word that is long enough to be a token. It looks at about one character in five, which makes it several
 * times faster than a regular expression. That matters because all imported text passes through it.
 */
export function replaceLongWords(text: string, replace: (word: string) => string): string {
  let result = '';
  let copied = 0;
  for (let last = MIN_TOKEN_LENGTH - 1; last < text.length; ) {
    let start = last;
    while (start > last - MIN_TOKEN_LENGTH && KINDS[text.charCodeAt(start)] === PLAIN) start--;
    if (start > last - MIN_TOKEN_LENGTH) {
      last = start + MIN_TOKEN_LENGTH;
      continue;
    }
    let end = last;
    while (start >= 0 && KINDS[text.charCodeAt(start)] !== OTHER) start--;
    while (end < text.length && KINDS[text.charCodeAt(end)] !== OTHER) end++;
    const word = text.slice(start + 1, end);
    const replaced = replace(word);
    if (replaced !== word) {
      result += text.slice(copied, start + 1) + replaced;
      copied = end;
    }
    last = end + MIN_TOKEN_LENGTH;
  }
  return copied === 0 ? text : result + text.slice(copied);
}
