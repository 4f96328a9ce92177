import { query } from './query.ts';
import type { Store } from './store.ts';
import type { AuthoringTables } from './tables/authoring.ts';

export function findReply(store: Store, key: string): string | undefined {
  return store.first(query.selectFrom('replies').select('value').where('key', '=', key))?.value;
}

export function saveReply(store: Store, reply: AuthoringTables['replies']): void {
  store.run(query.insertInto('replies').orReplace().values(reply));
}
