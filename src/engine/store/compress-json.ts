/** Importing it would slow every start, and most starts unpack nothing. */
const loadZlib = () => process.getBuiltinModule('node:zlib');

/** Writing into it is twice as quick as measuring each text and making a buffer for it. */
const reusedBuffer = Buffer.allocUnsafeSlow(2 ** 20);
const MAX_BYTES_PER_CHARACTER = 3;

/** A value as compressed JSON, for a blob column. */
export function compressJson(value: unknown): Buffer {
  const { brotliCompressSync, constants } = loadZlib();
  // This runs on the import path. The next quality takes half as long again, and saves only 1% to 3% of the space.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 };
  const json = JSON.stringify(value);
  const fits = json.length * MAX_BYTES_PER_CHARACTER <= reusedBuffer.length;
  const input = fits ? reusedBuffer.subarray(0, reusedBuffer.write(json)) : json;
  // The result keeps its whole chunk alive, and the usual 16 KB would be most of the memory when values are small.
  return brotliCompressSync(input, { params, chunkSize: 128 + (json.length >> 1) });
}

/** SQLite does not notice damage inside a blob, so it is reported here under SQLite's code. */
export function decompressJson<T>(blob: Uint8Array): T {
  try {
    return JSON.parse(
      loadZlib()
        .brotliDecompressSync(blob, { chunkSize: 128 + 4 * blob.length })
        .toString(),
    );
  } catch {
    throw Object.assign(new Error('a stored text cannot be unpacked'), { code: 'SQLITE_CORRUPT' });
  }
}

const MAX_REMEMBERED = 32;
const MAX_REMEMBERED_BYTES = 64 * 1024;
const remembered: { readonly blob: Buffer; readonly value: unknown }[] = [];

/** For what is often read again soon after, such as a skill's text for each of its runs. Callers share the value. */
export function decompressSharedJson<T>(blob: Buffer): Readonly<T> {
  const known = remembered.find((each) => each.blob.length === blob.length && each.blob.equals(blob));
  if (known) return known.value as T;
  const value = decompressJson<T>(blob);
  if (blob.length <= MAX_REMEMBERED_BYTES && remembered.unshift({ blob, value }) > MAX_REMEMBERED) remembered.pop();
  return value;
}
