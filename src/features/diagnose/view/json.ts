import { formatIsoTime, withIsoTime } from '../../../core/base/time.ts';
import type { Diagnosis } from '../../../core/domain/problem.ts';
import type { DiagnosisResult, OverviewResult } from '../../../core/domain/results.ts';
import type { DiagnosedSkill } from '../diagnose-all.ts';

/** A diagnosis as `--json` gives it, with its times in ISO 8601. */
export function diagnosisToJson({
  problems,
  trouble,
  otherTrouble,
  troubleInLoadedSkills,
  secondLooks,
  cost,
}: Diagnosis): DiagnosisResult {
  return {
    problems: problems.map((problem) => ({
      ...problem,
      firstAt: formatIsoTime(problem.firstAt),
      lastAt: formatIsoTime(problem.lastAt),
      fixedAt: problem.fixedAt && formatIsoTime(problem.fixedAt),
      fixTest: problem.fixTest && withIsoTime(problem.fixTest),
      evidence: problem.evidence.map(withIsoTime),
    })),
    ...{ trouble, otherTrouble: otherTrouble.map(withIsoTime), troubleInLoadedSkills, secondLooks, cost },
  };
}

/** Every skill's diagnosis, as `assess --json` gives it when no skill is named. */
export function overviewToJson(skills: readonly DiagnosedSkill[]): OverviewResult {
  return {
    skills: skills.map((each) => ({ ...each, lastAt: formatIsoTime(each.lastAt), ...diagnosisToJson(each) })),
  };
}
