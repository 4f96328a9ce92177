export interface AuthoringTables {
  /** Replies that were paid for, as JSON. `key` stands for the model and the request. They may quote the skill's history. */
  replies: { key: string; skill: string; at: number; value: string };
}

export const AUTHORING_TABLES = `
create table replies (key text primary key, skill text not null, at integer not null, value text not null);
create index replies_by_skill on replies (skill);
`;
