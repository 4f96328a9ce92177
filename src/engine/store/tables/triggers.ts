export interface TriggerTables {
  /** Finished trigger tests. `key` stands for all that went into one, and `run` is its outcome as JSON. No prompt is kept. */
  trigger_runs: { key: string; at: number; run: string };
}

export const TRIGGER_TABLES = `
create table trigger_runs (key text primary key, at integer not null, run text not null);
`;
