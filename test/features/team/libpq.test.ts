import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { sql } from 'kysely';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { withTeamDatabase } from '../../../src/features/team/connection.ts';
import { buildScheduledEnvironment } from '../../../src/features/watch/schedule/environment.ts';
import { newHome } from '../../support/home.ts';
import { freePort, hasPostgres, runSql } from '../../support/postgres.ts';
import { addressOf, withPostgres } from './support.ts';

type Variables = Record<string, string>;
const HOW = `select concat_ws(' ', current_user, case when ssl then 'tls' else 'plain' end) as how
  from pg_stat_ssl where pid = pg_backend_pid()`;

async function connect(url: string, env: Variables = {}, home?: string): Promise<string | undefined> {
  const { rows } = await withTeamDatabase(addressOf(url, env, home), (server) =>
    sql.raw<{ how: string }>(HOW).execute(server),
  );
  return rows[0]?.how;
}

test.each<[string, Variables, string]>([
  ['?gssencmode=require', {}, 'gssencmode in SKILL_HEALTH_TEAM_URL'],
  ['?service=team', {}, 'service in SKILL_HEALTH_TEAM_URL'],
  ['?channel_binding=required', {}, 'channel_binding in'],
  ['?connect_timeout=soon', {}, 'connect_timeout in'],
  ['?require_auth=md5,!password', {}, 'require_auth in'],
  ['?sslrootcert=system&sslmode=require', {}, 'sslrootcert=system'],
  ['?sslnegotiation=direct', {}, 'sslnegotiation=direct'],
  ['?host=a,b,c&port=1,2', {}, 'different numbers'],
  ['', { PGSSLMODE: 'no-verify' }, 'PGSSLMODE'],
  ['', { PGSERVICE: 'team' }, 'PGSERVICE'],
  ['', { PGREQUIREPEER: 'postgres' }, 'PGREQUIREPEER'],
])('what cannot be honoured is refused by name: %s %j', (query, env, named) => {
  expect(() => addressOf(`postgres://me@db/skills${query}`, env)).toThrow(named);
});

test.each([
  ['postgresql://[::1]:5433,db/skills', '[::1]:5433,db:5432/skills'],
  ['postgresql://%2Frun%2Fpg/skills', '/run/pg:5432/skills'],
  ['postgresql://db/other?dbname=skills&user=me@example.com', 'db:5432/skills'],
])('%s is %s', (url, label) => {
  expect(addressOf(url).label).toBe(label);
});

test('a schedule is as strict as the shell that installed it, and gets no password', () => {
  const env = { PGSSLMODE: 'verify-full', PGPASSWORD: 's3cret' };
  const teamUrl = 'postgres://me@db/skills?sslpassword=s3cret';
  const { variables } = buildScheduledEnvironment({ ...newHome().paths, teamUrl, env });
  expect(variables).toContainEqual(['PGSSLMODE', 'verify-full']);
  expect(JSON.stringify(variables)).not.toContain('s3cret');
});

describe('a server that changes its mind during SCRAM', () => {
  const request = (code: number, text = '') =>
    Buffer.concat([Buffer.from([0x52, 0, 0, 0, 8 + text.length, 0, 0, 0, code]), Buffer.from(text)]);
  const ready = Buffer.from([0x5a, 0, 0, 0, 5, 0x49]);

  test.each([
    ['asks for the password in clear', request(3), /require_auth/],
    ['skips its own proof', Buffer.concat([request(0), ready]), /did not finish/],
  ])('is refused when it %s', async (_, second, message) => {
    const replies = [request(10, 'SCRAM-SHA-256\0\0'), second];
    let received = '';
    const server = net.createServer((socket) =>
      socket
        .on('error', () => {})
        .on('data', (data) => {
          received += data;
          socket.write(replies.shift() ?? '');
        }),
    );
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as net.AddressInfo;
    const url = `postgres://me:s3cret@127.0.0.1:${port}/skills?sslmode=disable&require_auth=scram-sha-256`;
    await expect(connect(url)).rejects.toThrow(message);
    expect(received).not.toContain('s3cret');
  });
});

describe.skipIf(!hasPostgres)('with PostgreSQL', () => {
  const [plain, secure] = [withPostgres(), withPostgres()];
  let closed = 0;
  const expand = (text: string) =>
    text
      .replace(/PLAIN|SECURE|CLOSED/g, (name) => `${{ PLAIN: plain.port, SECURE: secure.port, CLOSED: closed }[name]}`)
      .replaceAll('DATA', secure.data)
      .replaceAll('SOCKETS', plain.sockets);
  const urlOf = (rest: string) => `postgresql://${expand(rest)}`;

  beforeAll(async () => {
    closed = await freePort();
    for (const [file, name] of Object.entries({ server: 'db.test', client: 'certified' })) {
      const make = `openssl req -x509 -newkey rsa:2048 -nodes -keyout ${file}.key -out ${file}.crt -subj /CN=${name}`;
      secure.run('sh', '-c', `cd ${secure.data} && ${make} && cp ${file}.key ${file}.own`);
    }
    fs.chownSync(`${secure.data}/client.own`, process.getuid!(), process.getgid!());
    const rules = ['local all all trust', 'host all postgres all trust', 'host all clear all password'];
    rules.push(
      'hostssl all tlsonly all trust',
      'hostnossl all plainonly all trust',
      'host all scram all scram-sha-256',
    );
    fs.writeFileSync(`${plain.data}/pg_hba.conf`, rules.join('\n'));
    fs.writeFileSync(`${secure.data}/pg_hba.conf`, [...rules, 'hostssl all certified all cert'].join('\n'));
    const limits = "ssl_max_protocol_version = 'TLSv1.2'\ndefault_transaction_read_only = on";
    for (const server of [plain, secure]) {
      const roles = ['clear', 'scram', 'tlsonly', 'plainonly', 'certified'];
      await runSql(server.url('postgres'), roles.map((role) => `create role ${role} login password 'pw';`).join(''));
    }
    fs.appendFileSync(`${secure.data}/postgresql.conf`, `ssl = on\nssl_ca_file = 'client.crt'\n${limits}\n`);
    for (const server of [plain, secure]) server.reload();
    await vi.waitFor(() => connect(urlOf('tlsonly@127.0.0.1:SECURE/postgres')), { timeout: 60_000 });
    await vi.waitFor(() => connect(urlOf('plainonly@127.0.0.1:PLAIN/postgres')), { timeout: 60_000 });
  });

  async function expectLikePsql(rest: string, variables: Variables, expected: string, home = newHome().dir) {
    const env = Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, expand(value)]));
    const psql = spawnSync(plain.psql, ['-XwAtc', HOW, urlOf(rest)], { env: { ...env, HOME: home }, encoding: 'utf8' });
    const ours = await connect(urlOf(rest), env, home).catch((error) =>
      error.name === 'UserError' ? 'refused' : error,
    );
    expect({ ours, psql: psql.stdout.trim() || 'refused' }).toEqual({ ours: expected, psql: expected });
  }

  const [ON_PLAIN, ON_SECURE] = ['127.0.0.1:PLAIN/postgres', '127.0.0.1:SECURE/postgres'];
  const TRUST = { PGSSLROOTCERT: 'DATA/server.crt' };
  test.each<[string, Variables, string]>([
    [`clear:pw@${ON_PLAIN}`, {}, 'clear plain'],
    [`clear:pw@${ON_PLAIN}`, { PGSSLMODE: 'verify-full' }, 'refused'],
    [`clear:pw@${ON_PLAIN}`, { PGREQUIRESSL: '1' }, 'refused'],
    [`clear:pw@${ON_PLAIN}?ssl=true`, {}, 'refused'],
    [`clear:pw@${ON_PLAIN}?sslmode=disable`, { PGSSLMODE: 'require' }, 'clear plain'],
    [`clear:pw@${ON_PLAIN}?channel_binding=require`, {}, 'refused'],
    [`scram:pw@${ON_PLAIN}`, { PGCHANNELBINDING: 'require' }, 'refused'],
    [`clear:pw@${ON_SECURE}?channel_binding=require`, {}, 'refused'],
    [`postgres@${ON_SECURE}?channel_binding=require`, {}, 'refused'],
    [`scram:pw@${ON_SECURE}?channel_binding=require`, {}, 'scram tls'],
    [`postgres@${ON_SECURE}?sslmode=allow`, {}, 'postgres plain'],
    [`tlsonly@${ON_SECURE}?sslmode=allow`, {}, 'tlsonly tls'],
    [`plainonly@${ON_SECURE}`, {}, 'plainonly plain'],
    [`postgres@${ON_SECURE}?sslmode=verify-ca`, {}, 'refused'],
    [`postgres@${ON_SECURE}?sslmode=verify-ca`, TRUST, 'postgres tls'],
    [`postgres@${ON_SECURE}?sslmode=verify-full`, TRUST, 'refused'],
    ['postgres@db.test:SECURE/postgres?sslmode=verify-full&hostaddr=127.0.0.1', TRUST, 'postgres tls'],
    [`postgres@${ON_SECURE}?sslmode=require`, { PGSSLROOTCERT: 'DATA/client.crt' }, 'refused'],
    [`postgres@${ON_SECURE}?sslmode=require&ssl_min_protocol_version=TLSv1.3`, {}, 'refused'],
    [`certified@${ON_SECURE}`, { PGSSLCERT: 'DATA/client.crt', PGSSLKEY: 'DATA/client.own' }, 'certified tls'],
    ['/postgres', { PGHOST: '127.0.0.1', PGPORT: 'PLAIN', PGUSER: 'scram', PGPASSWORD: 'pw' }, 'scram plain'],
    ['postgres@/postgres?host=SOCKETS&port=PLAIN&sslmode=require', {}, 'postgres plain'],
    [`postgres@127.0.0.1:CLOSED,${ON_SECURE}`, {}, 'postgres tls'],
    [`postgres@127.0.0.1:SECURE,${ON_PLAIN}?target_session_attrs=read-write`, {}, 'postgres plain'],
    [`postgres@${ON_PLAIN}?target_session_attrs=standby`, {}, 'refused'],
    [`postgres@${ON_PLAIN}?target_session_attrs=prefer-standby`, {}, 'postgres plain'],
    [`tlsonly@127.0.0.1:PLAIN,${ON_SECURE}`, {}, 'refused'],
  ])('%s with %j is "%s", as with psql', (rest, variables, expected) => expectLikePsql(rest, variables, expected));

  test('a root certificate in ~/.postgresql is checked, as with psql', async () => {
    const home = newHome();
    home.write('.postgresql/root.crt', fs.readFileSync(`${secure.data}/client.crt`));
    await expectLikePsql(`postgres@${ON_SECURE}?sslmode=require`, {}, 'refused', home.dir);
  });

  test('a password file is used only when it is private, as with psql', async () => {
    const file = newHome().write('passwords', '127.0.0.1:*:postgres:scram:pw\n');
    fs.chmodSync(file, 0o644);
    await expectLikePsql(`scram@${ON_PLAIN}?passfile=${file}`, {}, 'refused');
    fs.chmodSync(file, 0o600);
    await expectLikePsql(`scram@${ON_PLAIN}?passfile=${file}`, {}, 'scram plain');
  });

  test.each([
    ['scram:pw', 'scram-sha-256', 'scram plain'],
    ['scram:pw', '!password,!none', 'scram plain'],
    ['clear:pw', 'scram-sha-256,md5', 'refused'],
    ['clear:pw', '!password', 'refused'],
    ['postgres', 'scram-sha-256', 'refused'],
    ['postgres', 'none', 'postgres plain'],
  ])('%s with require_auth=%s is "%s"', async (login, methods, expected) => {
    const refused = (error: Error) => (error.message.includes('require_auth') ? 'refused' : error);
    expect(await connect(urlOf(`${login}@${ON_PLAIN}`), { PGREQUIREAUTH: methods }).catch(refused)).toBe(expected);
  });
});
