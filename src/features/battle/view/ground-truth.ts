import path from 'node:path';
import type { Battle } from '../../../core/domain/battle.ts';
import type { Assertion, Task } from '../../../core/domain/suite.ts';
import { SOFT_CRITERIA } from '../../../core/domain/trial-score.ts';
import { markdownBlock, markdownCode, markdownText } from '../../../core/text/markdown.ts';

/** What the report and the ground truth file need besides the battle itself. */
export interface BattleReportContext {
  readonly day: string;
  /** The tasks that ran. */
  readonly tasks: readonly Task[];
  readonly judge: string | null;
  readonly truthFile: string;
  readonly home: string;
}

export function markdownBullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

export function markdownPage(parts: readonly (string | false | null)[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function formatAssertion({ text, weight, when, check }: Assertion): string {
  const how = check === null ? 'judged' : `checked by ${markdownCode(JSON.stringify(check))}`;
  return `${markdownText(text)} (weight ${weight}, ${how}${when ? `, when ${markdownCode(JSON.stringify(when))}` : ''})`;
}

export function renderGroundTruth(
  { id, assertions, settings }: Battle,
  { day, tasks, judge }: BattleReportContext,
): string {
  const { weights } = settings;
  const sections = tasks.flatMap((task, index) => {
    const hard = [...assertions, ...task.assertions];
    return [
      `## Task ${index + 1}: ${markdownText(task.id)}`,
      markdownBlock(task.prompt),
      ...(task.followUps ?? []).map((message) => `Then:\n\n${markdownBlock(message)}`),
      task.commit !== null && `Starts from ${markdownCode(task.commit)}.`,
      task.files !== undefined && `Gets ${task.files.map((file) => markdownCode(path.basename(file))).join(', ')}.`,
      task.setup !== undefined && `Set up with ${markdownCode(task.setup)}.`,
      task.commands.length > 0 && `May run ${task.commands.map(markdownCode).join(', ')}.`,
      task.truth.length > 0 &&
        `Facts, each of weight ${weights.truth}:\n\n${markdownBullets(task.truth.map(markdownText))}`,
      hard.length > 0 && `Assertions:\n\n${markdownBullets(hard.map(formatAssertion))}`,
    ];
  });
  return markdownPage([
    '# Ground Truth',
    `For battle ${id}, run on ${day}. Every task here was marked as confirmed.`,
    ...sections,
    '## Soft criteria',
    judge === null
      ? 'There was no judge, so only the assertions with a check were scored.'
      : markdownBullets(SOFT_CRITERIA.map((name) => `${name}, from 1 to 5 (weight ${weights[name]})`)),
  ]);
}
