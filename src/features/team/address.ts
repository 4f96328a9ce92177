import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Paths } from '../../core/system/paths.ts';
import { type ConnectionSettings, resolveSettings } from './libpq/settings.ts';
import { invalidUrlError, parseConnectionUrl, URL_FORMAT_HINT } from './libpq/url.ts';

export interface TeamServer {
  /** A name, an IP address, or the folder of a socket. Certificates and the password file go by it. */
  readonly host: string;
  /** Where to connect, which is `host` unless `hostaddr` is set. */
  readonly target: string;
  readonly port: number;
}

export interface TeamServerAddress {
  /** The only part that may be shown: hosts, ports and database. */
  readonly label: string;
  /** To be tried in order. */
  readonly servers: readonly TeamServer[];
  readonly database: string;
  readonly user: string;
  readonly password: string;
  readonly passwordFile: string;
  /** Where libpq looks for certificates that no setting names. */
  readonly certificateFolder: string;
  readonly settings: ConnectionSettings;
  readonly withoutPassword: string;
}

/** libpq has this built in: Debian and Red Hat choose the first folder, and PostgreSQL itself the second. */
export function defaultHost(): string {
  if (process.platform === 'win32') return 'localhost';
  return fs.existsSync('/var/run/postgresql') ? '/var/run/postgresql' : '/tmp';
}

function listServers(settings: ConnectionSettings): TeamServer[] {
  const split = (list?: string): string[] => (list ? list.split(',') : []);
  const [hosts, targets, ports] = [split(settings.host), split(settings.hostaddr), split(settings.port)];
  const length = targets.length || hosts.length || 1;
  if (![0, length].includes(hosts.length) || ![0, 1, length].includes(ports.length))
    throw invalidUrlError('has different numbers of hosts, ports and addresses', 'Give one port, or one for each host');
  return Array.from({ length }, (_, index) => {
    const port = Number(ports[ports.length === 1 ? 0 : index] || 5432);
    if (port < 1 || port > 65535) throw invalidUrlError('has no valid port', URL_FORMAT_HINT);
    const target = targets[index] || hosts[index] || defaultHost();
    return { host: hosts[index] || target, target, port };
  });
}

/** Reads the team's URL and the PG variables, as psql does. */
export function parseTeamUrl({ teamUrl, env, home }: Pick<Paths, 'teamUrl' | 'env' | 'home'>): TeamServerAddress {
  if (teamUrl === null)
    throw invalidUrlError("is not set, so there is no team's server", `${URL_FORMAT_HINT}. See docs/team.md`);
  const url = parseConnectionUrl(teamUrl);
  const settings = resolveSettings(url, env);
  const servers = listServers(settings);
  const user = settings.user || os.userInfo().username;
  const places = servers.map(({ host, port }) => `${host.includes(':') ? `[${host}]` : host}:${port}`);
  const onWindows = process.platform === 'win32' ? path.join(env.APPDATA ?? home, 'postgresql') : null;
  return {
    ...{ servers, user, settings },
    label: `${places.join(',')}${settings.dbname ? `/${settings.dbname}` : ''}`,
    database: settings.dbname || user,
    password: settings.password ?? '',
    passwordFile: settings.passfile || (onWindows ? path.join(onWindows, 'pgpass.conf') : path.join(home, '.pgpass')),
    certificateFolder: onWindows ?? path.join(home, '.postgresql'),
    withoutPassword: url.withoutPassword,
  };
}
