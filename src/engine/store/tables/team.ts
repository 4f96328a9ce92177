export interface TeamTables {
  /** The last push to each server. A server that holds the receipt has every change up to the stamp. */
  team_receipts: { id: string; stamp: number };
  /** By a digest of its path, the repository that a folder was last seen in, as JSON. It outlasts the folder. */
  team_places: { folder: string; place: string };
}

export const TEAM_TABLES = `
create table team_receipts (id text primary key, stamp integer not null) without rowid;
create table team_places (folder text primary key, place text not null) without rowid;
`;
