import { formatIsoTime, withIsoTime } from '../../../core/base/time.ts';
import { type Assessment, listedFindings } from '../../../core/domain/assessment.ts';
import type { AssessResult } from '../../../core/domain/results.ts';
import { diagnosisToJson } from '../../diagnose/view/json.ts';
import { tallyToJson } from '../../missed/view/wording.ts';

/** An assessment as `--json` gives it, with its times in ISO 8601. */
export function assessmentToJson(assessment: Assessment): AssessResult {
  return {
    ...withIsoTime(assessment),
    ...diagnosisToJson(assessment),
    ...(assessment.missed && { missed: tallyToJson(assessment.missed) }),
    sample: assessment.sample.map(withIsoTime),
    findings: listedFindings(assessment).map(({ kind, message, action }) => ({ kind, message, action })),
    trend: assessment.trend.map(withIsoTime),
    declines: assessment.declines.map(({ causeAfter: _, ...decline }) => ({
      ...decline,
      beganAt: formatIsoTime(decline.beganAt),
      confirmedAt: formatIsoTime(decline.confirmedAt),
    })),
    revisions: assessment.revisions.map((revision) => ({
      ...revision,
      firstAt: formatIsoTime(revision.firstAt),
      lastAt: formatIsoTime(revision.lastAt),
    })),
  };
}
