import fs from 'node:fs';
import { TLSSocket } from 'node:tls';
import type pg from 'pg';
import pgpass from 'pgpass/lib/helper.js';
import { defaultHost, type TeamServer, type TeamServerAddress } from '../address.ts';
import type { ConnectionSettings } from './settings.ts';

export async function findPassword(address: TeamServerAddress, { host, port }: TeamServer): Promise<string> {
  const { password, passwordFile, database, user } = address;
  if (password) return password;
  const stats = fs.statSync(passwordFile, { throwIfNoEntry: false });
  if (stats && process.platform !== 'win32' && stats.mode & 0o077)
    throw new Error(`it asks for a password, and others can read ${passwordFile}. Give that file mode 600`);
  const entry = { host: host === defaultHost() ? 'localhost' : host, port, database, user };
  const found =
    stats?.isFile() &&
    (await new Promise<string | undefined>((done) =>
      pgpass.getPassword(entry, fs.createReadStream(passwordFile), done),
    ));
  if (!found) throw new Error(`it asks for a password, and neither the URL nor ${passwordFile} has one`);
  return found;
}

function findObjection(settings: ConnectionSettings, method: string, isBound: boolean): string | null {
  const did = method === 'none' ? 'it did not authenticate' : `it asks for ${method} authentication`;
  if (settings.channel_binding === 'require' && !isBound)
    return `channel_binding=require needs SCRAM over TLS, but ${did} without that`;
  const listed = settings.require_auth ? settings.require_auth.split(',') : [];
  const isAllowed = listed.every((each) => each.startsWith('!'))
    ? !listed.includes(`!${method}`)
    : listed.includes(method);
  return isAllowed ? null : `${did}, which require_auth does not allow`;
}

/**
 * Enforces channel_binding and require_auth, which the driver does not: it answers whatever a server asks. The socket
 * is closed before the driver can reply. Returns a function that gives the refusal, if there was one.
 */
export function guardLogin({ connection }: pg.Client, settings: ConnectionSettings): () => Error | null {
  let refusal: Error | null = null;
  let stage: 'unasked' | 'in-scram' | 'answered' = 'unasked';
  const refuse = (objection: string | null): void => {
    if (objection === null || refusal) return;
    refusal = new Error(objection);
    connection.stream.destroy(refusal);
  };
  const onRequest = (method: string, next: typeof stage, isBound: boolean = false): void => {
    refuse(findObjection(settings, method, isBound));
    stage = next;
  };
  connection.prependListener('authenticationCleartextPassword', () => onRequest('password', 'answered'));
  connection.prependListener('authenticationMD5Password', () => onRequest('md5', 'answered'));
  connection.prependListener('authenticationSASL', ({ mechanisms }: { readonly mechanisms: readonly string[] }) => {
    const isBound = connection.stream instanceof TLSSocket && mechanisms.includes('SCRAM-SHA-256-PLUS');
    onRequest('scram-sha-256', 'in-scram', isBound);
  });
  // The driver checks the server's proof in this message, but does not mind if it never comes.
  connection.prependListener('authenticationSASLFinal', () => {
    stage = 'answered';
  });
  connection.prependOnceListener('readyForQuery', () => {
    if (stage === 'in-scram') refuse('it did not finish SCRAM authentication');
    if (stage === 'unasked') refuse(findObjection(settings, 'none', false));
  });
  return () => refusal;
}
