const MAX_WORDS = 6;
const MAX_LENGTH = 60;

/** Returns a function that turns any text into a unique id that is safe as a file name. */
export function createIdGenerator(taken: Iterable<string> = []): (words: string) => string {
  const used = new Set(taken);
  return (words) => {
    const parts = words
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? ['item'];
    const stem = [...(/\s/.test(words) ? parts.slice(0, MAX_WORDS) : parts).join('-')].slice(0, MAX_LENGTH).join('');
    let id = stem;
    for (let count = 2; used.has(id); count++) id = `${stem}-${count}`;
    used.add(id);
    return id;
  };
}
