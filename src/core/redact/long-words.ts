/** Every token worth the name has this many letters, digits, `_` and `-` in a row. Little else in a text has. */
const RUN = 20;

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
 * times quicker than a regular expression, and it sees all that is imported.
 */
export function replaceLongWords(text: string, replace: (word: string) => string): string {
  let result = '';
  let copied = 0;
  for (let last = RUN - 1; last < text.length; ) {
    let start = last;
    while (start > last - RUN && kindAt(text, start) === PLAIN) start--;
    if (start > last - RUN) {
      last = start + RUN;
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
    last = end + RUN;
  }
  return copied === 0 ? text : result + text.slice(copied);
}
