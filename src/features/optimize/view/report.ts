import { formatLocalDate } from '../../../core/base/time.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import type { AssertionTransition, Optimization, TriedVariant } from '../../../core/domain/optimization.ts';
import { markdownBlock, markdownCode, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { ADVISED_TASKS } from '../search/split.ts';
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
  taskNoun,
} from './format.ts';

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
    ...edits.flatMap(({ label, find, replace }) => [
      `Lesson: ${markdownText(label)}`,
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
  return [
    `- File: ${markdownCode(file)}`,
    `- Run in ${markdownCode(project)}${commit ? ` at ${commit.slice(0, 8)}` : ''}, on the model ${markdownCode(settings.model)}, for ${formatUsd(costUsd)}`,
    `- Training ${tasks}: ${listed(split.training)}`,
    `- Held out (seed ${settings.seed}): ${listed(split.heldOut)}`,
    `- Real runs shown to the reviser: ${listed(learnedFrom.map(({ execution }) => shortId(execution)))}`,
    ...(few
      ? [`- There were fewer than ${ADVISED_TASKS} ${tasks}, so the result may not hold for other requests`]
      : []),
  ].join('\n');
}

export function renderOptimizationReport(optimization: Optimization): string {
  const { id, createdAt, baseline, rounds, confirmation } = optimization;
  const diff = formatPromotedDiff(optimization);
  const parts = [
    `# Optimization of ${markdownText(optimizationTitle(optimization))}`,
    `${formatLocalDate(createdAt)}, id ${id}. **${markdownText(formatOptimizationVerdict(optimization))}**`,
    ...(diff ? [markdownBlock(diff, 'diff')] : []),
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
