import { UserError } from '../../core/base/user-error.ts';
import type { Paths } from '../../core/system/paths.ts';

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const SETTINGS = [
  ...['host', 'port', 'user', 'password', 'options', 'connect_timeout', 'application_name', 'channel_binding'],
  ...['sslmode', 'sslrootcert', 'sslcert', 'sslkey'],
];
const URL_FORMAT_HINT = 'Write it as postgres://user:password@host:5432/database';

export interface TeamServerAddress {
  /** The only part that may be shown: host, port and database. */
  readonly label: string;
  readonly host: string;
  readonly port: number;
  readonly database: string;
  readonly user: string;
  readonly password: string;
  readonly sslMode: (typeof SSL_MODES)[number];
  readonly settings: ReadonlyMap<string, string>;
  readonly withoutPassword: string;
}

/** The password could be anywhere in a malformed URL, so no message quotes any of it. */
function invalidUrlError(cause: string, hint: string): UserError {
  return new UserError(`SKILL_HEALTH_TEAM_URL ${cause}.`, `${hint}.`);
}

function decodeUrlPart(part: string): string {
  // A % that starts no escape stands for itself.
  return part.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function parseUrl(given: string): URL {
  // An env file can leave its quotes and line end in the value.
  const text = given.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (!/^postgres(ql)?:\/\//i.test(text)) throw invalidUrlError('is not a PostgreSQL URL', URL_FORMAT_HINT);
  const url = URL.canParse(text) ? new URL(text) : null;
  // A bare / ? or # in a password ends the host early, and the password would then pass for a port and a database.
  if (url === null || text.includes('#') || `${url.pathname}${url.search}`.includes('@')) {
    const hint = `${URL_FORMAT_HINT}. In a password, write / ? # @ as %2F %3F %23 %40`;
    throw invalidUrlError('cannot be read as a URL', hint);
  }
  return url;
}

/** Reads the team's URL, in the form that psql takes. */
export function parseTeamUrl({ teamUrl, env }: Pick<Paths, 'teamUrl' | 'env'>): TeamServerAddress {
  if (teamUrl === null)
    throw invalidUrlError("is not set, so there is no team's server", `${URL_FORMAT_HINT}. See docs/team.md`);
  const url = parseUrl(teamUrl);
  const settings = new Map(new URLSearchParams(url.search.replaceAll('+', '%2B')));
  // A mistyped sslmode must not be silently ignored.
  if ([...settings.keys()].some((name) => !SETTINGS.includes(name))) {
    throw invalidUrlError('has an unknown setting after the ?', `These are known: ${SETTINGS.join(', ')}`);
  }
  const usual = settings.has('sslrootcert') ? 'verify-full' : 'prefer';
  const sslMode = SSL_MODES.find((mode) => mode === (settings.get('sslmode')?.toLowerCase() ?? usual));
  if (!sslMode) throw invalidUrlError('has an unknown sslmode', `Use one of ${SSL_MODES.join(', ')}`);
  const host = settings.get('host') ?? decodeUrlPart(url.hostname).replace(/^\[(.*)\]$/, '$1');
  if (host === '') throw invalidUrlError('names no host', URL_FORMAT_HINT);
  const port = Number(settings.get('port') ?? (url.port || 5432));
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw invalidUrlError('has no valid port', URL_FORMAT_HINT);

  const database = decodeUrlPart(url.pathname.slice(1));
  const password = settings.get('password') || decodeUrlPart(url.password) || env.PGPASSWORD || '';
  url.password = '';
  const pairs = url.search.slice(1).split('&');
  url.search = pairs.filter((pair) => !new URLSearchParams(pair).has('password')).join('&');
  return {
    ...{ host, port, database, password, sslMode, settings },
    label: `${host.includes(':') ? `[${host}]` : host}:${port}${database && `/${database}`}`,
    user: settings.get('user') ?? decodeUrlPart(url.username),
    withoutPassword: url.href,
  };
}
