import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { DAY, formatLocalDate } from '../../core/base/time.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { shortId } from '../../core/domain/invocation.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { LoadedRun } from './grade-history.ts';
import { type AssessmentTarget, listHookOnlyTimes } from './target.ts';

const MIN_RUNS_PER_MONTH = 3;

/** Findings about how often the skill runs, and how often it is interrupted. `runs` are oldest first. */
export function* activityFindings(
  { store, now }: Workspace,
  target: AssessmentTarget,
  runs: readonly GradedRun[],
  sample: readonly LoadedRun[],
): Iterable<Finding> {
  const monthAgo = now() - 30 * DAY;
  const runTimes = runs.map(({ at }) => at);
  // Uses that only a hook saw take another query, so they are counted only when they could change a finding.
  const hasEnough = sample.length > 0 && (runTimes.at(-MIN_RUNS_PER_MONTH) ?? 0) >= monthAgo;
  const times = hasEnough ? runTimes : runTimes.concat(listHookOnlyTimes(store, target)).sort((a, b) => a - b);
  const thisMonth = times.filter((at) => at >= monthAgo).length;
  const lastAt = times.at(-1);
  const history = formatCommand('history', target.chosenAs ?? target.name);
  if (thisMonth < MIN_RUNS_PER_MONTH) {
    const use =
      lastAt === undefined
        ? 'The history has no run of it.'
        : `It ${thisMonth > 0 ? `ran ${pluralize(thisMonth, 'time')}` : 'has not run'} in the last 30 days (last on ${formatLocalDate(lastAt)}).`;
    const why = target.skill
      ? 'Fewer than three runs a month suggests that it is seldom needed, or that its description does not trigger.'
      : 'It is not installed here, which may be why.';
    const message = `${use} ${why}`;
    yield { kind: 'few-runs', message, action: times.length > 0 ? history : formatCommand('usage') };
  }
  if (times.length > 0 && sample.length === 0) {
    const message = `Of its ${pluralize(times.length, 'run')}, none can be graded: each is still going on, was cut short by an outage, has been erased, or has no transcript.`;
    yield { kind: 'no-executions', message, action: history };
  }

  const sampledIds = new Set(sample.map(({ run }) => run.id));
  const recent = runs.filter(({ id, at, gradable }) => gradable && (at >= monthAgo || sampledIds.has(id)));
  const interrupted = recent.filter(({ ended }) => ended === 'interrupted').reverse();
  if (!interrupted[0]) return;
  const inSample = sample.flatMap(({ run, execution }) => (execution.ended === 'interrupted' ? shortId(run.id) : []));
  const summary = {
    message: `You interrupted ${inSample.length} of ${pluralize(sample.length, 'sampled run')}.`,
    action: formatCommand('show', ...inSample.slice(0, 1)),
    evidence: [`Interrupted runs: ${inSample.join(' ')}`],
    lastSeenAt: interrupted[0].at,
  };
  yield {
    kind: 'interrupted',
    message: `You interrupted ${interrupted.length} of its ${pluralize(recent.length, 'recent run')}.`,
    action: formatCommand('show', shortId(interrupted[0].id)),
    executions: interrupted.map(({ id }) => id),
    // People also interrupt runs that are going well, so an audit reports only frequent interruptions.
    inAudit: inSample.length >= Math.max(2, sample.length / 2) ? summary : null,
  };
}
