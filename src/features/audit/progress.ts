import { isInPeriod, type Period } from '../../core/base/time.ts';
import type { OpenFinding } from '../../engine/store/findings.ts';
import type { FindingKeyer } from './rank-findings.ts';
import type { AuditedSkill, ProblemProgressNews } from './types.ts';

/** The problems that moved on since the last audit, those that are gone first.  */
export function listProblemProgress(
  skills: readonly AuditedSkill[],
  open: ReadonlyMap<string, OpenFinding>,
  keyOf: FindingKeyer,
  newsPeriod: Period,
): ProblemProgressNews[] {
  const all = skills.flatMap(({ name, path, diagnosis, news }) =>
    (diagnosis?.problems ?? []).flatMap((problem) => {
      const { id, status, cleanRuns, cleanRunsNeeded, fixTest } = problem;
      const wasOpen = open.has(keyOf({ kind: 'problem', skill: name, path: path ?? undefined, identity: id }));
      const wasGone = status === 'gone' && cleanRuns - news.cost.runs >= cleanRunsNeeded;
      const wasTested = status === 'edited' && fixTest !== null && isInPeriod(fixTest.at, newsPeriod);
      const hasMoved = wasOpen || wasTested || (news.cost.runs > 0 && !wasGone);
      return status !== 'open' && hasMoved ? { skill: name, problem } : [];
    }),
  );
  const rank = ({ problem }: ProblemProgressNews): number =>
    2 * Number(problem.status === 'gone') + Number(problem.edited);
  return all.sort((a, b) => rank(b) - rank(a));
}
