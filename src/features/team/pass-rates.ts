import { sql } from 'kysely';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamPassRate } from '../../core/domain/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { TeamServerAddress } from './address.ts';
import { withTeamDatabase } from './connection.ts';
import { hasTables } from './schema.ts';
import { groupsTable } from './skill-groups.ts';
import { matchInstalled } from './skill-identity.ts';

type Row = Omit<TeamPassRate, 'skill' | 'path' | 'installed' | 'passRate'> & { readonly position: number };

/** What has been pushed of these skills' grades: in their order, and the revision that ran last first. */
export function fetchTeamPassRates(
  workspace: Workspace,
  address: TeamServerAddress,
  skills: readonly Skill[],
): Promise<TeamPassRate[]> {
  return withTeamDatabase(address, async (server) => {
    if (!(await hasTables(server))) return [];
    const shared = await server.selectFrom('skills').selectAll().execute();
    const groups = [...(await matchInstalled(workspace, skills, shared)).values()];
    const { rows } = await sql<Row>`
      select position, nullif(revision, '') as revision, sum(runs)::float8 as runs,
        count(distinct machine)::int as machines, sum(met)::float8 as met, sum(unmet)::float8 as unmet,
        round(date_part('epoch', max(last_at)) * 1000) as "lastAt"
      from skill_health.passes join ${groupsTable(groups)} using (skill) where runs > 0
      group by position, passes.revision order by position, "lastAt" desc`.execute(server);
    return rows.map(({ position, ...row }) => {
      const { name, path, revision } = skills[position] as Skill;
      const passRate = Math.round((100 * row.met) / (row.met + row.unmet));
      return { skill: name, path, ...row, installed: row.revision === revision, passRate };
    });
  });
}
