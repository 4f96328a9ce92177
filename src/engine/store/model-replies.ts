import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export function findReply(store: Store, key: string): string | undefined {
  return store.first(query.selectFrom('replies').select('value').where('key', '=', key))?.value;
}

export function saveReply(store: Store, reply: Tables['replies']): void {
  store.run(query.insertInto('replies').orReplace().values(reply));
}
