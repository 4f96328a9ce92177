let crypto: typeof import('node:crypto') | undefined;

/** A stable id for some content: the first 16 hexadecimal digits of its SHA-256. */
export function digest(...parts: readonly (string | Uint8Array)[]): string {
  // Importing it would slow every start, and most starts hash nothing.
  crypto ??= process.getBuiltinModule('node:crypto');
  // A single call is three times faster, which matters because an import hashes every turn and attempt.
  if (parts.every((part) => typeof part === 'string'))
    return crypto.hash('sha256', `${parts.join('\0')}\0`).slice(0, 16);
  const hash = crypto.createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}
