import { type RawBuilder, sql } from 'kysely';

/** Each group holds the ids under which machines have sent one skill. */
export type IdGroups = readonly (readonly string[])[];

/** Each id with the position of its group. */
export function flattenIdGroups(groups: IdGroups): (readonly [id: string, position: number])[] {
  return groups.flatMap((ids, position) => ids.map((id) => [id, position] as const));
}

/** The same as a table to join, with the columns `skill` and `position`, so that the server sums by group. */
export function groupsTable(groups: IdGroups): RawBuilder<unknown> {
  const pairs = flattenIdGroups(groups);
  const [ids, positions] = [pairs.map(([id]) => id), pairs.map(([, position]) => position)];
  return sql`unnest(${ids}::text[], ${positions}::int[]) as groups (skill, position)`;
}
