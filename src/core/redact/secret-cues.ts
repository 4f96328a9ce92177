// Quick looks at a text, which spare most texts most patterns. An import runs them on all that it stores.

/** How each name that the pattern for assignments knows ends. */
const NAME_ENDS = new Set(['ord', 'ase', 'swd', 'ass', 'pwd', 'ret', 'ken', 'key', 'lue'].map((end) => endOf(end, 2)));

/** The three characters up to an index as one number, whatever their letter case. */
function endOf(text: string, last: number): number {
  return (text.charCodeAt(last - 2) << 16) | (text.charCodeAt(last - 1) << 8) | text.charCodeAt(last) | 0x202020;
}

function hasNameBefore(sign: string, text: string): boolean {
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    let last = at - 1;
    // Blanks and quotes are among the codes below the digits.
    while (at - last <= 10 && (text.charCodeAt(last) < 0x30 || text[last] === '\\')) last--;
    if (NAME_ENDS.has(endOf(text, last))) return true;
  }
  return false;
}

export function mayAssignSecret(text: string): boolean {
  return hasNameBefore(':', text) || hasNameBefore('=', text);
}

/** A word is found sooner the rarer its first letter is, so some cues are the end of one. */
export function holding(...words: readonly string[]): (text: string) => boolean {
  return (text) => words.some((word) => text.includes(word));
}
