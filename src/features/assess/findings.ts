import { localDay } from '../../core/base/time.ts';
import { counted, shellWord } from '../../core/base/wording.ts';
import type { Assessment, AssessmentFinding, AssessmentFindingKind } from '../../core/domain/assessment.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { FROM_TRIAGE } from '../../core/domain/triage.ts';
import { packageFile } from '../../core/system/package-file.ts';
import { type Circumstances, FEW_RUNS } from './circumstances.ts';
import { describeDecline } from './view/decline.ts';

type Assessed = Omit<Assessment, 'findings' | 'trend' | 'logged' | 'log' | 'battle'>;

export function finding(
  kind: AssessmentFindingKind,
  message: string,
  ...command: readonly string[]
): AssessmentFinding {
  return { kind, message, action: command.length > 0 ? ['skill-health', ...command].map(shellWord).join(' ') : null };
}

function* aboutHealth({ declines, alarm, passRate, sampled, assertions }: Assessed): Iterable<AssessmentFinding> {
  for (const decline of declines) {
    const example = shortId(decline.failing[0] ?? decline.execution);
    yield finding('confirmed-decline', describeDecline(decline, { showPaths: true }), 'show', example);
  }
  const unmet = assertions.flatMap((assertion) => {
    const example = assertion.evidence.find(
      ({ outcome, execution }) => outcome === 'unmet' && execution !== FROM_TRIAGE,
    );
    return example ? { ...assertion, example: shortId(example.execution) } : [];
  });
  if (alarm === 'suspected' && unmet[0]) {
    const message = `The pass rate is ${passRate}% over ${counted(sampled, 'run')}, but chance could explain it: no assertion has yet failed often enough to confirm a decline.`;
    yield finding('suspected-decline', message, 'show', unmet[0].example);
  }
  for (const { id, unmet: count, example } of unmet.filter(({ critical }) => critical)) {
    const message = `The critical assertion "${id}" was unmet in ${count} of ${counted(sampled, 'sampled run')}.`;
    yield finding('critical-unmet', message, 'show', example);
  }
}

function* aboutUse({ skill, sampled }: Assessed, facts: Circumstances): Iterable<AssessmentFinding> {
  const { runs, runsThisMonth, lastRunAt, interrupted, recentExecutions } = facts;
  if (runsThisMonth < FEW_RUNS) {
    const use =
      lastRunAt === null
        ? 'The history has no run of it.'
        : `It ${runsThisMonth > 0 ? `ran ${counted(runsThisMonth, 'time')}` : 'has not run'} in the last 30 days (last on ${localDay(lastRunAt)}).`;
    const meaning =
      'Fewer than three runs a month means that it is seldom needed, or that its description does not trigger.';
    yield finding('few-runs', `${use} ${meaning}`, ...(runs > 0 ? ['history', skill] : ['usage']));
  }
  if (runs > 0 && sampled === 0) {
    const message = `Of its ${counted(runs, 'run')}, none can be graded: each is still going on, has been erased, or has no transcript.`;
    yield finding('no-executions', message, 'history', skill);
  }
  if (interrupted[0]) {
    const message = `You interrupted ${interrupted.length} of its ${counted(recentExecutions, 'recent run')}.`;
    yield finding('interrupted', message, 'show', shortId(interrupted[0]));
  }
}

function* aboutSample(assessed: Assessed): Iterable<AssessmentFinding> {
  const { sample, revision, installedRevision, lastHealthyRevision } = assessed;
  const revisions = [...new Set(sample.flatMap((sampled) => sampled.revision ?? []))];
  if (revisions.length > 1) {
    const message = `The sample spans ${revisions.length} revisions of the skill's text (${revisions.join(', ')}), so the verdicts describe no single one.`;
    yield finding('mixed-revisions', message);
  }
  if (revision !== null && installedRevision !== null && !revisions.concat(revision).includes(installedRevision)) {
    const restored = installedRevision === lastHealthyRevision ? ', which was healthy when it last ran' : '';
    const message = `The sampled runs are not of the installed revision, ${installedRevision}${restored}. Assess it again once it has been used a few times.`;
    yield finding('other-revision', message);
  }
}

function* aboutGrading(
  { skill, suite, sampled, assertions }: Assessed,
  facts: Circumstances,
): Iterable<AssessmentFinding> {
  const { judgeStopped, ownSuiteFile } = facts;
  const withErrors = assertions.filter(({ errors }) => errors > 0);
  const unjudged = judgeStopped ? withErrors.filter(({ judged }) => judged) : [];
  if (judgeStopped && unjudged.length > 0) {
    const missed = Math.max(...unjudged.map(({ errors }) => errors));
    const message = `${counted(unjudged.length, 'assertion')} went unjudged in ${missed} of ${counted(sampled, 'sampled run')}. ${judgeStopped.message}`;
    yield finding(judgeStopped.byBudget ? 'budget-reached' : 'judge-unavailable', message);
  }
  for (const { id, errors, evidence } of withErrors.filter((assertion) => !unjudged.includes(assertion))) {
    const reason = evidence.find(({ outcome }) => outcome === 'error')?.reason;
    yield finding('grading-errors', `"${id}" could not be graded in ${counted(errors, 'run')}. ${reason}`);
  }
  if (suite.origin === 'general') {
    const message = `It has no suite of its own, so the general one was used, which shows only whether its runs went smoothly. Have one drafted, or write what it should do in ${ownSuiteFile}, as ${packageFile('docs', 'suites.md')} describes.`;
    yield finding('general-suite', message, 'draft', skill);
  } else if (suite.origin === 'starter') {
    const message = `It has no suite of its own, so the starter suite for its name was used. Have one drafted from it and from your runs, or copy it to ${ownSuiteFile}.`;
    yield finding('starter-suite', message, 'draft', skill);
  } else if (assertions.length === 0) {
    yield finding(
      'no-assertions',
      `${suite.file} has no assertions, so there is nothing to grade. Have some drafted, and copy them in.`,
      'draft',
      skill,
      '--print',
    );
  }
}

/** The most pressing first. */
export function findingsOf(
  assessed: Assessed,
  facts: Circumstances,
  elsewhere: readonly AssessmentFinding[],
): AssessmentFinding[] {
  return [
    ...aboutHealth(assessed),
    ...elsewhere,
    ...aboutUse(assessed, facts),
    ...aboutSample(assessed),
    ...aboutGrading(assessed, facts),
  ];
}
