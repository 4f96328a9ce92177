import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import {
  type AssessedAssertion,
  type Assessment,
  hasRealSuite,
  listSampledRevisions,
} from '../../../core/domain/assessment.ts';
import { listOpenProblems } from '../../../core/domain/problem.ts';
import { countTestable } from '../../../core/domain/verdict.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';
import { logMarker } from '../assessment-log-text.ts';
import { describeDecline } from './decline.ts';

const MAX_TEXT = 400;

/**
 * A log may be inside SKILL.md, where Claude Code runs !`command` and expands @path, $ARGUMENTS and $1 despite any
 * Markdown escapes. Character references look the same when rendered, and Claude Code ignores them.
 */
function escapeLogText(text: string): string {
  return toSingleLine(text, MAX_TEXT).replace(/[`@$<&\\[*]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function formatScore({ verdict, met, unmet, notApplicable, cannotTell, errors }: AssessedAssertion): string {
  if (verdict !== 'untestable') return `${met}/${met + unmet}`;
  const reasons = [
    notApplicable > 0 && `${notApplicable} not applicable`,
    cannotTell > 0 && `${cannotTell} where the judge cannot tell`,
    errors > 0 && `${errors} could not be graded`,
  ];
  return [`${met + unmet} graded`, ...reasons].filter(Boolean).join(', ');
}

function alarmLines({ alarm, declines }: Assessment): string[] {
  if (alarm === 'suspected') return ['- Decline suspected, not confirmed.'];
  return declines.map(
    (decline) =>
      `- ${decline.fromStart ? '' : 'Decline confirmed: '}${escapeLogText(describeDecline(decline, { showPaths: false }))}`,
  );
}

function describeHealth(assessment: Assessment): string {
  const open = listOpenProblems(assessment).length;
  const health = assessment.health === 'healthy' && !hasRealSuite(assessment) ? 'not known' : assessment.health;
  return open > 0 ? `${health}, with ${pluralize(open, 'open problem')}` : health;
}

/** Logs get committed and shared, so an entry has no quote, reason or path. */
export function renderLogEntry(assessment: Assessment): string {
  const { at, passRate, counts, sampled, assertions, suite, trend } = assessment;
  const revisions = listSampledRevisions(assessment);
  const source =
    revisions.length > 0 ? ` of ${revisions.length > 1 ? 'revisions' : 'revision'} ${revisions.join(' and ')}` : '';
  const shipped = suite.origin === 'general' || suite.origin === 'starter' ? `, on the ${suite.origin} suite` : '';
  const previous = trend.at(-2);
  const comparable = previous?.suiteId === assessment.suiteId && previous.passRate !== null;
  const shortfalls = assertions
    .filter(({ verdict }) => verdict !== 'pass')
    .map(
      (assertion) =>
        `- ${assertion.verdict.toUpperCase()}: ${escapeLogText(assertion.text)} (${formatScore(assertion)})`,
    );
  const details = [...shortfalls, ...alarmLines(assessment)];
  return [
    `### ${formatLocalDate(at)} — Pass rate: ${passRate}% (${counts.pass}/${countTestable(counts)})`,
    logMarker(assessment),
    `Health: ${describeHealth(assessment)}.${comparable ? ` Previous pass rate: ${previous.passRate}%.` : ''} Sampled ${pluralize(sampled, 'run')}${source}${shipped}.`,
    ...(details.length > 0 ? ['', ...details] : []),
  ].join('\n');
}
