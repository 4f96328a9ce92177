import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { formatLocalDate } from '../../core/base/time.ts';
import { isCorrection } from '../../core/domain/correction.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { redactAll } from '../../core/redact/redact.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { LoadedRun } from './grade-history.ts';
import { findMemoryCorrections } from './memory-corrections.ts';
import { findRevertedCommits } from './reverted-commits.ts';
import type { AssessmentTarget } from './target.ts';

const QUOTE_LENGTH = 160;
const MAX_MEMORIES = 3;

/** Reverted commits, corrections in the user's next message, and memory notes. They never change a verdict. */
export async function correctionFindings(
  workspace: Workspace,
  target: AssessmentTarget,
  runs: readonly GradedRun[],
  sample: readonly LoadedRun[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const [revert, ...earlier] = await findRevertedCommits(workspace, target, runs, sample);
  if (revert) {
    const [subject = ''] = await redactAll([revert.commit.subject]);
    const more = earlier.length > 0 ? ` Also reverted: ${pluralize(earlier.length, 'more commit')} of its runs.` : '';
    const message = `A run made the commit ${revert.commit.id.slice(0, 7)} ("${toSingleLine(subject, QUOTE_LENGTH)}"), and ${revert.by.id.slice(0, 7)} reverted it on ${formatLocalDate(revert.by.at)}.${more}`;
    findings.push({
      kind: 'reverted-commit',
      message,
      action: formatCommand('show', shortId(revert.execution)),
      lastSeenAt: revert.by.at,
    });
  }

  const corrected = sample.flatMap(({ execution: { id, at, next } }) =>
    next && isCorrection(next) ? { id, at, next } : [],
  );
  if (corrected[0]) {
    const message = `Your next message reads as a correction after ${corrected.length} of ${pluralize(sample.length, 'sampled run')}, last after ${shortId(corrected[0].id)}: "${toSingleLine(corrected[0].next, QUOTE_LENGTH)}"`;
    findings.push({
      kind: 'corrected',
      message,
      action: formatCommand('show', shortId(corrected[0].id)),
      lastSeenAt: corrected[0].at,
    });
  }

  const memories = await findMemoryCorrections(workspace.paths, target, runs);
  for (const { file, line, text } of memories.slice(0, MAX_MEMORIES)) {
    const message = `${file}:${line} corrects it: "${toSingleLine(text, QUOTE_LENGTH)}"`;
    findings.push({ kind: 'memory-correction', message, action: null });
  }
  // An audit shows the first, with the others as its evidence.
  const lastSeenAt = Math.max(0, ...findings.map((each) => each.lastSeenAt ?? 0));
  const evidence = findings.slice(1).map(({ message }) => message);
  return findings.map((each, index) => ({
    ...each,
    inAudit: index === 0 ? { kind: 'corrected', evidence, lastSeenAt } : null,
  }));
}
