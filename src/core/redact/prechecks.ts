// Cheap tests that let most texts skip most secret patterns. An import runs them on every text that it stores.

/** The last three letters of each name in the assignment pattern: password, passphrase, token and so on. */
const SECRET_NAME_ENDINGS = new Set(
  ['ord', 'ase', 'swd', 'ass', 'pwd', 'ret', 'ken', 'key', 'lue'].map((end) => packLastThree(end, 2)),
);

/** The three characters up to an index as one number, whatever their letter case. */
function packLastThree(text: string, last: number): number {
  return (text.charCodeAt(last - 2) << 16) | (text.charCodeAt(last - 1) << 8) | text.charCodeAt(last) | 0x202020;
}

function hasNameBefore(sign: string, text: string): boolean {
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    let last = at - 1;
    // Blanks and quotes are among the codes below the digits.
    while (at - last <= 10 && (text.charCodeAt(last) < 0x30 || text[last] === '\\')) last--;
    if (SECRET_NAME_ENDINGS.has(packLastThree(text, last))) return true;
  }
  return false;
}

export function mayAssignSecret(text: string): boolean {
  return hasNameBefore(':', text) || hasNameBefore('=', text);
}

/** Searching is faster when the first letter is rare, so some callers pass only the end of a word. */
export function containsAny(...words: readonly string[]): (text: string) => boolean {
  return (text) => words.some((word) => text.includes(word));
}
