import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import {
  type AssertionTransition,
  type Optimization,
  promotedText,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { markdownBlock, markdownCode, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { renderPatch } from '../../../core/text/patch.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, fitLine, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import { ADVISED_TASKS } from '../search/split.ts';
import {
  confirmationRows,
  describeUnprovenEdit,
  formatConfirmationSize,
  formatGain,
  formatOptimizationVerdict,
  formatPromotedDiff,
  formatScorecard,
  formatSearchEnd,
  formatTransitionCounts,
  formatVariantOutcome,
  optimizationTitle,
  taskNoun,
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
  const [promoted, unproven] = [formatPromotedDiff(optimization), describeUnprovenEdit(optimization)];
  if (unproven) return [wrapText(terminal, unproven.heading), renderPatch(terminal, unproven.diff)];
  return promoted === '' ? [] : [renderPatch(terminal, promoted)];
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
  const unproven = describeUnprovenEdit(optimization);
  return {
    ...{ id, skill, part, file, createdAt: formatIsoTime(createdAt), status, stop, settings, split },
    learnedFrom: learnedFrom.map(({ execution }) => execution),
    ...{ baseline, rounds, ended, confirmation },
    promoted: promotedText(optimization) !== null,
    diff: formatPromotedDiff(optimization) || null,
    unproven: unproven && { gain: unproven.gain, diff: unproven.diff },
    appliedAt: applied && formatIsoTime(applied.at),
    ...{ costUsd, files },
  };
}

function transitionTable(transitions: readonly AssertionTransition[]): string[] {
  if (transitions.length === 0) return [];
  const rows = transitions.map(({ task, assertion, before, after, change }) => [
    task,
    assertion,
    ...[before, after].map((share) => `${Math.round(share)}%`),
    change.replace('-', ' '),
  ]);
  return [
    `Assertions: ${formatTransitionCounts(transitions)}.`,
    markdownTable(['Task', 'Assertion', 'Before', 'After', 'Change'], rows),
  ];
}

function variantSection(variant: TriedVariant, name: string): string[] {
  const { dimension, edits, trainingGain, scores, transitions } = variant;
  const marked = (sign: string, text: string): string[] =>
    text === '' ? [] : text.split('\n').map((line) => sign + line);
  const training =
    scores && `In training: ${formatGain(trainingGain ?? 0)} over its parent, with ${formatScorecard(scores)}.`;
  return [
    `### ${name}, ${markdownText(dimension)}: ${markdownText(formatVariantOutcome(variant))}`,
    ...edits.flatMap(({ label, file, find, replace }) => [
      `Lesson: ${markdownText(label)}${file ? ` (${markdownCode(file)})` : ''}`,
      markdownBlock([...marked('-', find), ...marked('+', replace)].join('\n'), 'diff'),
    ]),
    ...(training ? [training] : []),
    ...transitionTable(transitions),
  ];
}

function methodSection(optimization: Optimization): string {
  const { file, project, commit, settings, split, learnedFrom, costUsd } = optimization;
  const listed = (words: readonly string[]): string => words.map(markdownCode).join(', ') || 'none';
  const tasks = `${taskNoun(optimization)}s`;
  const few = split.training.length + split.heldOut.length < ADVISED_TASKS;
  const caveat = `- There were fewer than ${ADVISED_TASKS} ${tasks}, so the result may not hold for other requests`;
  return [
    `- File: ${markdownCode(file)}`,
    `- Run in ${markdownCode(project)}${commit ? ` at ${commit.slice(0, 8)}` : ''}, on the model ${markdownCode(settings.model)}, for ${formatUsd(costUsd)}`,
    `- Training ${tasks}: ${listed(split.training)}`,
    `- Held out (seed ${settings.seed}): ${listed(split.heldOut)}`,
    `- Real runs shown to the reviser: ${listed(learnedFrom.map(({ execution }) => shortId(execution)))}`,
    ...(few ? [caveat] : []),
  ].join('\n');
}

export function renderOptimizationReport(optimization: Optimization): string {
  const { id, createdAt, baseline, rounds, confirmation } = optimization;
  const diff = formatPromotedDiff(optimization);
  const unproven = describeUnprovenEdit(optimization);
  const parts = [
    `# Optimization of ${markdownText(optimizationTitle(optimization))}`,
    `${formatLocalDate(createdAt)}, id ${id}. **${markdownText(formatOptimizationVerdict(optimization))}**`,
    ...(diff ? [markdownBlock(diff, 'diff')] : []),
    ...(unproven ? [markdownText(unproven.heading), markdownBlock(unproven.diff, 'diff')] : []),
    ...(confirmation
      ? [
          '## Confirmation',
          `From ${formatConfirmationSize(optimization, confirmation)}. These trials were not used to choose the variant.`,
          markdownTable(['Score', 'Original', 'Variant'], confirmationRows(optimization, confirmation)),
          ...transitionTable(confirmation.transitions),
        ]
      : []),
    '## Search',
    `${baseline ? `The original in training: ${formatScorecard(baseline)}. ` : ''}${formatSearchEnd(optimization)} The gains below were used to choose the variants, so they are likely too high.`,
    ...rounds.flatMap((variants, round) =>
      variants.flatMap((variant, index) => variantSection(variant, `Round ${round + 1}, variant ${index + 1}`)),
    ),
    '## Method',
    methodSection(optimization),
  ];
  return `${parts.join('\n\n')}\n`;
}
