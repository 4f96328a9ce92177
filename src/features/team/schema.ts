import { type Kysely, sql } from 'kysely';
import { UserError } from '../../core/base/user-error.ts';
import type { SharedRecord, SharedSkill } from '../../core/domain/team.ts';
import { SERVER_TABLES } from './tables.ts';

export const TEAM_SCHEMA = 'skill_health';
const FORMAT = 1;
/** "SkHl", as an advisory lock. */
const CREATION_LOCK = 0x536b486c;

/** The columns that skill-health reads or writes itself. */
export interface ServerTables {
  format: { version: number };
  pushes: { id: string; machine: string };
  skills: SharedSkill;
  records: SharedRecord;
}

export type TeamDatabase = Kysely<ServerTables>;

export async function hasTables(server: TeamDatabase): Promise<boolean> {
  const lookup = sql`select from pg_tables where schemaname = ${TEAM_SCHEMA} and tablename = 'format'`;
  if ((await lookup.execute(server)).rows.length === 0) return false;
  const version = (await server.selectFrom('format').select('version').executeTakeFirst())?.version ?? FORMAT;
  if (version > FORMAT) {
    throw new UserError(
      `The team's tables were made by a newer skill-health (format ${version}; this one knows ${FORMAT}).`,
      'Upgrade skill-health. Nothing has been sent.',
    );
  }
  return true;
}

/** Returns whether this call created them. Concurrent calls wait for the first. */
export async function createTables(server: TeamDatabase): Promise<boolean> {
  if (await hasTables(server)) return false;
  return server
    .transaction()
    .setIsolationLevel('read committed')
    .execute(async (transaction) => {
      // A machine that goes to sleep now must not keep the others waiting.
      await sql`set local idle_in_transaction_session_timeout = '30s'`.execute(transaction);
      await sql`select pg_advisory_xact_lock(${CREATION_LOCK})`.execute(transaction);
      if (await hasTables(transaction)) return false;
      await sql`create schema if not exists ${sql.id(TEAM_SCHEMA)}`.execute(transaction);
      await sql`set local search_path = ${sql.id(TEAM_SCHEMA)}, pg_temp`.execute(transaction);
      await sql.raw(SERVER_TABLES).execute(transaction);
      await transaction.insertInto('format').values({ version: FORMAT }).execute();
      return true;
    });
}
