import { localDay } from '../../../core/base/time.ts';
import { counted } from '../../../core/base/strings.ts';
import { type Assessment, listedFindings, listSampledRevisions } from '../../../core/domain/assessment.ts';
import type { Finding } from '../../../core/domain/finding.ts';
import { type Health, testableIn } from '../../../core/domain/verdict.ts';
import { oneLine, paint, type Style, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import { renderDeclineBattle } from './decline-battle.ts';
import { renderTrend } from './trend.ts';
import { renderVerdict } from './verdict.ts';

const HEALTH_LABELS: Readonly<Record<Health, readonly [Style, string, string]>> = {
  healthy: ['green', 'Healthy', 'Monitor it, and refine where an assertion is partial.'],
  degrading: [
    'yellow',
    'Degrading',
    "Read the unmet runs: is the fault in the skill's text, or in how it is followed?",
  ],
  unhealthy: ['red', 'Unhealthy', 'Find the root cause in the unmet runs before you revise the skill.'],
  unknown: ['dim', 'Unknown', 'No assertion could be tested.'],
};

const SUITE_ORIGIN_LABELS: Readonly<Record<string, string>> = {
  general: ' (the general suite)',
  starter: ' (a starter suite)',
};

function describeSample({ sample, watched, installedRevision, path }: Assessment): string {
  const [newest, oldest] = [sample[0], sample.at(-1)];
  if (!newest || !oldest) return 'no runs';
  const days = [...new Set([localDay(oldest.at), localDay(newest.at)])].join(' to ');
  const revisions = listSampledRevisions({ sample }).map((revision) =>
    revision === installedRevision ? `${revision} (installed)` : revision,
  );
  const runs =
    watched > sample.length ? `${sample.length} of ${counted(watched, 'run')}` : counted(sample.length, 'run');
  const text =
    revisions.length > 0 ? `, ${revisions.length > 1 ? 'revisions' : 'revision'} ${revisions.join(', ')}` : '';
  return `${runs}, ${days}${text}${path === null ? '; the skill is not installed' : ''}`;
}

/** A wrapped line such as "Health: Healthy. ...", with the status word in colour. */
function renderStatusLine(terminal: Terminal, label: string, style: Style, word: string, rest: string): string {
  return wrap(terminal, `${label}: ${word}. ${rest}`, '', '  ').replace(word, paint(terminal, style, word));
}

function renderSummary(terminal: Terminal, { assertions, counts, passRate, health }: Assessment): string {
  const shares = (['pass', 'partial', 'fail', 'untestable'] as const).map((verdict) => {
    const share = counts[verdict] ? ` (${Math.round((100 * counts[verdict]) / assertions.length)}%)` : '';
    return `${verdict.replace(/^./, (first) => first.toUpperCase())}: ${counts[verdict]}${share}`;
  });
  const [style, word, advice] = HEALTH_LABELS[health];
  const isThin = passRate !== null && counts.untestable >= testableIn(counts);
  const caveat = isThin ? `This is based on only ${testableIn(counts)} of the ${assertions.length} assertions.` : '';
  const isFlawless = health === 'healthy' && counts.partial + counts.fail === 0;
  return [
    wrap(terminal, `Assertions: ${assertions.length} total. ${shares.join(', ')}`, '', '  '),
    `Pass rate: ${passRate === null ? 'none' : `${passRate}%`} (${counts.pass}/${testableIn(counts)} testable)`,
    renderStatusLine(terminal, 'Health', style, word, `${caveat} ${isFlawless ? '' : advice}`.trim()),
  ].join('\n');
}

function renderFinding(terminal: Terminal, { message, action }: Finding): string {
  const text = terminal.home.length > 1 ? message.replaceAll(` ${terminal.home}/`, ' ~/') : message;
  const command = action ? `\n    Next: ${paint(terminal, 'cyan', oneLine(action))}` : '';
  return wrap(terminal, text, '  - ', '    ') + command;
}

function isAboutAlarm({ kind }: Finding): boolean {
  return kind === 'confirmed-decline' || kind === 'suspected-decline';
}

function renderAlarm(terminal: Terminal, assessment: Assessment): string {
  const { alarm, declines, watched, findings, lastHealthyRevision } = assessment;
  if (alarm === 'none') {
    const basis = watched > 0 ? `No decline is confirmed over ${counted(watched, 'graded run')}.` : '';
    return renderStatusLine(terminal, 'Alarm', 'dim', 'None', basis);
  }
  const toClear = Math.max(...declines.map(({ runsToClear }) => runsToClear));
  const healthy = lastHealthyRevision ? ` The last healthy revision before this one was ${lastHealthyRevision}.` : '';
  const [style, word, detail]: [Style, string, string] =
    alarm === 'confirmed'
      ? ['red', 'Confirmed', `It clears after ${counted(toClear, 'more good run')} in a row.`]
      : ['yellow', 'Suspected', `Not confirmed over ${counted(watched, 'graded run')}.`];
  const lines = findings.filter(isAboutAlarm).map((finding) => renderFinding(terminal, finding));
  return [renderStatusLine(terminal, 'Alarm', style, word, detail + healthy), ...lines].join('\n');
}

export function renderAssessment(terminal: Terminal, assessment: Assessment): string {
  const { skill, at, suite, sampled, assertions, minSample, log } = assessment;
  const findings = listedFindings(assessment).filter((finding) => !isAboutAlarm(finding));
  const head = [
    paint(terminal, 'bold', `Assessment: /${oneLine(skill)} — ${localDay(at)}`),
    wrap(terminal, `Sampled: ${describeSample(assessment)}`, '', '  '),
    `Suite: ${shownPath(terminal, suite.file)}${SUITE_ORIGIN_LABELS[suite.origin] ?? ''}`,
  ];
  const foot = [
    sampled > 0 && paint(terminal, 'dim', wrap(terminal, 'Read any run with: skill-health show <id>')),
    log !== null && `Log: ${shownPath(terminal, log)}`,
  ];
  return [
    head.join('\n'),
    ...(sampled > 0 || assessment.passRate !== null
      ? assertions.map((assertion) => renderVerdict(terminal, assertion, minSample))
      : []),
    `${renderSummary(terminal, assessment)}\n${renderAlarm(terminal, assessment)}`,
    renderTrend(terminal, assessment),
    findings.length > 0 &&
      [paint(terminal, 'bold', 'Findings'), ...findings.map((finding) => renderFinding(terminal, finding))].join('\n'),
    assessment.battle && renderDeclineBattle(terminal, assessment.battle),
    foot.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
