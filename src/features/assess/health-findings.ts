import { formatCommand, pluralize } from '../../core/base/strings.ts';
import type { AssertionEvidence, AssessedAssertion, Assessment } from '../../core/domain/assessment.ts';
import { FROM_TRIAGE } from '../../core/domain/cabinet-triage.ts';
import { type Finding, MAX_EVIDENCE_LINES } from '../../core/domain/finding.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import { describeDecline } from './view/decline.ts';

const MAX_REASON_LENGTH = 240;

/** The part of an assessment that findings are based on. */
export type AssessmentResults = Omit<Assessment, 'findings' | 'trend' | 'logged' | 'log' | 'battle'>;

function latestFailure({ evidence }: AssessedAssertion): AssertionEvidence | undefined {
  return evidence.find(({ outcome }) => outcome === 'unmet');
}

/** One line for the latest failure of each assertion. */
export function describeFailures(assertions: readonly AssessedAssertion[]): string[] {
  const lines = assertions.flatMap((assertion) => {
    const unmet = latestFailure(assertion);
    if (!unmet) return [];
    const reason = toSingleLine(`${unmet.reason}${unmet.quote ? ` "${unmet.quote}"` : ''}`, MAX_REASON_LENGTH);
    return unmet.execution === FROM_TRIAGE ? reason : `Run ${shortId(unmet.execution)}, "${assertion.id}": ${reason}`;
  });
  return lines.slice(0, MAX_EVIDENCE_LINES);
}

function describeScores(assertions: readonly AssessedAssertion[]): string {
  return assertions.map(({ id, met, unmet }) => `"${id}" held in ${met} of ${met + unmet}`).join(', ');
}

/** One finding for each declining assertion. An audit shows the worst, and lists the others in its message. */
function declineFindings(results: AssessmentResults): Finding[] {
  const { skill, declines, assertions, revision, installedRevision, health } = results;
  const [worst, ...others] = declines.toSorted(
    (a, b) => Number(a.fromStart) - Number(b.fromStart) || a.since.met / a.since.graded - b.since.met / b.since.graded,
  );
  const alsoDown = others.map(({ assertion, since }) => `"${assertion}" (${since.met} of ${since.graded})`);
  const isEdited = revision !== null && installedRevision !== null && revision !== installedRevision;
  const toClear = Math.max(...declines.map(({ runsToClear }) => runsToClear));
  const failures = describeFailures(assertions.filter(({ id }) => declines.some(({ assertion }) => assertion === id)));
  return declines.map((decline) => {
    const edit = decline.edits.length > 0 && decline.changes.find(({ what }) => what === 'revision');
    const seeEdit = edit ? ` To see the whole edit: ${formatCommand('diff', skill, edit.from, edit.to)}` : '';
    const message = describeDecline(decline, { showPaths: true });
    const summary = [
      message,
      alsoDown.length > 0 && `Also down: ${alsoDown.join(', ')}.`,
      (isEdited || health === 'healthy') &&
        `${isEdited ? 'It has been edited since' : 'Its latest runs are back at 80% or more'}, and the alarm clears after ${pluralize(toClear, 'more good run')} in a row, in separate sessions.`,
    ];
    return {
      kind: decline.fromStart ? 'failing-from-start' : 'confirmed-decline',
      message: message + seeEdit,
      action: formatCommand('show', shortId(decline.failing[0] ?? decline.execution)),
      evidence: failures.length > 0 ? failures : [`Failed runs: ${decline.failing.map(shortId).join(' ')}`],
      inAudit: decline === worst ? { message: summary.filter(Boolean).join(' ') + seeEdit, action: null } : null,
    };
  });
}

/** Findings about assertions that runs did not meet. */
export function* healthFindings(results: AssessmentResults): Iterable<Finding> {
  const { alarm, passRate, sampled, assertions } = results;
  yield* declineFindings(results);
  const broken = assertions.flatMap((assertion) => {
    const failedRun = latestFailure(assertion)?.execution;
    return failedRun && failedRun !== FROM_TRIAGE ? { ...assertion, failedRun } : [];
  });
  const rate = `The pass rate is ${passRate}% over ${pluralize(sampled, 'run')}`;
  if (alarm === 'suspected' && broken[0]) {
    yield {
      kind: 'suspected-decline',
      message: `${rate}, but chance could explain it: no assertion has yet failed often enough to confirm a decline.`,
      action: formatCommand('show', shortId(broken[0].failedRun)),
      evidence: describeFailures(broken),
      inAudit: { message: `${rate}: ${describeScores(broken)}.`, action: null },
    };
  }
  const critical = broken.filter((assertion) => assertion.critical);
  for (const { id, unmet, failedRun } of critical) {
    yield {
      kind: 'critical-unmet',
      message: `The critical assertion "${id}" was unmet in ${unmet} of ${pluralize(sampled, 'sampled run')}.`,
      action: formatCommand('show', shortId(failedRun)),
      evidence: describeFailures(critical),
      identity: failedRun,
      inAudit: { message: `In the sampled runs, ${describeScores(critical)}.` },
    };
  }
  const failing = broken.filter(({ verdict }) => verdict === 'fail');
  if (failing.length > 0) {
    const message = `${rate}: ${describeScores(failing)}.`;
    yield { kind: 'failing', message, action: null, evidence: describeFailures(failing) };
  }
}
