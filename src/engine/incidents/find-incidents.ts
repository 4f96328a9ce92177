import type { Execution } from '../../core/domain/execution.ts';
import type { Incident, IncidentSource } from '../../core/domain/incident.ts';
import { listCalls } from './calls.ts';
import type { DetectedIncident, Detector, InspectedRun, RunSkill, SkillPlace } from './detector.ts';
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
import { listReferences } from './skill-text/references.ts';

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

/** Null for a place in a skill that this one loaded. */
function toSource(skill: RunSkill, { skill: owner, file, line }: SkillPlace): IncidentSource | null {
  const partOf = skill.references?.find((reference) => reference === owner)?.partOf;
  if (partOf ? skill.loaded?.includes(partOf.skill) : owner !== skill) return null;
  if (partOf === undefined || file !== undefined) return { file: file ?? null, line };
  return { file: partOf.file, line: partOf.line ?? line };
}

function toIncident({ execution, skill }: InspectedRun, { key, place, ...found }: DetectedIncident): Incident {
  const { handedTo } = execution.steps[found.step] ?? execution;
  const source = place ? toSource(skill, place) : null;
  return {
    byUser: false,
    subject: null,
    trouble: true,
    certain: false,
    ...found,
    cause: key === undefined ? found.kind : `${found.kind}:${key}`,
    source,
    own: source !== null || handedTo === undefined,
  };
}

/** Everything that went wrong in a run, in the order of its steps. */
export function findIncidents(execution: Execution, skill: RunSkill): Incident[] {
  const calls = listCalls(execution);
  const references = listReferences([skill, ...(skill.loaded ?? [])], calls);
  const run = { execution, skill: { ...skill, references }, calls };
  const incidents: Incident[] = [];
  for (const detect of DETECTORS) {
    const explained = new Set(incidents.flatMap(({ step }) => (execution.steps[step]?.kind === 'tool' ? step : [])));
    for (const found of detect(run))
      if (!explained.has(found.step) || found.kind === 'redone') incidents.push(toIncident(run, found));
  }
  return incidents.sort((a, b) => a.step - b.step);
}
