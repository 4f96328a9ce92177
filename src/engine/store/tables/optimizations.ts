export interface OptimizationTables {
  optimizations: {
    id: string;
    created_at: number;
    /** Null unless its text is in the skill's file, as far as we know. */
    applied_at: number | null;
    /** Packed: the `Optimization`, and apart from that its `Material`, which may be large. */
    summary: Buffer;
    material: Buffer;
  };
}

export const OPTIMIZATION_TABLES = `
create table optimizations (
  id text primary key,
  created_at integer not null,
  applied_at integer,
  summary blob not null,
  material blob not null
);
`;
