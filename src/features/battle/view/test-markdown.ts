import { truncateMiddle } from '../../../core/base/strings.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { markdownBlock, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import type { SkillTestResult, TaskResult } from '../test/result.ts';
import { markdownBullets, markdownPage } from './ground-truth.ts';
import { formatScoreInterval } from './result.ts';
import { formatGradeReason, formatMet, formatTestVerdict, listNotableAssertions } from './test.ts';

const REPLY_LENGTH = 1500;

function formatTask(task: TaskResult, against: string | null): (string | false)[] {
  const { id, reply, assertions } = task;
  const rows = listNotableAssertions(task).map((assertion) => [
    `${assertion.text}${assertion.critical ? ' (critical)' : ''}`,
    formatMet(assertion),
    ...(assertion.base ? [formatMet(assertion.base)] : []),
    formatGradeReason(assertion),
  ]);
  if (rows.length === 0) return [];
  const titles = ['Assertion', 'Met', ...(against === null ? [] : [`At ${against}`]), 'Evidence'];
  const isFaulty = assertions.some(({ outcome }) => outcome === 'unmet');
  return [
    `### ${markdownText(id)}`,
    markdownTable(titles, rows),
    isFaulty &&
      reply !== null &&
      `The reply in its worst trial:\n\n${markdownBlock(truncateMiddle(reply, REPLY_LENGTH))}`,
  ];
}

/** Short enough for the summary of a pull request's checks. */
export function renderTestMarkdown(result: SkillTestResult): string {
  const { skill, against, standings, tasks, caveats, costUsd, stop } = result;
  const scores = standings.map((one) => [one.name, `${one.score ?? '-'}`, formatScoreInterval(one), `${one.trials}`]);
  return markdownPage([
    `## Test of ${markdownText(skill)}`,
    `**${markdownText(formatTestVerdict(result))}**`,
    stop && markdownBlock(stop.message),
    tasks.length > 0 && markdownTable(['Version', 'Score', '95% interval', 'Trials'], scores),
    ...tasks.flatMap((task) => formatTask(task, against)),
    markdownBullets([...caveats.map(markdownText), `${formatUsd(costUsd)} spent.`]),
  ]);
}
