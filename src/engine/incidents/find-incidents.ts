import type { Execution } from '../../core/domain/execution.ts';
import type { Incident } from '../../core/domain/incident.ts';
import type { Detector, RunSkill } from './detector.ts';
import { findCompactions } from './detectors/compaction.ts';

const DETECTORS: readonly Detector[] = [findCompactions];

/** Everything that went wrong in a run, in the order of its steps. */
export function findIncidents(execution: Execution, skill: RunSkill): Incident[] {
  return DETECTORS.flatMap((detect) => detect({ execution, skill })).sort((a, b) => a.step - b.step);
}
