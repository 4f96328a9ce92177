// Fills a PostgreSQL of its own with a made-up team, and times the built commands. Exits 1 when a figure is over its target.
// For a smaller run, give the number of machines: npm run bench:team -- 50. The full one needs 3 GB in the temporary folder.
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { pluralize } from '../src/core/base/strings.ts';
import { markdownTable } from '../src/core/text/markdown.ts';
import { hasPostgres, runSql, startPostgres } from '../test/support/postgres.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { median, skillHealth, timesBareNode } from './speed/measure.ts';

const MACHINES = Number(process.argv[2] ?? 500);
const PER_MACHINE = 10_000;
const SKILLS = 200;
const OWN_SKILLS = 10;
const OWN_HISTORY = 10_000;
const NEW = 100;
const REPEATS = 5;

const rows: string[][] = [];

function report(work: string, value: number, unit: string, target: number = Infinity, detail: string = ''): void {
  const goal = target === Infinity ? '' : `${target}${unit}${value > target ? ', MISSED' : ''}`;
  rows.push([work, `${value.toFixed(value < 10 ? 2 : 0)}${unit}${detail && ` (${detail})`}`, goal]);
  console.error(rows.at(-1)?.join(': '));
  if (value > target) process.exitCode = 1;
}

/**
 * Adds one machine's year through the real trigger. The worst case for the summary: every machine uses every shared
 * skill, in two revisions, and has some of its own. Every run is graded.
 */
function machineSql(machine: number): string {
  const id = `md5('machine ${machine}')::uuid`;
  return `set search_path = skill_health; set synchronous_commit = off;
    insert into skills (id, key, name) select 'own ${machine} ' || n, 'own ${machine} ' || n, 'own-${machine}-' || n
      from generate_series(0, ${OWN_SKILLS - 1}) n;
    insert into pushes (id, machine) select gen_random_uuid(), ${id} from generate_series(1, 52);
    insert into records
    select left(md5('${machine} ' || n), 16), 1, ${id}, n, 'transcript',
      coalesce(shared[1 + n % ${SKILLS + OWN_SKILLS}], 'own ${machine} ' || n % ${OWN_SKILLS}), now() - n * interval '52 minutes',
      'typed', left(md5((n / ${PER_MACHINE / 2 + 1})::text), 8), 'claude-sonnet-4-5', '{finishes,runs-tests}', '{reports}', '{}'
    from generate_series(1, ${PER_MACHINE}) n, (select array_agg(id) as shared from skills where name like 'skill-%') s`;
}

/** A count that other work on the machine does not affect. A connection adds its share as it ends. */
async function rowsRead(url: string): Promise<number> {
  await sleep(1000);
  const scanned = 'select sum(seq_tup_read) from pg_stat_user_tables';
  const [{ count }] = await runSql(url, `select (${scanned}) + sum(idx_tup_read) as count from pg_stat_user_indexes`);
  return Number(count);
}

if (!hasPostgres) throw new Error('This needs PostgreSQL: apt-get install postgresql');
const postgres = await startPostgres({ durable: true });
const home = new Sandbox();
try {
  const [url, alone] = [await postgres.newDatabase(), await postgres.newDatabase()];
  const skills = Array.from({ length: SKILLS }, (_, index) => home.skill(`skill-${index}`));
  let ran = 0;
  const runMore = (count: number): void => {
    for (const end = ran + count; ran < end; ) {
      const session = home.session();
      for (let turn = 0; turn < NEW; turn++) session.typed(skills[ran++ % SKILLS] as (typeof skills)[0]).reply('Done.');
      session.save();
    }
    skillHealth(home, 'sync');
  };
  const push = (to: string, expected: number): number => {
    home.env.SKILL_HEALTH_TEAM_URL = to;
    const { ms, stdout } = skillHealth(home, 'team', 'push', '--json');
    if (JSON.parse(stdout).added !== expected) throw new Error(`Expected ${expected} to be pushed: ${stdout}`);
    return ms;
  };

  runMore(SKILLS);
  push(url, SKILLS);
  for (let machine = 1; machine <= MACHINES; machine++) {
    await runSql(url, machineSql(machine));
    if (machine % 50 === 0) console.error(`Made up ${machine} of ${MACHINES} machines`);
  }
  // As a server that has run for a year would be, and not one that is still writing out a bulk load.
  await runSql(url, 'vacuum analyze');
  await runSql(url, 'checkpoint');

  const stored = `${pluralize(MACHINES * PER_MACHINE, 'invocation')} stored`;
  runMore(OWN_HISTORY);
  push(alone, ran);
  report(`Push of ${pluralize(OWN_HISTORY, 'new invocation')}, with ${stored}`, push(url, OWN_HISTORY), ' ms');
  // Interleave the two, so that changes in machine load affect both equally.
  const ratio = median(2 * REPEATS + 1, () => {
    runMore(NEW);
    return push(url, NEW) / push(alone, NEW);
  });
  report(`Push of ${NEW}, against the same to a server with no other machine`, ratio, '×', 1.5);

  const before = await rowsRead(url);
  runMore(NEW);
  skillHealth(home, 'assess', 'skill-0', '--judge', 'none');
  report(`Push of ${NEW} and of one skill's grades`, push(url, NEW), ' ms');
  report('Rows that the server read for it', (await rowsRead(url)) - before, '', 2000);

  const usage = (): ReturnType<typeof skillHealth> => skillHealth(home, 'usage', '--team');
  const ms = `${median(REPEATS, () => usage().ms).toFixed(0)} ms`;
  report('skill-usage --team', timesBareNode(home, REPEATS, usage), '× bare Node', 50, ms);

  const { active, orphanTelemetry, team } = JSON.parse(skillHealth(home, 'usage', '--team', '--json').stdout);
  const total = [...active, ...orphanTelemetry].reduce((sum, { count }) => sum + count, 0);
  if (total !== MACHINES * PER_MACHINE + ran || team.machines !== MACHINES + 1) {
    throw new Error(`The answer is wrong: ${total} invocations on ${team.machines} machines.`);
  }
  skillHealth(home, 'audit');
  report(
    'audit --team, with nothing new',
    median(3, () => skillHealth(home, 'audit', '--team').ms),
    ' ms',
  );
  const [{ size, version }] = await runSql(
    url,
    `select pg_database_size(current_database()) as size, current_setting('server_version') as version`,
  );
  report('Size of the database', size / 2 ** 20, ' MB');
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
  console.log(`Node ${process.version} and PostgreSQL ${version} on ${machine}, with ${MACHINES} machines\n`);
  console.log(markdownTable(['Work', 'Measured', 'Reach'], rows));
} finally {
  home.remove();
  await postgres.stop();
}
