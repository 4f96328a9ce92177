import { formatIsoTime } from '../../../core/base/time.ts';
import type { Diagnosis, ProblemEvidence } from '../../../core/domain/problem.ts';
import type { DiagnosedSkill } from '../diagnose-all.ts';

const evidenceToJson = (evidence: ProblemEvidence): object => ({ ...evidence, at: formatIsoTime(evidence.at) });

/** A diagnosis as `--json` gives it, with its times in ISO 8601. */
export function diagnosisToJson({
  problems,
  trouble,
  otherTrouble,
  troubleInLoadedSkills,
  secondLooks,
  cost,
}: Diagnosis): object {
  return {
    problems: problems.map((problem) => ({
      ...problem,
      firstAt: formatIsoTime(problem.firstAt),
      lastAt: formatIsoTime(problem.lastAt),
      fixedAt: problem.fixedAt && formatIsoTime(problem.fixedAt),
      evidence: problem.evidence.map(evidenceToJson),
    })),
    ...{ trouble, otherTrouble: otherTrouble.map(evidenceToJson), troubleInLoadedSkills, secondLooks, cost },
  };
}

/** Every skill's diagnosis, as `assess --json` gives it when no skill is named. */
export function overviewToJson(skills: readonly DiagnosedSkill[]): object {
  return {
    skills: skills.map((each) => ({ ...each, lastAt: formatIsoTime(each.lastAt), ...diagnosisToJson(each) })),
  };
}
