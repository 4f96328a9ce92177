import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import type { Workspace } from '../../../src/engine/store/workspace.ts';
import { parseTeamUrl } from '../../../src/features/team/address.ts';
import { pushToTeam } from '../../../src/features/team/push.ts';
import { fetchTeamUses } from '../../../src/features/team/uses.ts';
import { buildUsageReport } from '../../../src/features/usage/report.ts';
import { daysAgo, type Home, newHome } from '../../support/home.ts';
import { type Postgres, runSql, startPostgres } from '../../support/postgres.ts';

export const addressOf = (teamUrl: string, env = {}, home = '/nonexistent') => parseTeamUrl({ teamUrl, env, home });

/** One server for the tests of a suite. */
export function withPostgres() {
  const started = {} as Postgres;
  beforeAll(async () => void Object.assign(started, await startPostgres()));
  afterAll(() => started.stop?.());
  return started;
}

export async function newMachine(url: string, home: Home = newHome(), opened?: Workspace) {
  home.env.SKILL_HEALTH_TEAM_URL = url;
  const workspace = opened ?? (await home.workspace());
  const usage = async (options = {}, cwd = home.project) => {
    await catchUp(workspace);
    const here = { ...workspace, paths: { ...workspace.paths, cwd } };
    return (
      await buildUsageReport(here, { ...options, askTeam: (skills) => fetchTeamUses(here, addressOf(url), skills) })
    ).report;
  };
  return {
    home,
    workspace,
    usage,
    /** Each used skill with its count and its machines. */
    used: async (cwd?: string, options = {}) =>
      (await usage(options, cwd)).active.map(({ skill, count, machines }) => `${skill} ${count} on ${machines}`),
    async push(to = url) {
      await catchUp(workspace);
      return pushToTeam(workspace, addressOf(to));
    },
    ran(name: string, times = 1) {
      const skill = home.skill(name);
      const session = home.session();
      for (let run = 0; run < times; run++) session.typed(skill).reply('Done.');
      session.save();
    },
    hook(line: object) {
      fs.mkdirSync(path.dirname(home.paths.telemetry), { recursive: true });
      const logged = { ts: new Date(daysAgo(1)), event: 'skill-invoke', cwd: home.project, ...line };
      fs.appendFileSync(home.paths.telemetry, `${JSON.stringify(logged)}\n`);
    },
  };
}

/** A second machine that starts from a copy of the first one's state, and has none of its transcripts. */
export async function copyOfMachine(url: string, { workspace }: { workspace: Workspace }) {
  const home = newHome();
  fs.mkdirSync(home.paths.state, { recursive: true });
  workspace.store.statement('vacuum into ?').run(home.paths.database);
  return newMachine(url, home);
}

/** The server's counts by name, once its summaries are seen to agree with its records. */
export async function countsOn(url: string) {
  const sql = (text: string) => runSql(`${url}?options=-csearch_path%3Dskill_health`, text);
  expect(await sql('select * from uses where count <> 0 order by 1, 2')).toEqual(
    await sql(`select skill, machine, count(*)::int, min(at) as first_at, max(at) as last_at
      from invocations group by 1, 2 order by 1, 2`),
  );
  expect(await sql('select coalesce(sum(met), 0) as met, coalesce(sum(unmet), 0) as unmet from passes')).toEqual(
    await sql(
      `select count(*) filter (where outcome = 'met') as met, count(*) filter (where outcome = 'unmet') as unmet from grades`,
    ),
  );
  const rows = await sql('select name, count(*)::int from invocations join skills on skills.id = skill group by 1');
  return Object.fromEntries(rows.map(({ name, count }) => [name, count]));
}
