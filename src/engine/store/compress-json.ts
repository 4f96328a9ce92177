/** Importing it would slow every start, and most starts unpack nothing. */
const loadZlib = () => process.getBuiltinModule('node:zlib');

/** A value as compressed JSON, for a blob column. */
export function compressJson(value: unknown): Buffer {
  const { brotliCompressSync, constants } = loadZlib();
  // This runs on the import path. A larger window takes twice the time in allocating, and gains next to nothing.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 16 };
  const json = JSON.stringify(value);
  // The result keeps its whole chunk alive, and the usual 16 KB would be most of the memory when values are small.
  return brotliCompressSync(json, { params, chunkSize: 128 + (json.length >> 1) });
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
