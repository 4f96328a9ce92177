import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';
const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
const { SKILL_HEALTH_TEST_POSTGRES: chosen, PATH = '' } = process.env;
const candidates = chosen
  ? [chosen]
  : [...versions.map((each) => `${DEBIAN}/${each}/bin`), ...PATH.split(path.delimiter)];
const bin = candidates.find((folder) => ['initdb', 'postgres'].every((name) => fs.existsSync(path.join(folder, name))));

export const hasPostgres = bin !== undefined;

export async function freePort() {
  const listener = net.createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as net.AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

export async function runSql(url: string, text: string): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** A server of its own on loopback. `postgres` needs no password, and every other role does. */
export async function startPostgres({ durable = false } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-postgres-'));
  const data = path.join(folder, 'data');
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  const owner = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : null;
  if (owner) fs.chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { PATH, LANG: 'C', LC_ALL: 'C' } };
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { ...options, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });

  run(`${bin}/initdb`, '--no-sync', '-U', 'postgres', '-E', 'UTF8', '-A', 'trust', data);
  fs.writeFileSync(
    `${data}/pg_hba.conf`,
    'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n',
  );
  const port = await freePort();
  const settings = ['listen_addresses=127.0.0.1', `unix_socket_directories=${folder}`, `fsync=${durable}`];
  const args = ['-D', data, '-p', `${port}`, ...settings.flatMap((setting) => ['-c', setting])];
  const log = fs.openSync(`${folder}/log`, 'a');
  const server = spawn(`${bin}/postgres`, args, { ...options, stdio: ['ignore', log, log] });
  const exited = once(server, 'exit');
  const kill = () => void server.kill('SIGQUIT');
  process.once('exit', kill);

  const url = (database: string, login = 'postgres') => `postgres://${login}@127.0.0.1:${port}/${database}`;
  while (!(await runSql(url('postgres'), 'select 1').catch(() => null))) {
    if (server.exitCode !== null) throw new Error(fs.readFileSync(`${folder}/log`, 'utf8'));
    await sleep(50);
  }
  let databases = 0;
  return {
    data,
    port,
    sockets: folder,
    psql: `${bin}/psql`,
    url,
    run,
    reload: () => server.kill('SIGHUP'),
    dump: (from: string) => run(`${bin}/pg_dump`, from),
    /** Gives its URL. */
    async newDatabase() {
      const name = `team${++databases}`;
      await runSql(url('postgres'), `create database ${name}`);
      return url(name);
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
      fs.closeSync(log);
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
