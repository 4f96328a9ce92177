import { UserError } from '../../../core/base/user-error.ts';

export const URL_FORMAT_HINT = 'Write it as postgres://user:password@host:5432/database';

export interface ConnectionUrl {
  /** By libpq's names, in order: a later one replaces an earlier one. */
  readonly settings: readonly (readonly [name: string, value: string])[];
  readonly withoutPassword: string;
}

/** `URL` cannot read these: libpq takes several hosts, or none. */
const PARTS =
  /^postgres(?<ql>ql)?:\/\/(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?@]*)(?:\/(?<database>[^?@]*))?(?:\?(?<query>.*))?$/is;
const HOST = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** The password could be anywhere in a malformed URL, so no message quotes any of it. */
export function invalidUrlError(cause: string, hint: string): UserError {
  return new UserError(`SKILL_HEALTH_TEAM_URL ${cause}.`, `${hint}.`);
}

function decode(part: string = ''): string {
  // A % that starts no escape stands for itself.
  return part.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function parsePair(pair: string): [string, string] {
  const [name = '', ...value] = pair.split('=').map((part) => decode(part));
  if (value.length === 0) throw invalidUrlError('has a setting with no value after the ?', 'Write each as name=value');
  // libpq reads these two older spellings as sslmode.
  if (name === 'ssl' && value[0] === 'true') return ['sslmode', 'require'];
  if (name === 'requiressl') return ['sslmode', value[0]?.startsWith('1') ? 'require' : 'prefer'];
  return [name, value.join('=')];
}

export function parseConnectionUrl(given: string): ConnectionUrl {
  // An env file can leave its quotes and line end in the value.
  const text = given.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (!/^postgres(ql)?:\/\//i.test(text)) throw invalidUrlError('is not a PostgreSQL URL', URL_FORMAT_HINT);
  const parts = PARTS.exec(text)?.groups;
  const { ql = '', user, password, hosts = '', database, query = '' } = parts ?? {};
  const servers = hosts.split(',').map((host) => HOST.exec(host));
  // A bare / ? or # in a password ends the host early, and the password would then pass for a port and a database.
  if (
    !parts ||
    text.includes('#') ||
    servers.includes(null) ||
    (database === undefined && user === undefined && hosts !== '' && query.includes('@'))
  ) {
    const hint = `${URL_FORMAT_HINT}. In a password, write / ? # @ as %2F %3F %23 %40`;
    throw invalidUrlError('cannot be read as a URL', hint);
  }
  const host = servers.map((server) => server?.[1] ?? server?.[2]).join(',');
  const port = servers.map((server) => server?.[3]).join(',');
  const beforeQuery = Object.entries({ user, password, host, port, dbname: database }).filter(([, value]) => value);
  const pairs = query.split('&').filter((pair) => pair !== '');
  const shown = pairs.filter((pair) => !parsePair(pair)[0].endsWith('password')).join('&');
  return {
    settings: [...beforeQuery.map(([name, value]) => [name, decode(value)] as const), ...pairs.map(parsePair)],
    withoutPassword: `postgres${ql.toLowerCase()}://${user ? `${user}@` : ''}${hosts}/${database ?? ''}${shown && `?${shown}`}`,
  };
}
