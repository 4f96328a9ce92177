/** An access token has at least this many letters, digits, `_` and `-` in a row. Ordinary words rarely do. */
const MIN_TOKEN_LENGTH = 20;

const [OTHER, JOINING, PLAIN] = [0, 1, 2];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[\w-]/.test(character) ? PLAIN : /[.+/=]/.test(character) ? JOINING : OTHER;
});

function kindAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code < 128 ? (KINDS[code] as number) : OTHER;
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
    while (start > last - MIN_TOKEN_LENGTH && kindAt(text, start) === PLAIN) start--;
    if (start > last - MIN_TOKEN_LENGTH) {
      last = start + MIN_TOKEN_LENGTH;
      continue;
    }
    let end = last;
    while (start >= 0 && kindAt(text, start) !== OTHER) start--;
    while (end < text.length && kindAt(text, end) !== OTHER) end++;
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
