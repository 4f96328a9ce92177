import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import type { Tables } from './schema/tables.ts';

/**
 * Builds typed queries and runs none: kysely's own transactions are deferred, and fail when processes compete.
 * A `Store` runs them at once, so that a transaction never stays open across an `await`.
 * Loading kysely takes half as long as Node's own start, so what `skill-usage` runs is plain SQL.
 */
export const query = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});
