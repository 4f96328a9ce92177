import { counted, shellWord } from '../../../core/base/wording.ts';
import { usd } from '../../../core/domain/model.ts';
import { TIERS, tierOf } from '../../../core/domain/tiers.ts';
import {
  countRivals,
  FALSE_POSITIVE_TARGET,
  type PromptResult,
  TRUE_POSITIVE_TARGET,
  type TriggerReport,
} from '../../../core/domain/triggers.ts';
import { type Rate, tossesToShow } from '../../../core/stats/rate.ts';
import { NOT_MEASURED, percent, rateText } from '../../../core/text/rate.ts';
import { table } from '../../../core/text/table.ts';
import { paint, type Terminal, wrap } from '../../../core/text/terminal.ts';
import { type Standing, standingsOf, triggerAdvice } from '../trigger-advice.ts';

const ADVICE = {
  broaden: 'Broaden the description: add the words of the prompts that it missed.',
  narrow: 'Narrow the description: name its own subject more exactly, and say what it is not for.',
  reword:
    'Reword the description: it misses its own prompts and takes others. Add the words of the missed prompts, and say what it is not for.',
} as const;

function promptTable(terminal: Terminal, title: string, results: readonly PromptResult[]): string | false {
  const withErrors = results.some(({ errors }) => errors > 0);
  const withRivals = results.some(({ rivals }) => rivals.length > 0);
  const columns = [
    { title },
    { title: 'Fired', align: 'right' as const },
    withErrors && { title: 'Errors', align: 'right' as const },
    withRivals && { title: 'Chosen instead' },
  ];
  const rows = results.map(({ prompt, fired, runs, errors, rivals }) =>
    [
      prompt,
      runs === errors ? '-' : `${fired} of ${runs - errors}`,
      errors === 0 ? '' : `${errors}`,
      rivals.map(({ skill, runs: times }) => (times > 1 ? `${skill} ×${times}` : skill)).join(', '),
    ].filter((_, index) => columns[index]),
  );
  return (
    results.length > 0 &&
    table(
      terminal,
      columns.flatMap((column) => column || []),
      rows,
    )
  );
}

function rateLine(label: string, rate: Rate, standing: Standing | null, target: string, promptsToShow: number): string {
  if (standing === null) return `${label}: ${NOT_MEASURED}.`;
  const verdict = standing.onTarget
    ? `On the target of ${target}${standing.sure ? '.' : `, but this sample cannot show that it holds: that takes ${promptsToShow} prompts or more.`}`
    : `Off the target of ${target}${standing.sure ? ', beyond chance.' : ', though with this sample that could be chance.'}`;
  return `${label}: ${rateText(rate)}, ${rate.hits} of ${counted(rate.total, 'run')}. ${verdict}`;
}

function tierTable(terminal: Terminal, { models }: TriggerReport): string {
  const tested = models.map(({ model, target, pass, truePositive, falsePositive }) => [
    model,
    rateText(pass),
    target === null
      ? '-'
      : `${target}%${pass.share === null ? '' : pass.share >= target / 100 ? ', meets it' : ', below it'}`,
    ...[truePositive, falsePositive].map(({ share }) => (share === null ? '-' : percent(share))),
  ]);
  const untested = TIERS.filter((tier) => !models.some(({ model }) => tierOf(model) === tier));
  return table(
    terminal,
    [
      ...['Model', 'Pass rate', 'Target'].map((title) => ({ title })),
      ...['True pos.', 'False pos.'].map((title) => ({ title, align: 'right' as const, optional: true })),
    ],
    [...tested, ...untested.map(({ family, target }) => [family, NOT_MEASURED, `${target}%`, '', ''])],
  );
}

function adviceLines(report: TriggerReport): string[] {
  const advice = triggerAdvice(report);
  if (advice === null) return [];
  if (advice === 'keep') return ['These prompts call for no change to the description.'];
  const [rival] = countRivals(report.results.flatMap(({ should, rivals }) => (should ? rivals : [])));
  const lost = rival && advice !== 'narrow';
  return [
    ADVICE[advice],
    ...(lost
      ? [
          `${rival.skill} was chosen instead in ${counted(rival.runs, 'run')}. Say in both descriptions which is for what, or retire one.`,
        ]
      : []),
    `To have new wordings tried: skill-health optimize ${shellWord(report.skill)} --description`,
  ];
}

function gapLines({ results, stop }: TriggerReport): string[] {
  const errors = results.reduce((sum, result) => sum + result.errors, 0);
  const problems = [...new Set(results.flatMap((result) => result.problems))].slice(0, 3);
  const lacking = (wanted: boolean, key: string): string[] =>
    results.some(({ should }) => should === wanted)
      ? []
      : [`The suite has no prompts under triggers.${key}. Add some to measure both rates.`];
  return [
    ...(errors > 0
      ? [
          `${counted(errors, 'run')} ended in an error, and no rate counts that. Run this again to retry just those.`,
          ...problems,
        ]
      : []),
    ...lacking(true, 'should'),
    ...lacking(false, 'shouldNot'),
    ...(stop ? ['The test is not finished, so these figures are partial.'] : []),
  ];
}

export function renderTriggers(terminal: Terminal, report: TriggerReport): string {
  const { skill, among, costUsd, results, truePositive, falsePositive, stop } = report;
  const { firing, restraint } = standingsOf(report);
  const prose = (lines: readonly string[]): string => lines.map((line) => wrap(terminal, line, '', '  ')).join('\n');
  return [
    paint(
      terminal,
      'bold',
      wrap(terminal, `Triggers of ${skill}, among ${counted(among, 'other skill')}: ${usd(costUsd)} spent`),
    ),
    promptTable(
      terminal,
      'Should fire',
      results.filter(({ should }) => should),
    ),
    promptTable(
      terminal,
      'Should not fire',
      results.filter(({ should }) => !should),
    ),
    prose([
      rateLine(
        'True positives',
        truePositive,
        firing,
        `${percent(TRUE_POSITIVE_TARGET)} or more`,
        tossesToShow(TRUE_POSITIVE_TARGET),
      ),
      rateLine(
        'False positives',
        falsePositive,
        restraint,
        `under ${percent(FALSE_POSITIVE_TARGET)}`,
        tossesToShow(1 - FALSE_POSITIVE_TARGET),
      ),
    ]),
    `${tierTable(terminal, report)}\n${paint(terminal, 'dim', '  A pass is a run that did the right thing. In brackets: 95% intervals.')}`,
    prose(gapLines(report)),
    stop === null && prose(adviceLines(report)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
