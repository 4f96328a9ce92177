export interface AuditTables {
  /** Ids give the order, since the clock can be set back. A row with no end is running, or was killed. */
  audits: { id: number | null; started_at: number; ended_at: number | null; error: string | null };
  /** What the last finished audit found, as digests, and since when each has stood. */
  open_findings: { key: string; since: number };
}

export const AUDIT_TABLES = `
create table audits (id integer primary key, started_at integer not null, ended_at integer, error text);
create table open_findings (key text primary key, since integer not null) without rowid;
`;
