import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { buildScheduledEnvironment } from '../../../src/features/watch/schedule/environment.ts';
import { newHome } from '../../support/home.ts';
import { freePort, hasPostgres, runSql } from '../../support/postgres.ts';
import { addressOf, countsOn, newMachine, withPostgres } from './support.ts';

const manual = fs.readFileSync(packageFile('docs/team.md'), 'utf8');
const fromManual = (start: string) => manual.slice(manual.indexOf(start)).split('```')[0]!;

test.each([
  'postgres://me:4242/s3cret@127.0.0.1/skills',
  'postgres://me:4242?s3cret@127.0.0.1/skills',
  'postgres://me:4242#s3cret@127.0.0.1/skills',
  'postgres://me:s3cret',
  'postgres://me:s3cret@127.0.0.1:port/skills',
  'me:s3cret@127.0.0.1/skills',
  'host=127.0.0.1 password=s3cret',
  'postgres://me@127.0.0.1/skills?password=x&s3cret',
  'postgres://me@127.0.0.1/skills?sslmode=s3cret',
])('a malformed URL is refused without being quoted: %s', (url) => {
  const unquoted = expect.not.stringMatching(/s3cret|4242/);
  expect(() => addressOf(url)).toThrow(
    expect.objectContaining({ name: 'UserError', message: unquoted, hint: unquoted }),
  );
});

test.each([
  ['postgres://me:p%2Fw%40@db/skills', 'p/w@'],
  ['"postgresql://me:p@w 100%@db/skills"\r\n', 'p@w 100%'],
  ['POSTGRES://me@db:5432/skills?password=a+b', 'a+b'],
])('a URL is read as people write it, and a schedule gets it without the password: %s', (url, password) => {
  expect(addressOf(url)).toMatchObject({ label: 'db:5432/skills', user: 'me', password });
  const { variables } = buildScheduledEnvironment({ ...newHome().paths, teamUrl: url });
  expect(Object.fromEntries(variables).SKILL_HEALTH_TEAM_URL).toMatch(/^postgres(ql)?:\/\/me@db(:5432)?\/skills$/);
});

test('a server that is down is an error for a push and a warning for an audit, and the password is nowhere', async () => {
  const { home, ran } = await newMachine(`postgres://me:s3cret@127.0.0.1:${await freePort()}/skills`);
  ran('plan');
  home.env.SKILL_HEALTH_DEBUG = '1';
  for (const [command, code] of Object.entries({ 'team push': 2, 'usage --team': 2, audit: 0, 'audit --team': 0 })) {
    const result = await home.run(...command.split(' '));
    expect(result).toMatchObject({
      code,
      stderr: expect.stringMatching(code ? /^error: .*ECONNREFUSED/ : /^warning: .*ECONNREFUSED/),
    });
    expect(result.stdout + result.stderr).not.toContain('s3cret');
  }
  expect(await home.spawn('grep', ['-rl', 's3cret', home.dir])).toMatchObject({ code: 1, stdout: '' });
});

test('a server that never answers is given up on', async () => {
  const silent = net.createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const { port } = silent.address() as net.AddressInfo;
  const machine = await newMachine(`postgres://me@127.0.0.1:${port}/skills?connect_timeout=1`);
  await expect(machine.push()).rejects.toThrow(/timeout/);
});

test('with no URL, only a dry run works', async () => {
  const { home, ran } = await newMachine('');
  ran('plan');
  expect((await home.json('team', 'push', '--dry-run')).rows.skills).toMatchObject([{ name: 'plan' }]);
  for (const command of ['team push', 'usage --team', 'audit --team']) {
    expect(await home.run(...command.split(' '))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is not set'),
    });
  }
});

describe.skipIf(!hasPostgres)('with PostgreSQL, as the manual sets it up', () => {
  const postgres = withPostgres();

  test('the role can push and correct, and can change nothing', async () => {
    await runSql(postgres.url('postgres'), `create role owner login password 'own'`);
    await runSql(postgres.url('postgres'), `create role early login password 'early'`);
    await runSql(postgres.url('postgres'), 'create database skills owner owner');
    const [admin, member] = [postgres.url('skills'), postgres.url('skills', 'skill_health_member:PASSWORD')];
    const machine = await newMachine(member);
    await expect(machine.push(postgres.url('skills', 'early:early'))).rejects.toMatchObject({
      hint: expect.stringContaining('owner must push once'),
    });
    await machine.push(postgres.url('skills', 'owner:own'));
    await runSql(admin, fromManual('create role'));

    const session = machine.home.session().typed(machine.home.skill('plan')).reply('Done.');
    machine.hook({ skill: 'plan', session_id: session.id, prompt_id: session.promptId });
    await machine.push();
    session.save();
    expect(await machine.push()).toMatchObject({ added: 1, withdrawn: 1 });
    expect(await countsOn(admin)).toEqual({ plan: 1 });
    expect(await runSql(member, fromManual('select name'))).toEqual([{ name: 'plan', uses: '1', machines: '1' }]);
    for (const change of [
      'delete from skill_health.records',
      'update skill_health.uses set count = 0',
      'truncate skill_health.pushes',
    ]) {
      await expect(runSql(member, change)).rejects.toThrow('permission denied');
    }
    await expect(machine.push(member.replace('PASSWORD', 'wrong'))).rejects.toThrow('password authentication failed');

    const { home } = machine;
    home.env.SKILL_HEALTH_TEAM_URL = addressOf(member).withoutPassword;
    expect((await home.run('team', 'push')).stderr).toContain('asks for a password');
    fs.chmodSync(home.write('.pgpass', '127.0.0.1:*:skills:skill_health_member:PASSWORD\n'), 0o600);
    expect(await home.ok('team', 'push')).toMatchObject({ stderr: '' });
  });

  test('a database that cannot hold every name says what to change', async () => {
    await runSql(postgres.url('postgres'), "create database narrow encoding 'LATIN1' template template0");
    const machine = await newMachine(postgres.url('narrow'));
    machine.ran('上海');
    await expect(machine.push()).rejects.toMatchObject({ hint: expect.stringContaining('UTF8') });
  });

  test('tables of a newer format are left alone', async () => {
    const url = await postgres.newDatabase();
    const machine = await newMachine(url);
    await machine.push();
    await runSql(url, 'update skill_health.format set version = 2');
    await expect(machine.push()).rejects.toThrow('newer skill-health');
  });

  test('TLS takes a certificate of your own, and checks what sslmode says', async () => {
    const url = await postgres.newDatabase();
    const machine = await newMachine(url);
    await expect(machine.push(`${url}?sslmode=require`)).rejects.toThrow('does not support SSL');
    const certify = async (name: string) => {
      const command = fromManual('openssl req').replace('DNS:db.example.com', name);
      postgres.run('sh', '-c', `cd ${postgres.data} && ${command}`);
      fs.writeFileSync(`${postgres.data}/pg_hba.conf`, 'hostssl all all 127.0.0.1/32 trust\n');
      fs.appendFileSync(`${postgres.data}/postgresql.conf`, 'ssl = on\n');
      postgres.reload();
      await vi.waitFor(() => machine.push(`${url}?sslmode=verify-ca&${trusting}`), { timeout: 60_000, interval: 200 });
    };
    const trusting = `sslrootcert=${postgres.data}/server.crt`;

    await certify('DNS:localhost');
    await expect(machine.push(`${url}?sslmode=verify-full&${trusting}`)).rejects.toThrow('does not match');
    await certify('IP:127.0.0.1');
    machine.ran('plan');
    expect((await machine.push(`${url}?sslmode=verify-full&${trusting}`)).added).toBe(1);
    expect((await machine.push(url)).added).toBe(0);
    await expect(machine.push(`${url}?sslmode=verify-full`)).rejects.toThrow(/self.signed/);
    await expect(machine.push(`${url}?sslmode=disable`)).rejects.toThrow('no encryption');
  });
});
