// Erases rows by what the list of places says about their tables, so that a new table needs no code here.

import type { Store } from '../store.ts';
import { TABLE_PLACES, type TablePlace } from './places.ts';

export type NamedPlace = TablePlace & { readonly table: string };

export const PLACES_WITH_TEXT: readonly NamedPlace[] = Object.entries(TABLE_PLACES).flatMap(([table, place]) =>
  place ? { ...(place as TablePlace), table } : [],
);
const HISTORY_PLACES = PLACES_WITH_TEXT.filter(({ holds }) => holds === 'history');

/** In SQL, the values of a list that is passed as JSON. */
export const LISTED = '(select value from json_each(?))';

export function selectColumn(store: Store, sql: string, ...values: unknown[]): string[] {
  return store
    .statement<string>(sql)
    .pluck()
    .all(...values);
}

export function deleteListed(store: Store, table: string, column: string | undefined, values: readonly string[]): void {
  if (column && values.length > 0)
    store.statement(`delete from ${table} where ${column} in ${LISTED}`).run(JSON.stringify(values));
}

/** Deletes the rows, or empties their text where they have to stay. A null stays null, since it may mean "no error". */
export function eraseText(store: Store, place: NamedPlace, condition: string, value: unknown): void {
  const columns = Object.keys(place.text ?? {});
  const emptied = columns.map((name) => `${name} = substr(${name}, 1, 0)`);
  const sql = place.keepsRow
    ? `update ${place.table} set ${emptied} where (${condition}) and (${columns.map((name) => `${name} <> ''`).join(' or ')})`
    : `delete from ${place.table} where ${condition}`;
  store.statement(sql).run(value);
}

/** Erases the history that belongs to these turns, and to these runs or trials. */
export function eraseHistoryOf(store: Store, turns: readonly string[], runs: readonly string[]): void {
  const erase = (place: NamedPlace, condition: string, ids: readonly string[]): void => {
    if (ids.length > 0) eraseText(store, place, condition, JSON.stringify(ids));
  };
  for (const place of HISTORY_PLACES) {
    if (place.turn) erase(place, `${place.turn} in ${LISTED}`, turns);
    if (place.run) erase(place, `${place.run} in ${LISTED}`, runs);
    if (place.quotes === 'runs of its skill')
      erase(place, `${place.skill} in (select skill from attempts where id in ${LISTED})`, runs);
  }
}

export function eraseHistoryBefore(store: Store, cutoff: number): void {
  for (const place of HISTORY_PLACES) if (place.at) eraseText(store, place, `${place.at} < ?`, cutoff);
}

/** Quick enough for every command, because it leaves out the tables whose old rows stay. */
export function holdsHistoryBefore(store: Store, cutoff: number): boolean {
  const older = HISTORY_PLACES.flatMap(({ table, at, keepsRow }) =>
    at && !keepsRow ? `select 1 from ${table} where ${at} < @cutoff` : [],
  );
  return store.statement(`${older.join(' union all ')} limit 1`).get({ cutoff }) !== undefined;
}

export function deleteUnsharedRows(store: Store): void {
  for (const { table, sharedBy } of PLACES_WITH_TEXT) {
    if (!sharedBy) continue;
    const used = `select ${sharedBy.column} from ${sharedBy.table} where ${sharedBy.column} is not null`;
    store.statement(`delete from ${table} where ${sharedBy.key} not in (${used})`).run();
  }
}
