import { pluralize } from '../../../core/base/strings.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { formatRateWithInterval } from '../../../core/text/format-rate.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { Agreement } from '../calibrate/result.ts';
import {
  type Calibration,
  type FlaggedAssertion,
  GOOD_KAPPA,
  JUDGE_COMPARISONS,
  type JudgeComparison,
  type JudgeTrust,
  rateJudgeTrust,
} from '../calibrate/result.ts';

export interface CalibrationReport extends Calibration {
  readonly judge: string;
  readonly secondJudge: string | null;
  readonly skills: readonly string[];
  readonly executions: number;
  readonly repeats: number;
  readonly costUsd: number;
}

const COLUMNS = [
  ...['Agreement with', 'Raw', 'Kappa'].map((title) => ({ title })),
  { title: 'Runs', align: 'right' as const },
];
const LEGEND = 'Kappa is 1 for full agreement and 0 for chance. In brackets: 95% intervals.';
const REWORDING_ADVICE = 'Say what a run must show for such an assertion to hold, split it in two, or make it a check.';
const COMPARED_WITH = { self: 'itself', second: 'the second judge', user: 'you' };
const HOW_TO_MEASURE: Readonly<Record<JudgeComparison, string>> = {
  self: 'The judge gave no usable grades.',
  second: 'Give --second-judge, with a command that calls a model of another family.',
  user: 'Grade some runs yourself with --mark. Only that shows whether the judge is right.',
};
const TRUST_TEXTS: Readonly<Record<JudgeTrust, string>> = {
  good: `good. Kappa is ${GOOD_KAPPA} or more, beyond chance.`,
  poor: `poor. Kappa is under ${GOOD_KAPPA}, beyond chance. Reword the assertions, or choose another judge.`,
  unclear: `this sample cannot tell whether kappa reaches ${GOOD_KAPPA}. Use more runs, both good and bad.`,
  'one-sided': 'every grade was the same, which shows nothing about the judge. Use both good and bad runs.',
  'not-measured': 'not yet measured.',
};

function formatKappa({ kappa, kappaInterval }: Agreement): string {
  const figure = (value: number): string => value.toFixed(2).replace('-0.00', '0.00');
  if (kappa === null || kappaInterval === null) return '-';
  return `${figure(kappa)} (${kappaInterval.map(figure).join(' to ')})`;
}

function formatFlaggedAssertion(terminal: Terminal, doubt: FlaggedAssertion): string {
  const { skill, assertion, text, against, executions, compared, example } = doubt;
  const advice = `Reword ${toSingleLine(assertion)} of ${toSingleLine(skill)}: "${toSingleLine(text)}"`;
  const runs = `${executions.length} of ${pluralize(compared, 'run')}`;
  const what =
    against === 'self'
      ? `The judge changed its grade between repeats in ${runs}.`
      : `The judge steadily disagreed with ${COMPARED_WITH[against]} in ${runs}.`;
  const sides = { self: ['Once', 'Then'], second: ['Judge', 'Second judge'], user: ['Judge', 'You'] }[against];
  return [
    colorize(terminal, 'yellow', wrapText(terminal, advice, '', '  ')),
    wrapText(terminal, `${what} For example: skill-health show ${shortId(executions[0] ?? '')}`, '  '),
    ...example.map(({ outcome, reason }, side) =>
      wrapText(terminal, `${sides[side]}: ${outcome}. ${toSingleLine(reason ?? '', 240)}`, '    ', '      '),
    ),
  ].join('\n');
}

export function renderCalibration(terminal: Terminal, report: CalibrationReport): string {
  const { judge, secondJudge, skills, executions, repeats, costUsd, agreement, doubts, errors, problems } = report;
  const of = skills.length === 1 ? skills[0] : pluralize(skills.length, 'skill');
  const rows = JUDGE_COMPARISONS.map((each) => [
    COMPARED_WITH[each],
    formatRateWithInterval(agreement[each].raw),
    formatKappa(agreement[each]),
    `${agreement[each].executions}`,
  ]);
  const readings = JUDGE_COMPARISONS.map((each) => {
    const trust = rateJudgeTrust(agreement[each]);
    const tried = each === 'second' && secondJudge !== null;
    const advice = trust === 'not-measured' && !tried ? ` ${HOW_TO_MEASURE[each]}` : '';
    return wrapText(terminal, `With ${COMPARED_WITH[each]}: ${TRUST_TEXTS[trust]}${advice}`, '', '  ');
  });
  const wrap = (text: string): string => wrapText(terminal, text);
  const graded = `each graded ${repeats} times${secondJudge ? `, and as often by ${secondJudge}` : ''}`;
  const summary = wrap(`${pluralize(executions, 'run')} of ${of}, ${graded}. ${formatUsd(costUsd)} spent.`);
  const sections = [
    `${colorize(terminal, 'bold', wrap(`Calibration of ${judge}`))}\n${summary}`,
    `${formatTable(terminal, COLUMNS, rows)}\n${colorize(terminal, 'dim', wrapText(terminal, LEGEND, '  '))}`,
    readings.join('\n'),
    errors > 0 && wrap(`The figures leave out ${pluralize(errors, 'failed grade')}. ${problems.join(' ')}`),
    ...doubts.map((doubt) => formatFlaggedAssertion(terminal, doubt)),
    doubts.length > 0 && wrap(REWORDING_ADVICE),
  ];
  return sections.filter(Boolean).join('\n\n');
}

export function calibrationJson({ agreement, ...report }: CalibrationReport): object {
  const entries = JUDGE_COMPARISONS.map((each) => {
    const { raw, ...rest } = agreement[each];
    const trust = rateJudgeTrust(agreement[each]);
    return [each, { raw: raw.share, rawInterval: raw.interval, pairs: raw.total, ...rest, trust }];
  });
  return { ...report, agreement: Object.fromEntries(entries) };
}
