import { localDay } from '../../../core/base/time.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { usd } from '../../../core/domain/model.ts';
import {
  ADVISED_TASKS,
  type Optimization,
  type Transition,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { markdownBlock, markdownCode, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import {
  confirmationText,
  diffOf,
  endText,
  fateText,
  scorecardText,
  scoreRows,
  signed,
  taskWord,
  titleOf,
  transitionCounts,
  verdictText,
} from './words.ts';

function transitionTable(transitions: readonly Transition[]): string[] {
  if (transitions.length === 0) return [];
  const rows = transitions.map(({ task, assertion, before, after, change }) => [
    task,
    assertion,
    ...[before, after].map((share) => `${Math.round(share)}%`),
    change.replace('-', ' '),
  ]);
  return [
    `Assertions: ${transitionCounts(transitions)}.`,
    markdownTable(['Task', 'Assertion', 'Before', 'After', 'Change'], rows),
  ];
}

function variantSection(variant: TriedVariant, name: string): string[] {
  const { dimension, edits, trainingGain, scores, transitions } = variant;
  const marked = (sign: string, text: string): string[] =>
    text === '' ? [] : text.split('\n').map((line) => sign + line);
  return [
    `### ${name}, ${markdownText(dimension)}: ${markdownText(fateText(variant))}`,
    ...edits.flatMap(({ label, find, replace }) => [
      `Lesson: ${markdownText(label)}`,
      markdownBlock([...marked('-', find), ...marked('+', replace)].join('\n'), 'diff'),
    ]),
    ...(scores ? [`In training: ${signed(trainingGain ?? 0)} over its parent, with ${scorecardText(scores)}.`] : []),
    ...transitionTable(transitions),
  ];
}

function method(optimization: Optimization): string {
  const { file, project, commit, settings, split, learnedFrom, costUsd } = optimization;
  const listed = (words: readonly string[]): string => words.map(markdownCode).join(', ') || 'none';
  const tasks = `${taskWord(optimization)}s`;
  const few = split.training.length + split.heldOut.length < ADVISED_TASKS;
  return [
    `- File: ${markdownCode(file)}`,
    `- Run in ${markdownCode(project)}${commit ? ` at ${commit.slice(0, 8)}` : ''}, on the model ${markdownCode(settings.model)}, for ${usd(costUsd)}`,
    `- Training ${tasks}: ${listed(split.training)}`,
    `- Held out (seed ${settings.seed}): ${listed(split.heldOut)}`,
    `- Real runs shown to the reviser: ${listed(learnedFrom.map(({ execution }) => shortId(execution)))}`,
    ...(few
      ? [`- There were fewer than ${ADVISED_TASKS} ${tasks}, so the result may not hold for other requests`]
      : []),
  ].join('\n');
}

export function optimizationReport(optimization: Optimization): string {
  const { id, createdAt, baseline, rounds, confirmation } = optimization;
  const diff = diffOf(optimization);
  const parts = [
    `# Optimization of ${markdownText(titleOf(optimization))}`,
    `${localDay(createdAt)}, id ${id}. **${markdownText(verdictText(optimization))}**`,
    ...(diff ? [markdownBlock(diff, 'diff')] : []),
    ...(confirmation
      ? [
          '## Confirmation',
          `From ${confirmationText(optimization, confirmation)}. These trials were not used to choose the variant.`,
          markdownTable(['Score', 'Original', 'Variant'], scoreRows(optimization, confirmation)),
          ...transitionTable(confirmation.transitions),
        ]
      : []),
    '## Search',
    `${baseline ? `The original in training: ${scorecardText(baseline)}. ` : ''}${endText(optimization)} The gains below were used to choose the variants, so they are likely too high.`,
    ...rounds.flatMap((variants, round) =>
      variants.flatMap((variant, index) => variantSection(variant, `Round ${round + 1}, variant ${index + 1}`)),
    ),
    '## Method',
    method(optimization),
  ];
  return `${parts.join('\n\n')}\n`;
}
