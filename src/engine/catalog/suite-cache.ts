import fs from 'node:fs';
import { digest } from '../../core/base/digest.ts';
import type { Suite } from '../../core/domain/suite.ts';
import { loadRedactor, redactStrings } from '../../core/redact/redact.ts';
import { readMeta, writeMeta } from '../store/meta.ts';
import type { Store } from '../store/store.ts';

interface Parsed {
  /** A digest of the file's text. */
  readonly mark: string;
  readonly suite: Suite;
}

const KEY = 'suites';

/** By file. An audit asks for each suite more than once, and for the general one hundreds of times. */
const asked = new Map<string, Parsed>();
let recalled = new Map<string, Parsed>();

/** What `parse` gives for this text of a file. It is called only when that is not known. */
export function parsedOnce(file: string, text: string, parse: () => Suite): Suite {
  const mark = digest(text);
  const parsed = [asked.get(file), recalled.get(file)].find((known) => known?.mark === mark);
  const suite = parsed?.suite ?? parse();
  asked.set(file, parsed ?? { mark, suite });
  return suite;
}

/**
 * Runs `work` with the suites that it parsed last time, which saves an audit of a large library a tenth of its time.
 * Another build may read a text differently, so it starts afresh. A suite that holds a secret is not stored.
 */
export async function withKeptSuites<T>(store: Store, work: () => Promise<T>): Promise<T> {
  const build = `${fs.statSync(import.meta.filename).ctimeMs}\n`;
  const stored = readMeta(store, KEY);
  recalled = new Map(stored?.startsWith(build) ? JSON.parse(stored.slice(build.length)) : []);
  asked.clear();
  const result = await work();

  const redact = await loadRedactor();
  const isClean = ({ suite }: Parsed): boolean =>
    JSON.stringify(redactStrings(suite, redact)) === JSON.stringify(suite);
  const kept = [...asked].filter(([file, parsed]) => recalled.get(file) === parsed || isClean(parsed));
  const text = build + JSON.stringify(kept);
  if (text !== stored) writeMeta(store, KEY, text);
  return result;
}

/** Suites may quote requests, so what was kept of them goes when anything is erased. */
export function dropKeptSuites(store: Store): void {
  writeMeta(store, KEY, null);
}
