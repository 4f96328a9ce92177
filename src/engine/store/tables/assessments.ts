import type { Ending } from '../../../core/domain/execution.ts';
import type { Alarm, Health } from '../../../core/domain/verdict.ts';

export interface AssessmentTables {
  /** Every assertion that a skill's executions were graded on, its place in their `outcomes.marks`, and its ids as JSON. */
  graded_assertions: { skill: string; fingerprint: string; position: number; ids: string; judged: number };
  /** All the outcomes of one execution, a letter each. */
  outcomes: {
    skill: string;
    invocation: string;
    /** The invocation's stamp when it was checked. */
    checked_stamp: number;
    ended: Ending;
    marks: string;
    /** Grows whenever the row changes. */
    stamp: number;
    input_tokens: number;
    output_tokens: number;
  };
  /** Rows are added and never changed. */
  assessments: {
    skill: string;
    copy: string;
    id: string;
    at: number;
    revision: string | null;
    suite_id: string;
    sampled: number;
    pass: number;
    partial: number;
    fail: number;
    untestable: number;
    pass_rate: number | null;
    health: Health;
    alarm: Alarm;
  };
}

export const ASSESSMENT_TABLES = `
create table graded_assertions (
  skill text not null, fingerprint text not null, position integer not null, ids text not null, judged integer not null,
  primary key (skill, fingerprint)
) without rowid;
create table outcomes (
  skill text not null, invocation text not null, checked_stamp integer not null, ended text not null,
  marks text not null, stamp integer not null, input_tokens integer not null, output_tokens integer not null,
  primary key (skill, invocation)
) without rowid;
create index outcomes_by_stamp on outcomes (stamp);
create table assessments (
  skill text not null, copy text not null, id text not null, at integer not null, revision text, suite_id text not null,
  sampled integer not null, pass integer not null, partial integer not null, fail integer not null,
  untestable integer not null, pass_rate integer, health text not null, alarm text not null, unique (skill, copy, id)
);
`;
