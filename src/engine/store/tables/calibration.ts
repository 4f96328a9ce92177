import type { Decided } from '../../../core/domain/agreement.ts';

export interface CalibrationTables {
  /** Grades that the user gave. `assertion` stands for its wording, so a reworded assertion starts with none. */
  user_grades: { execution: string; assertion: string; outcome: Decided };
}

export const CALIBRATION_TABLES = `
create table user_grades (
  execution text not null,
  assertion text not null,
  outcome text not null,
  primary key (execution, assertion)
);
`;
