import type { Execution } from '../../core/domain/execution.ts';
import type { Incident } from '../../core/domain/incident.ts';
import { listCalls } from './calls.ts';
import type { DetectedIncident, Detector, InspectedRun, RunSkill } from './detector.ts';
import { findBlockedCalls } from './detectors/blocked-call.ts';
import { findCompactions } from './detectors/compaction.ts';
import { findCorrections } from './detectors/correction.ts';
import { findFailedCommands } from './detectors/failed-command.ts';
import { findGuessedUrls } from './detectors/guessed-url.ts';
import { findInterruptions } from './detectors/interruption.ts';
import { findMisfit } from './detectors/misfit.ts';
import { findMissingFiles } from './detectors/missing-file.ts';
import { findMissingPrograms } from './detectors/missing-program.ts';
import { findRedoneWork } from './detectors/redone.ts';
import { findRefusals } from './detectors/refusal.ts';
import { findRepeatedFailures } from './detectors/repeated-failure.ts';
import { findSkippedSkills } from './detectors/skipped-skill.ts';
import { findOversizedReads } from './detectors/too-large.ts';
import { findUnknownNames } from './detectors/unknown-name.ts';

/** A call is reported by the first detector that explains it, so the more exact ones come first. Redone work is noted as well. */
const DETECTORS: readonly Detector[] = [
  findRefusals,
  findInterruptions,
  findCorrections,
  findBlockedCalls,
  findUnknownNames,
  findMissingPrograms,
  findMissingFiles,
  findOversizedReads,
  findFailedCommands,
  findGuessedUrls,
  findCompactions,
  findMisfit,
  findSkippedSkills,
  findRepeatedFailures,
  findRedoneWork,
];

function toIncident({ execution, skill }: InspectedRun, { key, place, ...found }: DetectedIncident): Incident {
  const { handedTo } = execution.steps[found.step] ?? execution;
  const inOwnText = place?.skill === skill;
  return {
    byUser: false,
    subject: null,
    trouble: true,
    certain: false,
    ...found,
    cause: key === undefined ? found.kind : `${found.kind}:${key}`,
    source: inOwnText ? { file: place.file ?? null, line: place.line } : null,
    own: inOwnText || handedTo === undefined,
  };
}

/** Everything that went wrong in a run, in the order of its steps. */
export function findIncidents(execution: Execution, skill: RunSkill): Incident[] {
  const run = { execution, skill, calls: listCalls(execution) };
  const incidents: Incident[] = [];
  for (const detect of DETECTORS) {
    const explained = new Set(incidents.flatMap(({ step }) => (execution.steps[step]?.kind === 'tool' ? step : [])));
    for (const found of detect(run))
      if (!explained.has(found.step) || found.kind === 'redone') incidents.push(toIncident(run, found));
  }
  return incidents.sort((a, b) => a.step - b.step);
}
