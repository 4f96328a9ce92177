import pg from 'pg';
import { MINUTE } from '../../../core/base/time.ts';
import { errorCode, errorMessage, UserError } from '../../../core/base/user-error.ts';
import type { TeamServer, TeamServerAddress } from '../address.ts';
import { findPassword, guardLogin } from './login.ts';
import { buildTlsOptions } from './tls.ts';

const CONNECT_SECONDS = 5;
const NO_TLS = /does not support SSL/;

/** For each sslmode, whether each attempt uses TLS. The other modes make one attempt, with it. */
const ATTEMPTS: Readonly<Record<string, readonly boolean[]>> = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
};

/** What a server must answer with true, for each value of target_session_attrs. */
const SESSION_TESTS: Readonly<Record<string, string>> = {
  'read-write': "current_setting('transaction_read_only') = 'off'",
  'read-only': "current_setting('transaction_read_only') = 'on'",
  primary: 'not pg_is_in_recovery()',
  standby: 'pg_is_in_recovery()',
};

async function connectOnce(address: TeamServerAddress, server: TeamServer, useTls: boolean): Promise<pg.Client> {
  const { database, user, settings } = address;
  const client = new pg.Client({
    ...{ host: server.target, port: server.port, database, user, options: settings.options },
    ssl: useTls && buildTlsOptions(address, server.host),
    sslnegotiation: useTls && settings.sslnegotiation === 'direct' ? 'direct' : 'postgres',
    password: () => findPassword(address, server),
    application_name: settings.application_name || settings.fallback_application_name || 'skill-health',
    enableChannelBinding: useTls && settings.channel_binding !== 'disable',
    connectionTimeoutMillis: 1000 * Number(settings.connect_timeout ?? CONNECT_SECONDS),
    keepAlive: settings.keepalives !== '0',
    keepAliveInitialDelayMillis: 1000 * Number(settings.keepalives_idle ?? 0),
    query_timeout: 2 * MINUTE,
  });
  // A connection that breaks between two queries fails the next one, which is soon enough.
  client.on('error', () => {});
  const findRefusal = guardLogin(client, settings);
  try {
    await client.connect();
    if (findRefusal() === null) return client;
    throw findRefusal();
  } catch (error) {
    void client.end();
    throw findRefusal() ?? error;
  }
}

function isUnreachable(error: unknown): boolean {
  return (
    /^(E(CONNREFUSED|NOTFOUND|AI_AGAIN|NOENT|ACCES|TIMEDOUT|(HOST|NET)UNREACH|ADDRNOTAVAIL)|57P03)$/.test(
      errorCode(error) ?? '',
    ) || errorMessage(error) === 'timeout expired'
  );
}

/** A failed handshake, or a rule of pg_hba.conf, may not apply to the other way of connecting. A wrong password does. */
function mayDependOnTls(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return error.code === '28000';
  if (error instanceof UserError || isUnreachable(error)) return false;
  return errorCode(error) !== undefined || NO_TLS.test(errorMessage(error));
}

async function connectToServer(address: TeamServerAddress, server: TeamServer): Promise<pg.Client> {
  // libpq never uses TLS over a Unix socket.
  const [first = true, second] = server.target.startsWith('/')
    ? [false]
    : (ATTEMPTS[address.settings.sslmode ?? ''] ?? []);
  try {
    return await connectOnce(address, server, first);
  } catch (error) {
    if (second === undefined || !mayDependOnTls(error)) throw error;
    return connectOnce(address, server, second).catch((later: unknown) => {
      throw !NO_TLS.test(errorMessage(error)) && mayDependOnTls(later) ? error : later;
    });
  }
}

async function suitsSession(client: pg.Client, wanted: string): Promise<boolean> {
  let suits = false;
  try {
    suits = wanted === 'any' || (await client.query(`select ${SESSION_TESTS[wanted]} as suits`)).rows[0].suits;
    return suits;
  } finally {
    if (!suits) await client.end();
  }
}

/** Connects to the first server that answers and suits target_session_attrs. One that rejects the login ends the search. */
export async function connectLikeLibpq(address: TeamServerAddress): Promise<pg.Client> {
  const { load_balance_hosts: balance, target_session_attrs: attributes = 'any' } = address.settings;
  const ranked = address.servers.map((server) => ({ server, rank: balance === 'random' ? Math.random() : 0 }));
  let failure: unknown;
  for (const wanted of attributes === 'prefer-standby' ? ['standby', 'any'] : [attributes]) {
    for (const { server } of ranked.sort((a, b) => a.rank - b.rank)) {
      try {
        const client = await connectToServer(address, server);
        if (await suitsSession(client, wanted)) return client;
        failure = new Error(`it is not ${wanted}, which target_session_attrs asks for`);
      } catch (error) {
        if (!isUnreachable(error)) throw error;
        failure ??= error;
      }
    }
  }
  throw failure;
}
