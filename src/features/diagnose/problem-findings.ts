import { type Finding, MAX_EVIDENCE_LINES, skillCommand } from '../../core/domain/finding.ts';
import { type Diagnosis, listOpenProblems } from '../../core/domain/problem.ts';
import {
  describeFrequency,
  describeProgress,
  formatEvidence,
  formatPlace,
  pickQuotes,
  quoteLine,
} from './view/problem-wording.ts';

/** One finding for each open problem. */
export function problemFindings(diagnosis: Diagnosis & { readonly skill: string }): Finding[] {
  return listOpenProblems(diagnosis).map((problem) => {
    const places = problem.places
      .slice(0, 1)
      .map((place) => `${formatPlace(place)}${place.text ? `: ${quoteLine(place, problem)}` : ''}`);
    const cameBack = problem.fixedAt === null ? '' : ` ${describeProgress(problem)}`;
    return {
      kind: 'problem',
      title: problem.title,
      message: `${problem.title}. ${describeFrequency(problem, diagnosis.trouble.of)}.${cameBack} ${problem.action}`,
      action: skillCommand('fix', diagnosis.skill),
      evidence: [...places, ...pickQuotes(problem, MAX_EVIDENCE_LINES - places.length).map(formatEvidence)],
      identity: problem.id,
      count: problem.executions.length,
      lastSeenAt: problem.lastAt,
    };
  });
}
