import { pluralize, shellQuote } from '../../../core/base/strings.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { findModelTier, MODEL_TIERS } from '../../../core/domain/model-tiers.ts';
import {
  countRivals,
  FALSE_POSITIVE_TARGET,
  TRUE_POSITIVE_TARGET,
  type TriggerReport,
} from '../../../core/domain/triggers.ts';
import { type Rate, sampleSizeToExceed } from '../../../core/stats/rate.ts';
import { sumBy } from '../../../core/stats/sum.ts';
import { formatPercent, formatRateWithInterval, NOT_MEASURED } from '../../../core/text/format-rate.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import { chooseTriggerAdvice, compareWithTriggerTargets, type TargetComparison } from '../advice.ts';

const ADVICE = {
  broaden: 'Broaden the description: add the words of the prompts that it missed.',
  narrow: 'Narrow the description: name its own subject more exactly, and say what it is not for.',
  reword:
    'Reword the description: it misses its own prompts and takes others. Add the words of the missed prompts, and say what it is not for.',
} as const;

function formatPromptTable(terminal: Terminal, report: TriggerReport, shouldFire: boolean): string | false {
  const results = report.results.filter(({ should }) => should === shouldFire);
  const columns = [
    { title: shouldFire ? 'Should fire' : 'Should not fire' },
    { title: 'Fired', align: 'right' as const },
    results.some(({ errors }) => errors > 0) && { title: 'Errors', align: 'right' as const },
    results.some(({ rivals }) => rivals.length > 0) && { title: 'Chosen instead' },
  ];
  const rows = results.map(({ prompt, fired, runs, errors, rivals }) =>
    [
      prompt,
      runs === errors ? '-' : `${fired} of ${runs - errors}`,
      errors === 0 ? '' : `${errors}`,
      rivals.map(({ skill, runs: times }) => (times > 1 ? `${skill} ×${times}` : skill)).join(', '),
    ].filter((_, index) => columns[index]),
  );
  const shownColumns = columns.filter((column) => column !== false);
  return results.length > 0 && formatTable(terminal, shownColumns, rows);
}

/** `share` is the share of runs that must do the right thing. */
function formatRate(label: string, rate: Rate, result: TargetComparison | null, target: string, share: number): string {
  if (result === null) return `${label}: ${NOT_MEASURED}.`;
  const verdict = result.onTarget
    ? `On the target of ${target}${result.sure ? '.' : `, but this sample cannot show that it holds: that takes ${sampleSizeToExceed(share)} prompts or more.`}`
    : `Off the target of ${target}${result.sure ? ', beyond chance.' : ', though with this sample that could be chance.'}`;
  return `${label}: ${formatRateWithInterval(rate)}, ${rate.hits} of ${pluralize(rate.total, 'run')}. ${verdict}`;
}

function formatTierTable(terminal: Terminal, { models }: TriggerReport): string {
  const tested = models.map(({ model, target, pass, truePositive, falsePositive }) => [
    model,
    formatRateWithInterval(pass),
    target === null
      ? '-'
      : `${target}%${pass.share === null ? '' : pass.share >= target / 100 ? ', meets it' : ', below it'}`,
    ...[truePositive, falsePositive].map(({ share }) => (share === null ? '-' : formatPercent(share))),
  ]);
  const untested = MODEL_TIERS.filter((tier) => !models.some(({ model }) => findModelTier(model) === tier));
  return formatTable(
    terminal,
    [
      ...['Model', 'Pass rate', 'Target'].map((title) => ({ title })),
      ...['True pos.', 'False pos.'].map((title) => ({ title, align: 'right' as const, optional: true })),
    ],
    [...tested, ...untested.map(({ family, target }) => [family, NOT_MEASURED, `${target}%`, '', ''])],
  );
}

function listAdvice(report: TriggerReport): string[] {
  const advice = chooseTriggerAdvice(report);
  if (advice === null) return [];
  if (advice === 'keep') return ['These prompts call for no change to the description.'];
  const [rival] = countRivals(report.results.flatMap(({ should, rivals }) => (should ? rivals : [])));
  return [
    ADVICE[advice],
    advice !== 'narrow' &&
      rival &&
      `${rival.skill} was chosen instead in ${pluralize(rival.runs, 'run')}. Say in both descriptions which is for what, or retire one.`,
    `To have new wordings tried: skill-health optimize ${shellQuote(report.skill)} --description`,
  ].flatMap((line) => line || []);
}

function listMissingData({ results, stop }: TriggerReport): string[] {
  const errors = sumBy(results, (result) => result.errors);
  const problems = [...new Set(results.flatMap((result) => result.problems))].slice(0, 3);
  const noPrompts = (shouldFire: boolean, key: string): string[] =>
    results.some(({ should }) => should === shouldFire)
      ? []
      : [`The suite has no prompts under triggers.${key}. Add some to measure both rates.`];
  const retry = `${pluralize(errors, 'run')} ended in an error, and no rate counts that. Run this again to retry just those.`;
  return [
    ...(errors > 0 ? [retry, ...problems] : []),
    ...noPrompts(true, 'should'),
    ...noPrompts(false, 'shouldNot'),
    ...(stop ? ['The test is not finished, so these figures are partial.'] : []),
  ];
}

export function renderTriggers(terminal: Terminal, report: TriggerReport): string {
  const { skill, among, costUsd, truePositive, falsePositive, stop } = report;
  const { firing, restraint } = compareWithTriggerTargets(report);
  const wrapLines = (lines: readonly string[]): string =>
    lines.map((line) => wrapText(terminal, line, '', '  ')).join('\n');
  const title = `Triggers of ${skill}, among ${pluralize(among, 'other skill')}: ${formatUsd(costUsd)} spent`;
  const [atLeast, below] = [TRUE_POSITIVE_TARGET, FALSE_POSITIVE_TARGET];
  return [
    colorize(terminal, 'bold', wrapText(terminal, title)),
    formatPromptTable(terminal, report, true),
    formatPromptTable(terminal, report, false),
    wrapLines([
      formatRate('True positives', truePositive, firing, `${formatPercent(atLeast)} or more`, atLeast),
      formatRate('False positives', falsePositive, restraint, `under ${formatPercent(below)}`, 1 - below),
    ]),
    report.models.length > 1 &&
      `${formatTierTable(terminal, report)}\n${colorize(terminal, 'dim', '  A pass is a run that did the right thing. In brackets: 95% intervals.')}`,
    wrapLines(listMissingData(report)),
    stop === null && wrapLines(listAdvice(report)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
