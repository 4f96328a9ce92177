import { UserError } from '../../../core/base/user-error.ts';
import type { Environment } from '../../../core/system/paths.ts';
import { type ConnectionUrl, invalidUrlError } from './url.ts';

interface Setting {
  /** The variable that gives it when the URL does not. */
  readonly variable?: string;
  /** The values that can be honoured, and how to tell the user. Without it, any can. */
  readonly takes?: readonly [RegExp, string];
}

const oneOf = (...values: string[]): Setting['takes'] => [
  new RegExp(`^(${values.join('|')})$`, 'i'),
  `It can be ${values.join(', ')}.`,
];
const UNSUPPORTED: Setting['takes'] = [/^$/, 'skill-health does not support it, and will not ignore it.'];
const SECONDS: Setting['takes'] = [/^-?\d{1,6}$/, 'It can be a whole number of seconds.'];
const TLS_VERSION = oneOf('TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3');
const METHOD = '(password|md5|gss|sspi|scram-sha-256|oauth|none)';

/** Every connection setting of libpq. One that is missing here would be ignored in the environment. */
const SETTINGS = {
  host: { variable: 'PGHOST', takes: [/^(?!(.*,)?@)/, 'Sockets in the abstract namespace are not supported.'] },
  hostaddr: { variable: 'PGHOSTADDR', takes: [/^[\da-f.:,]*$/i, 'It can be IP addresses, with commas between.'] },
  port: { variable: 'PGPORT', takes: [/^[\d,]*$/, 'It can be port numbers, with commas between.'] },
  dbname: { variable: 'PGDATABASE' },
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  passfile: { variable: 'PGPASSFILE' },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME' },
  fallback_application_name: {},
  connect_timeout: { variable: 'PGCONNECT_TIMEOUT', takes: SECONDS },
  keepalives: { takes: oneOf('0', '1') },
  keepalives_idle: { takes: SECONDS },
  target_session_attrs: {
    variable: 'PGTARGETSESSIONATTRS',
    takes: oneOf('any', 'read-write', 'read-only', 'primary', 'standby', 'prefer-standby'),
  },
  load_balance_hosts: { variable: 'PGLOADBALANCEHOSTS', takes: oneOf('disable', 'random') },
  channel_binding: { variable: 'PGCHANNELBINDING', takes: oneOf('disable', 'prefer', 'require') },
  require_auth: {
    variable: 'PGREQUIREAUTH',
    takes: [
      new RegExp(`^(${METHOD}(,${METHOD})*|!${METHOD}(,!${METHOD})*)?$`),
      'It can list password, md5, scram-sha-256 and none, with ! before all of them or before none.',
    ],
  },
  sslmode: { variable: 'PGSSLMODE', takes: oneOf('disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full') },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', takes: oneOf('postgres', 'direct') },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcrl: { variable: 'PGSSLCRL' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcertmode: { variable: 'PGSSLCERTMODE', takes: oneOf('disable', 'allow') },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', takes: TLS_VERSION },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', takes: TLS_VERSION },

  // Only the values that describe what the driver does anyway.
  client_encoding: { variable: 'PGCLIENTENCODING', takes: oneOf('UTF8', 'UTF-8', 'unicode', 'auto') },
  gssencmode: { variable: 'PGGSSENCMODE', takes: oneOf('disable', 'prefer') },
  gssdelegation: { variable: 'PGGSSDELEGATION', takes: oneOf('0') },
  sslcompression: { variable: 'PGSSLCOMPRESSION', takes: oneOf('0') },
  sslsni: { variable: 'PGSSLSNI', takes: oneOf('1') },
  keepalives_interval: { takes: oneOf('0') },
  keepalives_count: { takes: oneOf('0') },
  tcp_user_timeout: { takes: oneOf('0') },
  replication: { takes: oneOf('0', 'false', 'off', 'no') },
  min_protocol_version: { variable: 'PGMINPROTOCOLVERSION', takes: oneOf('3.0') },
  max_protocol_version: { variable: 'PGMAXPROTOCOLVERSION', takes: oneOf('3.0', '3.2', 'latest') },

  service: { variable: 'PGSERVICE', takes: UNSUPPORTED },
  requirepeer: { variable: 'PGREQUIREPEER', takes: UNSUPPORTED },
  sslcrldir: { variable: 'PGSSLCRLDIR', takes: UNSUPPORTED },
  krbsrvname: { variable: 'PGKRBSRVNAME', takes: UNSUPPORTED },
  gsslib: { variable: 'PGGSSLIB', takes: UNSUPPORTED },
  sslkeylogfile: { takes: UNSUPPORTED },
} satisfies Record<string, Setting>;

type SettingName = keyof typeof SETTINGS;
export type ConnectionSettings = Readonly<Partial<Record<SettingName, string>>>;

const ALL: readonly (readonly [string, Setting])[] = Object.entries(SETTINGS);

/** The variables that shape a connection, apart from the password. */
export const CONNECTION_VARIABLES: readonly string[] = [
  ...ALL.flatMap(([name, { variable }]) => (name === 'password' ? [] : (variable ?? []))),
  'PGREQUIRESSL',
];

function withSslMode(settings: ConnectionSettings, urlHasRootCert: boolean, env: Environment): ConnectionSettings {
  const isSystem = settings.sslrootcert === 'system';
  // libpq goes this far only for "system", but whoever puts a certificate in the URL expects it to be checked.
  const usual = isSystem || urlHasRootCert ? 'verify-full' : env.PGREQUIRESSL?.startsWith('1') ? 'require' : 'prefer';
  const sslmode = settings.sslmode ?? usual;
  if (isSystem && sslmode !== 'verify-full')
    throw new UserError(`sslrootcert=system cannot be used with sslmode=${sslmode}.`, 'Use sslmode=verify-full.');
  if (settings.sslnegotiation === 'direct' && !/^(require|verify)/.test(sslmode))
    throw new UserError(
      `sslnegotiation=direct cannot be used with sslmode=${sslmode}.`,
      'Use sslmode=require or higher.',
    );
  return { ...settings, sslmode };
}

/** Each setting from the URL, or else from its variable. One that cannot be honoured is an error. */
export function resolveSettings(url: ConnectionUrl, env: Environment): ConnectionSettings {
  const inUrl = new Map(url.settings);
  if ([...inUrl.keys()].some((name) => !Object.hasOwn(SETTINGS, name))) {
    const usable = ALL.filter(([, { takes }]) => takes !== UNSUPPORTED).map(([name]) => name);
    throw invalidUrlError('has an unknown setting after the ?', `These are known: ${usable.join(', ')}`);
  }
  const entries = ALL.flatMap(([name, { variable = '', takes }]) => {
    const value = inUrl.get(name) ?? (env[variable] || undefined);
    if (value === undefined) return [];
    if (takes && !takes[0].test(value)) {
      const where = inUrl.has(name) ? `${name} in SKILL_HEALTH_TEAM_URL` : variable;
      throw new UserError(`${where} has a value that cannot be used.`, `${takes[1]} Change it or take it out.`);
    }
    return [[name, takes?.[0].ignoreCase ? value.toLowerCase() : value]];
  });
  return withSslMode(Object.fromEntries(entries), Boolean(inUrl.get('sslrootcert')), env);
}
