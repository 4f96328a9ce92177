import { explainStoreError, type Store } from './store.ts';

/** Reads every page, and throws what `explainStoreError` makes of a damaged database. */
export function requireIntact(store: Store): void {
  const [first = 'ok'] = store.statement<string>('pragma integrity_check(1)').pluck().all();
  if (first === 'ok') return;
  const cause = first.split('\n').at(-1);
  throw explainStoreError(Object.assign(new Error(cause), { code: 'SQLITE_CORRUPT' }), store.file);
}
