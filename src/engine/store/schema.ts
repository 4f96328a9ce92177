import { ASSESSMENT_TABLES, type AssessmentTables } from './tables/assessments.ts';
import { AUDIT_TABLES, type AuditTables } from './tables/audits.ts';
import { AUTHORING_TABLES, type AuthoringTables } from './tables/authoring.ts';
import { BATTLE_TABLES, type BattleTables } from './tables/battles.ts';
import { CALIBRATION_TABLES, type CalibrationTables } from './tables/calibration.ts';
import { CATALOG_TABLES, type CatalogTables } from './tables/catalog.ts';
import { DECLINE_TABLES, type DeclineTables } from './tables/declines.ts';
import { GRADE_TABLES, type GradeTables } from './tables/grades.ts';
import { HISTORY_TABLES, type HistoryTables } from './tables/history.ts';
import { OPTIMIZATION_TABLES, type OptimizationTables } from './tables/optimizations.ts';
import { TEAM_TABLES, type TeamTables } from './tables/team.ts';
import { TRIAL_TABLES, type TrialTables } from './tables/trials.ts';
import { TRIGGER_TABLES, type TriggerTables } from './tables/triggers.ts';

export type Tables = HistoryTables &
  CatalogTables &
  GradeTables &
  AssessmentTables &
  TrialTables &
  TriggerTables &
  CalibrationTables &
  BattleTables &
  DeclineTables &
  AuditTables &
  AuthoringTables &
  OptimizationTables &
  TeamTables;

/**
 * Step N takes a database from format N to format N + 1. The database holds the only copy of old history, so a
 * released step never changes: add another.
 */
export const MIGRATIONS: readonly string[] = [
  [
    HISTORY_TABLES,
    CATALOG_TABLES,
    GRADE_TABLES,
    ASSESSMENT_TABLES,
    TRIAL_TABLES,
    TRIGGER_TABLES,
    CALIBRATION_TABLES,
    BATTLE_TABLES,
    DECLINE_TABLES,
    AUDIT_TABLES,
    AUTHORING_TABLES,
    OPTIMIZATION_TABLES,
    TEAM_TABLES,
  ].join('\n'),
];
