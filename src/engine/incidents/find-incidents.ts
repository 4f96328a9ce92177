import type { Execution } from '../../core/domain/execution.ts';
import type { Incident } from '../../core/domain/incident.ts';
import type { Detector, RunSkill } from './detector.ts';
import { findCompactions } from './detectors/compaction.ts';
import { findRedoneWork } from './detectors/redone.ts';

const DETECTORS: readonly Detector[] = [findCompactions, findRedoneWork];

/** Everything that went wrong in a run, in the order of its steps. */
export function findIncidents(execution: Execution, skill: RunSkill): Incident[] {
  return DETECTORS.flatMap((detect) => detect({ execution, skill })).sort((a, b) => a.step - b.step);
}
