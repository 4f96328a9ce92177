import { pluralize } from '../../../core/base/strings.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import {
  colorize,
  displayPath,
  type Terminal,
  type TextStyle,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import type { AssertionResult, SkillTestResult, TaskResult, TrialsMet } from '../test/result.ts';

const OUTCOMES: Readonly<Record<AssertionResult['outcome'], readonly [label: string, style: TextStyle]>> = {
  met: ['met', 'green'],
  unmet: ['unmet', 'red'],
  error: ['error', 'yellow'],
  'not-applicable': ['n/a', 'dim'],
  'cannot-tell': ['cannot tell', 'dim'],
};

export function formatMet({ met, of }: TrialsMet): string {
  return of === 0 ? '-' : `${met}/${of}`;
}

export function formatGradeReason({ reason, quote }: AssertionResult): string {
  return toSingleLine(quote ? `${reason} "${quote}"` : reason, 400);
}

/** The result in a sentence or two. */
export function formatTestVerdict({ skill, against, verdict, score, standings, tasks, stop }: SkillTestResult): string {
  if (stop) return 'The test is not finished, so these results are partial.';
  if (verdict === 'unchanged')
    return `Unchanged: ${skill} has the same instructions and files as at ${against}, so nothing was tested.`;
  if (verdict === null) {
    const unmet = tasks.flatMap(({ assertions }) => assertions).filter(({ outcome }) => outcome === 'unmet');
    const critical = unmet.filter((each) => each.critical).length;
    const missed = `${unmet.length === 0 ? 'nothing' : pluralize(unmet.length, 'assertion')} unmet${critical > 0 ? ` (${critical} critical)` : ''}`;
    return `Score: ${score} on ${pluralize(tasks.length, 'task')}, with ${missed}.`;
  }
  const before = standings[1]?.score ?? null;
  const scores = `it scored ${score ?? 'nothing'}, against ${before ?? 'nothing'} at ${against}`;
  if (verdict === 'no-clear-change')
    return `No clear change: ${scores}.${score === before ? '' : ' The difference could be chance.'}`;
  return `${verdict === 'worse' ? 'Worse' : 'Better'}: ${scores}, which is beyond chance.`;
}

/** A comparison lists only the assertions that some trial did not meet. */
export function listNotableAssertions({ assertions }: TaskResult): AssertionResult[] {
  return assertions.filter(
    ({ outcome, base }) => base === null || outcome === 'unmet' || outcome === 'error' || base.met < base.of,
  );
}

function renderTask(terminal: Terminal, task: TaskResult, against: string | null): string {
  const { id, score, baseScore, assertions, reply } = task;
  const lines = listNotableAssertions(task).flatMap((assertion) => {
    const { text, critical, outcome, of, base } = assertion;
    const [label, style] = OUTCOMES[outcome];
    const counts = [(of > 1 || base) && `met ${formatMet(assertion)}`, base && `${formatMet(base)} at ${against}`];
    const details = [critical && 'critical', ...counts].filter(Boolean).join(', ');
    const line = wrapText(terminal, `${toSingleLine(text)}${details && ` (${details})`}`, ' '.repeat(9));
    const evidence = colorize(terminal, 'dim', wrapText(terminal, formatGradeReason(assertion), ' '.repeat(9)));
    return [`  ${colorize(terminal, style, label.padEnd(7))}${line.trimStart()}`, evidence];
  });
  const isFaulty = assertions.some(({ outcome }) => outcome === 'unmet');
  const said =
    isFaulty && reply !== null ? [wrapText(terminal, toSingleLine(reply, 300), '  reply  ', ' '.repeat(9))] : [];
  const before = against === null ? '' : `, ${baseScore ?? '-'} at ${against}`;
  return [colorize(terminal, 'bold', toSingleLine(`${id}: ${score ?? '-'}${before}`)), ...lines, ...said].join('\n');
}

export function renderSkillTest(terminal: Terminal, result: SkillTestResult): string {
  const { against, verdict, tasks, caveats, costUsd, report } = result;
  const style = verdict === 'worse' ? 'red' : verdict === 'better' ? 'green' : 'bold';
  const closing = [
    colorize(terminal, style, wrapText(terminal, formatTestVerdict(result))),
    ...caveats.map((caveat) => wrapText(terminal, caveat)),
    ...(report === null ? [] : [`${formatUsd(costUsd)} spent. Report: ${displayPath(terminal, report)}`]),
  ];
  return [...tasks.map((task) => renderTask(terminal, task, against)), closing.join('\n')].join('\n\n');
}

export function skillTestToJson(result: SkillTestResult): object {
  const { skill, against, score, verdict, costUsd, report, standings, tasks, trials, caveats, stop } = result;
  const baseScore = standings[1]?.score ?? null;
  return { skill, against, score, verdict, costUsd, report, baseScore, tasks, trials, caveats, stopped: stop };
}
