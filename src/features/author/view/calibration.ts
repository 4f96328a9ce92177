import { counted } from '../../../core/base/wording.ts';
import type { Agreement } from '../../../core/domain/agreement.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { usd } from '../../../core/domain/model.ts';
import { rateText } from '../../../core/text/rate.ts';
import { table } from '../../../core/text/table.ts';
import { oneLine, paint, type Terminal, wrap } from '../../../core/text/terminal.ts';
import {
  type Calibration,
  COMPARISONS,
  type Comparison,
  type Doubt,
  GOOD_KAPPA,
  type Trust,
  trustIn,
} from '../calibration.ts';

export interface CalibrationReport extends Calibration {
  readonly judge: string;
  readonly secondJudge: string | null;
  readonly skills: readonly string[];
  readonly executions: number;
  readonly repeats: number;
  readonly costUsd: number;
}

const WITH: Readonly<Record<Comparison, string>> = { self: 'itself', second: 'the second judge', user: 'you' };
const HOW: Readonly<Record<Comparison, string>> = {
  self: 'That takes a judge that answers.',
  second: 'Give --second-judge, with a command that calls a model of another family.',
  user: 'Grade some runs yourself with --mark. Only that shows whether the judge is right.',
};
const TRUST: Readonly<Record<Trust, string>> = {
  good: `good. Kappa is ${GOOD_KAPPA} or more, beyond chance.`,
  poor: `poor. Kappa is under ${GOOD_KAPPA}, beyond chance. Reword the assertions, or choose another judge.`,
  unclear: `this sample cannot tell whether kappa reaches ${GOOD_KAPPA}. That takes more runs, good and bad ones.`,
  'one-sided': 'every grade was the same, which a judge that reads nothing would match too. It takes runs that differ.',
  'not-measured': 'not yet measured.',
};

function kappaText({ kappa, kappaInterval }: Agreement): string {
  const figure = (value: number): string => value.toFixed(2).replace('-0.00', '0.00');
  return kappa === null || kappaInterval === null
    ? '-'
    : `${figure(kappa)} (${kappaInterval.map(figure).join(' to ')})`;
}

function doubtText(
  terminal: Terminal,
  { skill, assertion, text, against, executions, compared, example }: Doubt,
): string {
  const runs = `${executions.length} of ${counted(compared, 'run')}`;
  const what =
    against === 'self'
      ? `The judge changed its grade between repeats in ${runs}.`
      : `The judge steadily disagreed with ${WITH[against]} in ${runs}.`;
  const sides = { self: ['Once', 'Then'], second: ['Judge', 'Second judge'], user: ['Judge', 'You'] }[against];
  return [
    paint(
      terminal,
      'yellow',
      wrap(terminal, `Reword ${oneLine(assertion)} of ${oneLine(skill)}: "${oneLine(text)}"`, '', '  '),
    ),
    wrap(terminal, `${what} For one: skill-health show ${shortId(executions[0] ?? '')}`, '  '),
    ...example.map(({ outcome, reason }, side) =>
      wrap(terminal, `${sides[side]}: ${outcome}. ${oneLine(reason ?? '', 240)}`, '    ', '      '),
    ),
  ].join('\n');
}

export function renderCalibration(terminal: Terminal, report: CalibrationReport): string {
  const { judge, secondJudge, skills, executions, repeats, costUsd, agreement, doubts, errors, problems } = report;
  const of = skills.length === 1 ? skills[0] : counted(skills.length, 'skill');
  const rows = COMPARISONS.map((each) => [
    WITH[each],
    rateText(agreement[each].raw),
    kappaText(agreement[each]),
    `${agreement[each].executions}`,
  ]);
  const readings = COMPARISONS.map((each) => {
    const trust = trustIn(agreement[each]);
    const tried = each === 'second' && secondJudge !== null;
    return wrap(
      terminal,
      `With ${WITH[each]}: ${TRUST[trust]}${trust === 'not-measured' && !tried ? ` ${HOW[each]}` : ''}`,
      '',
      '  ',
    );
  });
  return [
    [
      paint(terminal, 'bold', wrap(terminal, `Calibration of ${judge}`)),
      wrap(
        terminal,
        `${counted(executions, 'run')} of ${of}, each graded ${repeats} times${secondJudge ? `, and as often by ${secondJudge}` : ''}. ${usd(costUsd)} spent.`,
      ),
    ].join('\n'),
    [
      table(
        terminal,
        [...['Agreement with', 'Raw', 'Kappa'].map((title) => ({ title })), { title: 'Runs', align: 'right' }],
        rows,
      ),
      paint(
        terminal,
        'dim',
        wrap(terminal, 'Kappa is 1 for full agreement and 0 for chance. In brackets: 95% intervals.', '  '),
      ),
    ].join('\n'),
    readings.join('\n'),
    errors > 0 &&
      wrap(terminal, `${counted(errors, 'grade')} could not be had, and no figure counts that. ${problems.join(' ')}`),
    ...doubts.map((doubt) => doubtText(terminal, doubt)),
    doubts.length > 0 &&
      wrap(terminal, 'Say what a run must show for such an assertion to hold, split it in two, or make it a check.'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function calibrationJson({ agreement, ...report }: CalibrationReport): object {
  const entries = COMPARISONS.map((each) => {
    const { raw, ...rest } = agreement[each];
    return [
      each,
      { raw: raw.share, rawInterval: raw.interval, pairs: raw.total, ...rest, trust: trustIn(agreement[each]) },
    ];
  });
  return { ...report, agreement: Object.fromEntries(entries) };
}
