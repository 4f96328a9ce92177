export interface DeclineTables {
  /** A battle that a decline queued. `standing` is 1 for the one that answers a skill's present decline. */
  declines: {
    battle: string;
    skill: string;
    copy: string;
    revision: string;
    last_healthy: string | null;
    project: string | null;
    suite_file: string;
    /** Their names, as JSON. */
    contenders: string;
    failed_until: number;
    standing: number;
    mark: string;
  };
}

export const DECLINE_TABLES = `
create table declines (
  battle text primary key references battles (id) on delete cascade,
  skill text not null, copy text not null, revision text not null, last_healthy text,
  project text, suite_file text not null, contenders text not null, failed_until integer not null,
  standing integer not null, mark text not null
);
create index declines_by_skill on declines (skill, copy);
create unique index one_standing_decline on declines (skill, copy) where standing = 1;
`;
