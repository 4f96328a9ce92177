import { Kysely, PostgresDialect } from 'kysely';
import { errorCode, errorMessage, UserError } from '../../core/base/user-error.ts';
import type { TeamServerAddress } from './address.ts';
import { connectLikeLibpq } from './libpq/connect.ts';
import { type ServerTables, TEAM_SCHEMA, type TeamDatabase } from './schema.ts';

const NOTHING_LOST = 'Nothing is lost: the next push sends what this one could not.';

/** The next step, by PostgreSQL's error code or the words of a failed connection. */
const HINTS: readonly (readonly [RegExp, string])[] = [
  [
    /channel_binding|require_auth|target_session_attrs/,
    'Check that this is the right server, and then change it or that setting, in the URL or its PG variable.',
  ],
  [/^28|password/i, 'Check the user and password in SKILL_HEALTH_TEAM_URL, and that pg_hba.conf lets them in.'],
  [/^22P05/, "Create the team's database with the encoding UTF8, which can hold every skill's name."],
  [/^3D000/, 'Create that database, or correct its name in SKILL_HEALTH_TEAM_URL.'],
  [
    /^42501/,
    "The database's owner must push once, to create the tables, and then grant your role its rights: see docs/team.md.",
  ],
  [
    /^42P01|^42P07/,
    `The schema ${TEAM_SCHEMA} is incomplete. Have its owner drop it: every machine then sends all again.`,
  ],
  [/does not support SSL/, 'Turn on ssl on the server, or lower sslmode in SKILL_HEALTH_TEAM_URL or PGSSLMODE.'],
  [
    /certificate|CERT/,
    "Point sslrootcert in SKILL_HEALTH_TEAM_URL at the server's certificate, and use the host name that is in it.",
  ],
];

function explainServerError(error: unknown, { label, password }: TeamServerAddress): UserError {
  // A host with several addresses fails with one error for each, and no message of its own.
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const said = password === '' ? errorMessage(cause) : errorMessage(cause).replaceAll(password, '***');
  const hint = HINTS.find(([pattern]) => pattern.test(`${errorCode(cause) ?? ''} ${errorMessage(cause)}`))?.[1];
  return new UserError(
    `Cannot use the team's server at ${label}: ${said}.`,
    `${hint ?? 'Check that it is running and that this machine can reach it.'} ${NOTHING_LOST}`,
  );
}

/** Runs `work` over one connection. Whatever goes wrong with the server becomes a UserError without the password. */
export async function withTeamDatabase<T>(
  address: TeamServerAddress,
  work: (server: TeamDatabase) => Promise<T>,
): Promise<T> {
  const client = await connectLikeLibpq(address).catch((error: unknown) => {
    throw error instanceof UserError ? error : explainServerError(error, address);
  });
  const failures = new Set<unknown>();
  const connection = Object.assign(client, { release: () => {} });
  const server = new Kysely<ServerTables>({
    dialect: new PostgresDialect({ pool: { connect: async () => connection, end: async () => {} } }),
    log: (event) => void (event.level === 'error' && failures.add(event.error)),
  });
  try {
    return await work(server.withSchema(TEAM_SCHEMA));
  } catch (error) {
    throw failures.has(error) ? explainServerError(error, address) : error;
  } finally {
    await client.end();
  }
}
