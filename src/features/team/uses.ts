import { sql } from 'kysely';
import { groupBy } from '../../core/base/maps.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamUse, TeamUses } from '../../core/domain/team.ts';
import { machineId } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { TeamServerAddress } from './address.ts';
import { withTeamDatabase } from './connection.ts';
import { findUnpushed } from './push.ts';
import type { RecordUpdate } from './record-updates.ts';
import { hasTables, type TeamDatabase } from './schema.ts';
import { flattenIdGroups, groupsTable, type IdGroups } from './skill-groups.ts';
import { matchInstalled } from './skill-identity.ts';

interface UseTotals {
  count: number;
  firstAt: number;
  lastAt: number;
  /** Besides this one. */
  otherMachines: number;
  ownCount: number;
}

const NO_USE: UseTotals = { count: 0, firstAt: Infinity, lastAt: -Infinity, otherMachines: 0, ownCount: 0 };

/** A sum for each group of skill ids. A machine that used several of a group's ids counts once. */
async function sumOnServer(server: TeamDatabase, groups: IdGroups, machine: string): Promise<UseTotals[]> {
  const { rows } = await sql<UseTotals & { position: number }>`
    select position, sum(count)::float8 as count, round(date_part('epoch', min(first_at)) * 1000) as "firstAt",
      round(date_part('epoch', max(last_at)) * 1000) as "lastAt",
      (count(distinct machine) filter (where machine <> ${machine}))::int as "otherMachines",
      coalesce(sum(count) filter (where machine = ${machine}), 0)::float8 as "ownCount"
    from skill_health.uses join ${groupsTable(groups)} using (skill) where count > 0 group by position`.execute(server);
  const found = new Map(rows.map((row) => [row.position, row]));
  return groups.map((_, position) => ({ ...(found.get(position) ?? NO_USE) }));
}

async function countOtherMachines(server: TeamDatabase, machine: string): Promise<number> {
  const others = server.selectFrom('pushes').select('machine').distinct().where('machine', '<>', machine);
  const counting = server.selectFrom(others.as('others')).select(sql<number>`count(*)::int`.as('count'));
  return (await counting.executeTakeFirstOrThrow()).count;
}

/** Changes the totals as if the pending records had been pushed. */
function applyPending(sums: UseTotals[], groups: IdGroups, pending: readonly RecordUpdate[], own: string): void {
  const sumsOf = new Map<string | null, UseTotals[]>();
  for (const [id, position] of flattenIdGroups(groups))
    sumsOf.set(id, [...(sumsOf.get(id) ?? []), sums[position] as UseTotals]);
  for (const { held, record } of pending) {
    for (const sum of (held && sumsOf.get(held.skill)) ?? []) {
      sum.count--;
      if (held?.machine === own) sum.ownCount--;
    }
    for (const sum of sumsOf.get(record.skill) ?? []) {
      sum.count++;
      sum.ownCount++;
      sum.firstAt = Math.min(sum.firstAt, Number(record.at));
      sum.lastAt = Math.max(sum.lastAt, Number(record.at));
    }
  }
}

async function readUses(
  workspace: Workspace,
  server: TeamDatabase | null,
  skills: readonly Skill[],
): Promise<TeamUses> {
  const machine = machineId(workspace.store);
  const [changes, pending] = await findUnpushed(workspace, server);
  const stored = (await server?.selectFrom('skills').selectAll().execute()) ?? [];
  const shared = [...new Map([...stored, ...changes.skills].map((skill) => [skill.id, skill])).values()];
  const installed = await matchInstalled(workspace, skills, shared);
  const matched = new Set([...installed.values()].flat());
  // Those whose name was withheld are under null, and only their times are of use.
  const unmatched = shared.filter(({ id }) => !matched.has(id));
  const others = groupBy(unmatched, ({ name }) => name);

  const groups = [...installed.values(), ...[...others.values()].map((alike) => alike.map(({ id }) => id))];
  const sums = server ? await sumOnServer(server, groups, machine) : groups.map(() => ({ ...NO_USE }));
  applyPending(sums, groups, pending, machine);
  const usesOf = <Key>(keys: Iterable<Key | null>, offset: number): Map<Key, TeamUse> => {
    const uses = new Map<Key, TeamUse>();
    for (const [index, key] of [...keys].entries()) {
      const { count, lastAt, otherMachines, ownCount } = sums[offset + index] as UseTotals;
      if (key !== null && count > 0) uses.set(key, { count, lastAt, machines: otherMachines + Number(ownCount > 0) });
    }
    return uses;
  };
  const used = sums.filter(({ count }) => count > 0);
  return {
    machines: 1 + (server ? await countOtherMachines(server, machine) : 0),
    observed: {
      from: used.reduce<number | null>((from, { firstAt }) => Math.min(from ?? firstAt, firstAt), null),
      to: used.reduce<number | null>((to, { lastAt }) => Math.max(to ?? lastAt, lastAt), null),
    },
    installed: usesOf(installed.keys(), 0),
    others: usesOf(others.keys(), installed.size),
  };
}

/** Everyone's use of these skills, as if this machine had just pushed. It only reads. */
export function fetchTeamUses(
  workspace: Workspace,
  address: TeamServerAddress,
  skills: readonly Skill[],
): Promise<TeamUses> {
  return withTeamDatabase(address, async (server) =>
    readUses(workspace, (await hasTables(server)) ? server : null, skills),
  );
}
