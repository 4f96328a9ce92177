import { withIsoTime } from '../../../core/base/time.ts';
import type { Problem } from '../../../core/domain/problem.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { type FixProposal, latestDraft } from '../proposal.ts';
import { formatFixDiff } from './diff.ts';

const problemToJson = ({ id, kind, title, executions, file, line }: Problem): object => ({
  id,
  kind,
  title,
  executions,
  file,
  line,
});

export function fixToJson(proposal: FixProposal, redact: Redact): object {
  const { subject, changes, unfixed, waiting } = proposal;
  return {
    ...{ skill: subject.name, file: subject.file, editable: subject.readOnly === null },
    diff: formatFixDiff(subject, subject.draft, latestDraft(proposal), redact) || null,
    changes: changes.map(({ method, summary, problems, missed, before, after }) => ({
      ...{ method, summary, problems: problems.map(problemToJson), phrases: missed?.phrases },
      diff: formatFixDiff(subject, before, after, redact),
    })),
    unfixed: unfixed.map(({ problem, reason }) => ({ problem: problemToJson(problem), reason })),
    waiting: waiting.map((problem) => ({
      ...problemToJson(problem),
      fixTest: problem.fixTest && withIsoTime(problem.fixTest),
    })),
  };
}
