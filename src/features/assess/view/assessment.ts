import { describeUsesByAgent, nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import {
  type Assessment,
  hasRealSuite,
  listedFindings,
  listSampledRevisions,
  nameHealth,
} from '../../../core/domain/assessment.ts';
import type { Finding } from '../../../core/domain/finding.ts';
import { listOpenProblems } from '../../../core/domain/problem.ts';
import { countTestable, type Health, isBelowHealthy } from '../../../core/domain/verdict.ts';
import {
  colorize,
  displayPath,
  type Terminal,
  type TextStyle,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import { describeDeniedProject } from '../../../engine/catalog/identity/denied-projects.ts';
import { listShownInterruptions, renderDiagnosis } from '../../diagnose/view/diagnosis.ts';
import { describeMissedUses } from '../../missed/view/wording.ts';
import { renderDeclineBattle } from './decline-battle.ts';
import { renderTrend } from './trend.ts';
import { renderVerdict } from './verdict.ts';

const HEALTH_LABELS: Readonly<Record<Health, readonly [TextStyle, string, string]>> = {
  healthy: ['green', 'Healthy', 'Monitor it, and refine where an assertion is partial.'],
  degrading: [
    'yellow',
    'Degrading',
    "Read the unmet runs: is the fault in the skill's text, or in how it is followed?",
  ],
  unhealthy: ['red', 'Unhealthy', 'Find the root cause in the unmet runs before you revise the skill.'],
  unknown: ['dim', 'Unknown', 'No assertion could be tested.'],
};

function describeSample({ sample, watched, installedRevision }: Assessment): string {
  const [newest, oldest] = [sample[0], sample.at(-1)];
  if (!newest || !oldest) return 'no runs';
  const days = [...new Set([formatLocalDate(oldest.at), formatLocalDate(newest.at)])].join(' to ');
  const revisions = listSampledRevisions({ sample }).map((revision) =>
    revision === installedRevision ? `${revision} (installed)` : revision,
  );
  const runs =
    watched > sample.length ? `${sample.length} of ${pluralize(watched, 'run')}` : pluralize(sample.length, 'run');
  const text =
    revisions.length > 0 ? `, ${revisions.length > 1 ? 'revisions' : 'revision'} ${revisions.join(', ')}` : '';
  return `${runs}, ${days}${text}`;
}

/** A wrapped line such as "Health: Healthy. ...", with the status word in colour. */
function renderStatusLine(terminal: Terminal, label: string, style: TextStyle, word: string, rest: string): string {
  return wrapText(terminal, `${label}: ${word}. ${rest}`, '', '  ').replace(word, colorize(terminal, style, word));
}

function renderHealth(terminal: Terminal, assessment: Assessment): string {
  const { assertions, counts, passRate, health } = assessment;
  if (!hasRealSuite(assessment) && !isBelowHealthy(health)) {
    const rest = 'The general suite shows only whether runs went smoothly.';
    return renderStatusLine(terminal, 'Health', 'dim', 'Not known without a suite', rest);
  }
  const [style, word, advice] = HEALTH_LABELS[health];
  const isThin = passRate !== null && counts.untestable >= countTestable(counts);
  const caveat = isThin ? `This is based on only ${countTestable(counts)} of the ${assertions.length} assertions.` : '';
  const open = listOpenProblems(assessment).length;
  if (health === 'healthy' && open > 0) {
    return renderStatusLine(
      terminal,
      'Health',
      'yellow',
      `Healthy on its suite, but with ${pluralize(open, 'open problem')}`,
      caveat,
    );
  }
  const isFlawless = health === 'healthy' && counts.partial + counts.fail === 0;
  return renderStatusLine(terminal, 'Health', style, word, `${caveat} ${isFlawless ? '' : advice}`.trim());
}

function renderSummary(terminal: Terminal, assessment: Assessment): string {
  const { assertions, counts, passRate } = assessment;
  const shares = (['pass', 'partial', 'fail', 'untestable'] as const).map((verdict) => {
    const share = counts[verdict] ? ` (${Math.round((100 * counts[verdict]) / assertions.length)}%)` : '';
    return `${verdict.replace(/^./, (first) => first.toUpperCase())}: ${counts[verdict]}${share}`;
  });
  return [
    wrapText(terminal, `Assertions: ${assertions.length} total. ${shares.join(', ')}`, '', '  '),
    `Pass rate: ${passRate === null ? 'none' : `${passRate}%`} (${counts.pass}/${countTestable(counts)} testable)`,
    renderHealth(terminal, assessment),
  ].join('\n');
}

function renderFinding(terminal: Terminal, { message, action }: Finding): string {
  const text = terminal.home.length > 1 ? message.replaceAll(` ${terminal.home}/`, ' ~/') : message;
  const command = action ? `\n    Next: ${colorize(terminal, 'cyan', toSingleLine(action))}` : '';
  return wrapText(terminal, text, '  - ', '    ') + command;
}

function isAboutAlarm({ kind }: Finding): boolean {
  return kind === 'confirmed-decline' || kind === 'failing-from-start' || kind === 'suspected-decline';
}

function renderAlarm(terminal: Terminal, assessment: Assessment): string {
  const { alarm, declines, watched, findings, lastHealthyRevision } = assessment;
  if (alarm === 'none') {
    const basis = watched > 0 ? `No decline is confirmed over ${pluralize(watched, 'graded run')}.` : '';
    return renderStatusLine(terminal, 'Alarm', 'dim', 'None', basis);
  }
  const toClear = Math.max(...declines.map(({ runsToClear }) => runsToClear));
  const healthy = lastHealthyRevision
    ? ` The last ${nameHealth(assessment, 'healthy')} revision before this one was ${lastHealthyRevision}.`
    : '';
  const [style, word, detail]: [TextStyle, string, string] =
    alarm === 'confirmed'
      ? ['red', 'Confirmed', `It clears after ${pluralize(toClear, 'more good run')} in a row, in separate sessions.`]
      : ['yellow', 'Suspected', `Not confirmed over ${pluralize(watched, 'graded run')}.`];
  const lines = findings.filter(isAboutAlarm).map((finding) => renderFinding(terminal, finding));
  return [renderStatusLine(terminal, 'Alarm', style, word, detail + healthy), ...lines].join('\n');
}

/** The protocol's verdicts. Where the general suite has too few runs to give any, one line says so. */
function renderVerdicts(terminal: Terminal, assessment: Assessment): string {
  const { suite, sampled, assertions, minSample, passRate, alarm } = assessment;
  const hasFailures =
    assertions.some(({ critical, unmet, errors }) => (critical && unmet > 0) || errors > 0) || alarm !== 'none';
  if (!hasRealSuite(assessment) && passRate === null && !hasFailures) {
    const rest = `Verdicts also need ${pluralize(minSample, 'run')}, and ${sampled} can be graded.`;
    return renderStatusLine(terminal, 'Health', 'dim', 'Not known without a suite', rest);
  }
  const verdicts =
    sampled > 0 || passRate !== null ? assertions.map((each) => renderVerdict(terminal, each, minSample)) : [];
  return [
    `Suite: ${hasRealSuite(assessment) ? displayPath(terminal, suite.file) : 'the general one'}${suite.origin === 'starter' ? ' (a starter suite)' : ''}`,
    wrapText(terminal, `Sampled: ${describeSample(assessment)}`, '', '  '),
    ...verdicts,
    '',
    renderSummary(terminal, assessment),
    renderAlarm(terminal, assessment),
  ].join('\n');
}

/** `chosenAs` stands for the skill's name in the commands that it suggests. */
export function renderAssessment(terminal: Terminal, assessment: Assessment, chosenAs?: string): string {
  const { skill, at, path, sampled, log, deniedProject } = assessment;
  const shown = listShownInterruptions(assessment);
  const isRepeat = ({ kind, executions }: Finding): boolean =>
    kind === 'interrupted' && executions?.every((id) => shown.includes(id)) === true;
  const findings = listedFindings(assessment).filter((finding) => !isAboutAlarm(finding) && !isRepeat(finding));
  const title = colorize(terminal, 'bold', `Assessment: /${toSingleLine(skill)} — ${formatLocalDate(at)}`);
  const foot = [
    sampled > 0 && colorize(terminal, 'dim', wrapText(terminal, 'Read any run with: skill-health show <id>')),
    assessment.path !== null &&
      assessment.secondLooks === 0 &&
      sampled > 0 &&
      colorize(
        terminal,
        'dim',
        wrapText(terminal, 'A judge can find what rules cannot. For the price, add: --second-look --dry-run'),
      ),
    log !== null && `Log: ${displayPath(terminal, log)}`,
  ];
  return [
    `${title}${deniedProject ? ' (its project cannot be read)' : path === null ? ' (not installed)' : ''}`,
    deniedProject &&
      wrapText(
        terminal,
        `Without permission to read ${displayPath(terminal, deniedProject)}, the skill's files and any suite in its folder are left out, so this assessment is not stored. ${describeDeniedProject(deniedProject).remedy}`,
      ),
    assessment.agent &&
      wrapText(terminal, `Only its runs in ${nameAgent(assessment.agent)}, so this assessment is not stored.`),
    // "Problems: none found" must not be read as all clear.
    assessment.alarm === 'confirmed' && colorize(terminal, 'red', 'Its suite has raised an alarm: see below.'),
    renderDiagnosis(terminal, chosenAs ?? skill, assessment),
    assessment.usedBy && `Used by: ${describeUsesByAgent(assessment.usedBy)}.`,
    assessment.missed &&
      wrapText(terminal, `Missed: ${describeMissedUses(assessment.missed, path !== null)}`, '', '  '),
    renderVerdicts(terminal, assessment),
    renderTrend(terminal, assessment),
    findings.length > 0 &&
      [colorize(terminal, 'bold', 'Findings'), ...findings.map((finding) => renderFinding(terminal, finding))].join(
        '\n',
      ),
    assessment.battle && renderDeclineBattle(terminal, assessment.battle),
    foot.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
