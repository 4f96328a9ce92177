import type { Store } from './store.ts';

export function readMeta(store: Store, key: string): string | null {
  return store.statement<{ value: string }>('select value from meta where key = ?').get(key)?.value ?? null;
}

/** Null removes the key. */
export function writeMeta(store: Store, key: string, value: string | null): void {
  if (value === null) store.statement('delete from meta where key = ?').run(key);
  else store.statement('insert or replace into meta (key, value) values (?, ?)').run(key, value);
}

/** A number above every stamp given so far. Call it inside `store.write`. */
export function nextStamp(store: Store): number {
  const stamp = Number(readMeta(store, 'stamp')) + 1;
  writeMeta(store, 'stamp', String(stamp));
  return stamp;
}
