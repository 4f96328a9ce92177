import type { Generated } from 'kysely';
import type { Outcome } from '../../../core/domain/grade.ts';

export interface GradeTables {
  /** Grades that were paid for. `key` stands for the judge, the assertion and the execution's content. */
  judged_grades: { key: string; execution: string; outcome: Outcome; quote: string | null; reason: string };
  /** One row per model call. `usd` is the estimate until the call ends, and stays so if the process dies first. */
  spending: { id: Generated<number>; at: number; usd: number; unattended: 0 | 1 };
}

export const GRADE_TABLES = `
create table judged_grades (
  key text primary key,
  execution text not null,
  outcome text not null,
  quote text,
  reason text not null
);
create index judged_grades_by_execution on judged_grades (execution);

create table spending (
  id integer primary key,
  at integer not null,
  usd real not null,
  unattended integer not null
);
create index spending_by_time on spending (unattended, at);
`;
