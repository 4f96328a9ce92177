import { localDay } from '../../core/base/time.ts';
import { command, counted } from '../../core/base/wording.ts';
import { isOwnSuite } from '../../core/domain/assessment.ts';
import type { Finding } from '../../core/domain/finding.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { packageFile } from '../../core/system/package-file.ts';
import { type Circumstances, FEW_RUNS } from './circumstances.ts';
import { type AssessmentResults, healthFindings } from './health-findings.ts';

function* aboutUse({ skill, sample, sampled }: AssessmentResults, facts: Circumstances): Iterable<Finding> {
  const { runs, runsThisMonth, lastRunAt, interrupted, recentExecutions } = facts;
  if (runsThisMonth < FEW_RUNS) {
    const use =
      lastRunAt === null
        ? 'The history has no run of it.'
        : `It ${runsThisMonth > 0 ? `ran ${counted(runsThisMonth, 'time')}` : 'has not run'} in the last 30 days (last on ${localDay(lastRunAt)}).`;
    const meaning =
      'Fewer than three runs a month means that it is seldom needed, or that its description does not trigger.';
    const action = runs > 0 ? command('history', skill) : command('usage');
    yield { kind: 'few-runs', message: `${use} ${meaning}`, action };
  }
  if (runs > 0 && sampled === 0) {
    const message = `Of its ${counted(runs, 'run')}, none can be graded: each is still going on, has been erased, or has no transcript.`;
    yield { kind: 'no-executions', message, action: command('history', skill) };
  }
  if (interrupted[0]) {
    const message = `You interrupted ${interrupted.length} of its ${counted(recentExecutions, 'recent run')}.`;
    const inSample = sample.filter(({ ended }) => ended === 'interrupted').map(({ execution }) => shortId(execution));
    const summary = {
      message: `You interrupted ${inSample.length} of ${counted(sampled, 'sampled run')}.`,
      action: command('show', ...inSample.slice(0, 1)),
      evidence: [`Interrupted runs: ${inSample.join(' ')}`],
    };
    // People also interrupt runs that are going well, so an audit reports only frequent interruptions.
    const inAudit = inSample.length >= Math.max(2, sampled / 2) ? summary : null;
    yield { kind: 'interrupted', message, action: command('show', shortId(interrupted[0])), inAudit };
  }
}

function* aboutSample(assessed: AssessmentResults): Iterable<Finding> {
  const { sample, revision, installedRevision, lastHealthyRevision } = assessed;
  const revisions = [...new Set(sample.flatMap((sampled) => sampled.revision ?? []))];
  if (revisions.length > 1) {
    const message = `The sample spans ${revisions.length} revisions of the skill's text (${revisions.join(', ')}), so the verdicts describe no single one.`;
    yield { kind: 'mixed-revisions', message, action: null };
  }
  if (revision !== null && installedRevision !== null && !revisions.concat(revision).includes(installedRevision)) {
    const restored = installedRevision === lastHealthyRevision ? ', which was healthy when it last ran' : '';
    const message = `The sampled runs are not of the installed revision, ${installedRevision}${restored}. Assess it again once it has been used a few times.`;
    yield { kind: 'other-revision', message, action: null };
  }
}

function* aboutGrading(
  { skill, suite, sampled, assertions }: AssessmentResults,
  facts: Circumstances,
): Iterable<Finding> {
  const { judgeStopped, ownSuiteFile } = facts;
  const withErrors = assertions.filter(({ errors }) => errors > 0);
  const unjudged = judgeStopped ? withErrors.filter(({ judged }) => judged) : [];
  const ungraded = withErrors.map(({ id }) => `"${id}"`).join(', ');
  // Running out of budget matters only for a suite that the user wrote, not for one that we ship.
  const isExpected = judgeStopped?.byBudget && unjudged.length > 0 && !isOwnSuite(suite);
  const inAudit: Finding['inAudit'] = isExpected ? null : { kind: 'unjudged', evidence: [`Ungraded: ${ungraded}`] };
  if (judgeStopped && unjudged.length > 0) {
    const missed = Math.max(...unjudged.map(({ errors }) => errors));
    const message = `${counted(unjudged.length, 'assertion')} went unjudged in ${missed} of ${counted(sampled, 'sampled run')}. ${judgeStopped.message}`;
    yield { kind: judgeStopped.byBudget ? 'budget-reached' : 'judge-unavailable', message, action: null, inAudit };
  }
  for (const { id, errors, evidence } of withErrors.filter((assertion) => !unjudged.includes(assertion))) {
    const reason = evidence.find(({ outcome }) => outcome === 'error')?.reason;
    const message = `"${id}" could not be graded in ${counted(errors, 'run')}. ${reason}`;
    yield { kind: 'grading-errors', message, action: null, inAudit };
  }
  if (suite.origin === 'general') {
    const message = `It has no suite of its own, so the general one was used, which shows only whether its runs went smoothly. Have one drafted, or write what it should do in ${ownSuiteFile}, as ${packageFile('docs', 'suites.md')} describes.`;
    yield { kind: 'general-suite', message, action: command('draft', skill) };
  } else if (suite.origin === 'starter') {
    const message = `It has no suite of its own, so the starter suite for its name was used. Have one drafted from it and from your runs, or copy it to ${ownSuiteFile}.`;
    yield { kind: 'starter-suite', message, action: command('draft', skill) };
  } else if (assertions.length === 0) {
    const message = `${suite.file} has no assertions, so there is nothing to grade. Have some drafted, and copy them in.`;
    yield { kind: 'no-assertions', message, action: command('draft', skill, '--print') };
  }
}

/** The most urgent first. `corrections` are the findings about work that was corrected or reverted. */
export function findingsOf(
  results: AssessmentResults,
  facts: Circumstances,
  corrections: readonly Finding[],
): Finding[] {
  return [
    ...healthFindings(results),
    ...corrections,
    ...aboutUse(results, facts),
    ...aboutSample(results),
    ...aboutGrading(results, facts),
  ];
}
