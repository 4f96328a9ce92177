export interface BattleTables {
  battles: {
    id: string;
    created_at: number;
    /** The skill whose decline queued it. */
    skill: string | null;
    project: string | null;
    /** The process that is running it. */
    pid: number | null;
    /** Packed: its `BattleSummary`, and apart from that the contenders and tasks, which may be large. */
    summary: Buffer;
    content: Buffer;
  };
}

export const BATTLE_TABLES = `
create table battles (
  id text primary key,
  created_at integer not null,
  skill text,
  project text,
  pid integer,
  summary blob not null,
  content blob not null
);
create index battles_by_skill on battles (skill, created_at);
`;
