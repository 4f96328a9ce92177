import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { type Optimization, promotedText } from '../../../core/domain/optimization.ts';
import { formatTable } from '../../../core/text/table.ts';
import {
  colorize,
  displayPath,
  fitLine,
  stripControlChars,
  type Terminal,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import {
  confirmationRows,
  formatConfirmationSize,
  formatGain,
  formatOptimizationVerdict,
  formatPromotedDiff,
  formatScorecard,
  formatSearchEnd,
  formatTransitionCounts,
  formatVariantOutcome,
  optimizationTitle,
} from './format.ts';

function searchLines(terminal: Terminal, optimization: Optimization): string[] {
  const { baseline, rounds } = optimization;
  if (baseline === null) return [];
  const variants = rounds.flatMap((tried, round) =>
    tried.flatMap((variant) => {
      const { dimension, trainingGain, edits } = variant;
      const gain = trainingGain === null ? '' : `${formatGain(trainingGain)} in training, `;
      const summary = `Round ${round + 1}, ${dimension}: ${gain}${formatVariantOutcome(variant)}`;
      return [
        wrapText(terminal, toSingleLine(summary), '  ', '    '),
        ...edits.map(({ label }) => colorize(terminal, 'dim', `    - ${fitLine(label, terminal.width - 6)}`)),
      ];
    }),
  );
  const start = wrapText(terminal, `Baseline: ${formatScorecard(baseline)}`, '  ', '    ');
  return [start, ...variants, wrapText(terminal, formatSearchEnd(optimization), '  ')];
}

function confirmationLines(terminal: Terminal, optimization: Optimization): string[] {
  const { confirmation } = optimization;
  if (confirmation === null) return [];
  const columns = [{ title: 'Score' }, ...['Original', 'Variant'].map((title) => ({ title, align: 'right' as const }))];
  return [
    wrapText(terminal, `Confirmation: ${formatConfirmationSize(optimization, confirmation)}`),
    formatTable(terminal, columns, confirmationRows(optimization, confirmation)),
    wrapText(terminal, `Assertions by task: ${formatTransitionCounts(confirmation.transitions)}.`, '  '),
  ];
}

function diffLines(terminal: Terminal, optimization: Optimization): string[] {
  const styles = { '+': 'green', '-': 'red', '@': 'dim' } as const;
  return (stripControlChars(formatPromotedDiff(optimization)).match(/.+/g) ?? []).map((line) => {
    const style = styles[line[0] as keyof typeof styles];
    return style ? colorize(terminal, style, line) : line;
  });
}

export function renderOptimization(terminal: Terminal, optimization: Optimization): string {
  const { id, files, costUsd } = optimization;
  const places = Object.entries({ Report: files?.report, Diff: files?.diff, Log: files?.log });
  const title = colorize(terminal, 'bold', toSingleLine(`Optimization ${id} of ${optimizationTitle(optimization)}`));
  const verdictColour = promotedText(optimization) === null ? 'yellow' : 'green';
  const sections = [
    [title, ...searchLines(terminal, optimization)],
    confirmationLines(terminal, optimization),
    diffLines(terminal, optimization),
    [
      colorize(terminal, verdictColour, wrapText(terminal, formatOptimizationVerdict(optimization))),
      `Cost    ${formatUsd(costUsd)}`,
      ...places.flatMap(([label, file]) => (file ? label.padEnd(8) + displayPath(terminal, file) : [])),
    ],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

function formatStatus(optimization: Optimization): string {
  if (optimization.status === 'stopped') return 'stopped';
  if (promotedText(optimization) === null) return 'nothing promoted';
  return `${optimization.applied ? 'applied' : 'promoted'}, ${formatGain(optimization.confirmation?.gain ?? 0)}`;
}

export function renderOptimizationList(terminal: Terminal, optimizations: readonly Optimization[]): string {
  if (optimizations.length === 0) return 'Nothing has been optimised yet. Start with skill-health optimize <skill>.';
  const rows = optimizations.map((optimization) => {
    const { id, createdAt, skill, part, costUsd } = optimization;
    return [id, formatLocalDate(createdAt), skill, part, formatStatus(optimization), formatUsd(costUsd)];
  });
  const columns = ['Id', 'Date', 'Skill', 'Part', 'Result', 'Cost'].map((title) => ({ title }));
  return `${formatTable(terminal, columns, rows)}\n\nTo see or continue one: skill-health optimize --resume ID`;
}

export function optimizationJson(optimization: Optimization): object {
  const { id, skill, part, file, status, stop, settings, split, baseline, rounds, ended, confirmation } = optimization;
  const { createdAt, learnedFrom, costUsd, files, applied } = optimization;
  return {
    ...{ id, skill, part, file, createdAt: formatIsoTime(createdAt), status, stop, settings, split },
    learnedFrom: learnedFrom.map(({ execution }) => execution),
    ...{ baseline, rounds, ended, confirmation },
    promoted: promotedText(optimization) !== null,
    diff: formatPromotedDiff(optimization) || null,
    appliedAt: applied && formatIsoTime(applied.at),
    ...{ costUsd, files },
  };
}
