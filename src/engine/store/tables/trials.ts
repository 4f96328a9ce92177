export interface TrialTables {
  /** Finished trials. `key` stands for all that went into one, and `trial` is the packed, redacted result. */
  trials: { id: string; key: string; at: number; project: string | null; trial: Buffer };
}

export const TRIAL_TABLES = `
create table trials (
  id text primary key,
  key text not null,
  at integer not null,
  project text,
  trial blob not null
);
create index trials_by_key on trials (key, at);
`;
