import fs from 'node:fs';
import tls from 'node:tls';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import pgpass from 'pgpass';
import { MINUTE } from '../../core/base/time.ts';
import { errorCode, errorMessage, UserError } from '../../core/base/user-error.ts';
import type { TeamServerAddress } from './address.ts';
import { type ServerTables, TEAM_SCHEMA, type TeamDatabase } from './schema.ts';

const CONNECT_SECONDS = 5;
const NOTHING_LOST = 'Nothing is lost: the next push sends what this one could not.';

/** The next step, by PostgreSQL's error code or the words of a failed connection. */
const HINTS: readonly (readonly [RegExp, string])[] = [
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
  [/does not support SSL/, 'Turn on ssl on the server, or take sslmode out of SKILL_HEALTH_TEAM_URL.'],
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

function tlsOptions({ sslMode, settings, host }: TeamServerAddress): tls.ConnectionOptions | false {
  if (sslMode === 'disable' || host.startsWith('/')) return false;
  const read = (name: string): Buffer | undefined => {
    const file = settings.get(name);
    if (file === undefined || file === 'system') return undefined;
    try {
      return fs.readFileSync(file);
    } catch (error) {
      throw new UserError(
        `Cannot read the ${name} that SKILL_HEALTH_TEAM_URL names: ${errorMessage(error)}`,
        'Give the full path of a PEM file.',
      );
    }
  };
  return {
    ...{ ca: read('sslrootcert'), cert: read('sslcert'), key: read('sslkey') },
    rejectUnauthorized: sslMode.startsWith('verify') || settings.has('sslrootcert'),
    checkServerIdentity: (_name, certificate) =>
      sslMode === 'verify-full' ? tls.checkServerIdentity(host, certificate) : undefined,
  };
}

/** pg would look there by itself, but it prints a warning when it does. */
async function readPgpass(client: pg.Client): Promise<string> {
  const password = await new Promise<string | undefined>((found) => pgpass(client, found));
  if (password === undefined) throw new Error('it asks for a password, and neither the URL nor ~/.pgpass has one');
  return password;
}

async function connect(address: TeamServerAddress, ssl: tls.ConnectionOptions | false): Promise<pg.Client> {
  const { host, port, database, user, password, settings } = address;
  const client: pg.Client = new pg.Client({
    ...{ host, port, database, user, ssl },
    password: () => password || readPgpass(client),
    options: settings.get('options'),
    application_name: settings.get('application_name') ?? 'skill-health',
    enableChannelBinding: settings.get('channel_binding') !== 'disable',
    connectionTimeoutMillis: 1000 * (Number(settings.get('connect_timeout')) || CONNECT_SECONDS),
    query_timeout: 2 * MINUTE,
  });
  // A connection that breaks between two queries fails the next one, which is soon enough.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    void client.end();
    if (ssl && address.sslMode === 'prefer' && /does not support SSL/.test(errorMessage(error))) {
      return connect(address, false);
    }
    throw error;
  }
}

/** Runs `work` over one connection. Whatever goes wrong with the server becomes a UserError without the password. */
export async function withTeamDatabase<T>(
  address: TeamServerAddress,
  work: (server: TeamDatabase) => Promise<T>,
): Promise<T> {
  const client = await connect(address, tlsOptions(address)).catch((error: unknown) => {
    throw explainServerError(error, address);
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
