import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { isOwnSuite, listSampledRevisions, nameHealth } from '../../core/domain/assessment.ts';
import type { Finding } from '../../core/domain/finding.ts';
import { packageFile } from '../../core/system/package-file.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { AssessmentResults } from './health-findings.ts';

/** Findings that say when the sample does not describe the installed revision alone. */
export function* revisionFindings(assessed: AssessmentResults): Iterable<Finding> {
  const { revision, installedRevision, lastHealthyRevision } = assessed;
  const revisions = listSampledRevisions(assessed);
  if (revisions.length > 1) {
    const message = `The sample spans ${revisions.length} revisions of the skill's text (${revisions.join(', ')}), so the verdicts describe no single one.`;
    yield { kind: 'mixed-revisions', message, action: null };
  }
  if (revision !== null && installedRevision !== null && !revisions.concat(revision).includes(installedRevision)) {
    const restored =
      installedRevision === lastHealthyRevision
        ? `, which was ${nameHealth(assessed, 'healthy')} when it last ran`
        : '';
    const message = `The sampled runs are not of the installed revision, ${installedRevision}${restored}. Assess it again once it has been used a few times.`;
    yield { kind: 'other-revision', message, action: null };
  }
}

/** Findings about assertions that could not be graded. */
export function* gradingFindings({ suite, sampled, assertions }: AssessmentResults, judge: Model): Iterable<Finding> {
  const judgeStopped = judge.stopped();
  const isOverBudget = judgeStopped?.kind === 'over-budget';
  const withErrors = assertions.filter(({ errors }) => errors > 0);
  const unjudged = judgeStopped ? withErrors.filter(({ judged }) => judged) : [];
  const ungraded = withErrors.map(({ id }) => `"${id}"`).join(', ');
  // Running out of budget matters only for a suite that the user wrote, not for one that we ship.
  const isExpected = isOverBudget && unjudged.length > 0 && !isOwnSuite(suite);
  const inAudit: Finding['inAudit'] = isExpected ? null : { kind: 'unjudged', evidence: [`Ungraded: ${ungraded}`] };
  if (judgeStopped && unjudged.length > 0) {
    const missed = Math.max(...unjudged.map(({ errors }) => errors));
    const message = `${pluralize(unjudged.length, 'assertion')} went unjudged in ${missed} of ${pluralize(sampled, 'sampled run')}. ${judgeStopped.message}`;
    yield { kind: isOverBudget ? 'budget-reached' : 'judge-unavailable', message, action: null, inAudit };
  }
  for (const { id, errors, evidence } of withErrors.filter((assertion) => !unjudged.includes(assertion))) {
    const reason = evidence.find(({ outcome }) => outcome === 'error')?.reason;
    const message = `"${id}" could not be graded in ${pluralize(errors, 'run')}. ${reason}`;
    yield { kind: 'grading-errors', message, action: null, inAudit };
  }
}

/** Findings about a missing or empty suite. `stateSuitePath` is where the skill's own suite would go. */
export function* missingSuiteFindings(
  { skill, suite, assertions }: AssessmentResults,
  ownSuiteFile: string,
): Iterable<Finding> {
  if (suite.origin === 'general') {
    const message = `It has no suite, so nothing checks that it does its job. Have one drafted, or write ${ownSuiteFile} as ${packageFile('docs', 'suites.md')} describes.`;
    yield { kind: 'general-suite', message, action: formatCommand('draft', skill) };
  } else if (suite.origin === 'starter') {
    const message = `It has no suite of its own, so the starter suite for its name was used. Have one drafted from it and from your runs, or copy it to ${ownSuiteFile}.`;
    yield { kind: 'starter-suite', message, action: formatCommand('draft', skill) };
  } else if (assertions.length === 0) {
    const message = `${suite.file} has no assertions, so there is nothing to grade. Have some drafted, and copy them in.`;
    yield { kind: 'no-assertions', message, action: formatCommand('draft', skill, '--print') };
  }
}
