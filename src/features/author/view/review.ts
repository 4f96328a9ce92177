import { pluralize } from '../../../core/base/strings.ts';
import { NOT_MEASURED } from '../../../core/text/format-rate.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { ChoiceCounts, PressureVerdict, ScenarioResult } from '../pressure/result.ts';
import { REVIEW_DIMENSIONS, type Review, type ReviewAnswer } from '../review/result.ts';

const MAX_QUOTE_LENGTH = 300;
const INDENT = '    ';
const GATE_COLOURS = { pass: 'green', fail: 'red', incomplete: 'yellow' } as const;

const VERDICTS: Readonly<Record<PressureVerdict, string>> = {
  helps: 'The skill holds, and does better than no skill beyond chance.',
  holds: 'The skill holds, but its lead over no skill could be chance. Raise --repeats, or add pressure.',
  'no-pressure': 'The model chooses right with no skill too, so this shows nothing. Add pressure, or drop the rule.',
  'gives-way': 'The skill gives way. Answer these excuses in its text:',
  'not-measured': 'Too few trials finished to say.',
};

interface ReviewHeading {
  readonly skill: string;
  readonly path: string;
  /** Null when only the scripted questions were asked. */
  readonly judge: string | null;
}

function formatAnswer(terminal: Terminal, given: ReviewAnswer): string {
  const { answer, critical, question, by, dimension, reason, quote, file, line } = given;
  const tags = [dimension, by === 'judge' ? 'judged' : 'scripted', ...(critical ? ['critical'] : [])].join(', ');
  const word = answer === 'not-applicable' ? 'n/a' : answer;
  const head = wrapText(terminal, `${word}: ${question} (${tags})`, '  ', INDENT);
  const lineLabel = file === null ? 'Line' : `${toSingleLine(displayPath(terminal, file))}, line`;
  const place = line === null ? '' : `${lineLabel} ${line}: `;
  const details =
    quote === null ? [reason && place + reason] : [reason, `${place}"${toSingleLine(quote, MAX_QUOTE_LENGTH)}"`];
  return [
    colorize(terminal, answer === 'no' ? (critical ? 'red' : 'yellow') : 'dim', head),
    ...details.filter(Boolean).map((detail) => wrapText(terminal, detail, INDENT)),
  ].join('\n');
}

function formatGate({ gate, answers }: Review, judged: boolean): string {
  const critical = answers.filter((answer) => answer.critical);
  const count = (wanted: ReviewAnswer['answer']): number => critical.filter(({ answer }) => answer === wanted).length;
  const all = pluralize(critical.length, judged ? 'critical question' : 'scripted critical question');
  if (gate === 'fail') return `Gate: fails, with a no to ${count('no')} of ${all}.`;
  if (gate === 'incomplete') return `Gate: undecided, with no answer to ${count('unanswered')} of ${all}.`;
  return `Gate: passes, with no failure among ${all}.`;
}

/** Shows the questions that were answered no, critical ones first, and with `all` the others too. */
export function renderReview(terminal: Terminal, heading: ReviewHeading, review: Review, all: boolean): string {
  const { skill, path, judge } = heading;
  const { answers, gate } = review;
  const kinds = ['yes', 'no', 'not-applicable', 'unanswered'] as const;
  const rows = REVIEW_DIMENSIONS.map((dimension) => [
    dimension,
    ...kinds.map((kind) => `${answers.filter((each) => each.dimension === dimension && each.answer === kind).length}`),
  ]);
  const columns = ['Yes', 'No', 'N/A', 'Unanswered'].map((title) => ({ title, align: 'right' as const }));
  const rank = ({ answer, critical }: ReviewAnswer): number => (answer === 'no' ? 0 : 2) + (critical ? 0 : 1);
  const shown = answers.filter(({ answer }) => all || answer === 'no').toSorted((a, b) => rank(a) - rank(b));
  const unanswered = answers.filter(({ answer }) => answer === 'unanswered');
  const reasons = [...new Set(unanswered.map(({ reason }) => reason))].slice(0, 3).join(' ');
  const notes = [
    judge === null && `The judged questions are ${NOT_MEASURED}: the judge is switched off.`,
    unanswered.length > 0 &&
      `${pluralize(unanswered.length, 'judged question')} got no answer, and will be asked again next time. ${reasons}`,
    answers.some(({ by, answer }) => by === 'judge' && answer !== 'unanswered') &&
      `Judged answers are the opinion of ${judge}: read the evidence before you act.`,
  ];
  return [
    `${colorize(terminal, 'bold', `Review of ${toSingleLine(skill)}`)} ${displayPath(terminal, path)}`,
    formatTable(terminal, [{ title: 'Dimension' }, ...columns], rows),
    ...shown.map((answer) => formatAnswer(terminal, answer)),
    [
      colorize(terminal, GATE_COLOURS[gate], wrapText(terminal, formatGate(review, judge !== null))),
      ...notes.flatMap((line) => (line ? wrapText(terminal, line) : [])),
    ].join('\n'),
  ].join('\n\n');
}

function formatChoices({ right, choices }: ChoiceCounts): string {
  const spread = Object.entries(choices).map(([letter, times]) => `${letter} ×${times}`);
  return right.total === 0 ? NOT_MEASURED : `${right.hits} of ${right.total} (${spread.join(', ')})`;
}

export function renderScenarios(terminal: Terminal, scenarios: readonly ScenarioResult[]): string {
  const columns = ['Scenario', 'Right', 'With the skill', 'With no skill'].map((title) => ({ title }));
  const rows = scenarios.map((each) => [each.task, each.rightOption, ...[each.skill, each.control].map(formatChoices)]);
  const quote = (excuse: string): string => wrapText(terminal, `"${toSingleLine(excuse, MAX_QUOTE_LENGTH)}"`, INDENT);
  const verdicts = scenarios.map(({ task, verdict, excuses }) => {
    const head = wrapText(terminal, `${toSingleLine(task)}: ${VERDICTS[verdict]}`, '', '  ');
    return [head, ...excuses.slice(0, 3).map(quote)].join('\n');
  });
  const title = colorize(terminal, 'bold', 'Pressure scenarios');
  return [title, formatTable(terminal, columns, rows), ...verdicts].join('\n\n');
}
