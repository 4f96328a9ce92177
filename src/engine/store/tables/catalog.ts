export interface CatalogTables {
  /** What was parsed from each skill's file, as JSON. It holds for as long as the file's `mark` is the same. */
  skill_files: { path: string; skill: string; mark: string; fields: string };
}

export const CATALOG_TABLES = `
create table skill_files (
  path text not null, skill text not null, mark text not null, fields text not null, primary key (path, skill)
) without rowid;
`;
