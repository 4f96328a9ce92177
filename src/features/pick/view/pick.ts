import { pluralize } from '../../../core/base/strings.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import type { Task } from '../../../core/domain/suite.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import {
  colorize,
  displayPath,
  stripControlChars,
  type Terminal,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import { splitToWidth } from '../../../core/text/width.ts';
import type { DescribedSkill } from '../../../engine/catalog/similar-skills.ts';
import type { SmallerPlan } from '../fit-to-cap.ts';
import {
  type DownloadInspection,
  type GitHubRepository,
  OTHER_CATEGORY,
  type PickCandidate,
  PROBLEM_CATEGORIES,
} from '../pick.ts';

const STEPS = ['The problem', 'Candidates', 'Tasks', 'Ground truth', 'The battle'] as const;
const SHOWN_FILES = 12;

export function renderPickStep(terminal: Terminal, step: (typeof STEPS)[number]): string {
  return `\n${colorize(terminal, 'bold', `Step ${STEPS.indexOf(step) + 1} of ${STEPS.length}: ${step}`)}`;
}

function numberedTable(terminal: Terminal, columns: readonly TableColumn[], rows: readonly string[][]): string {
  const numbered = rows.map((row, index) => [`${index + 1}`, ...row]);
  return formatTable(terminal, [{ title: '#', align: 'right' }, ...columns], numbered);
}

export function renderProblemCategories(terminal: Terminal): string {
  const rows = [...PROBLEM_CATEGORIES.map(({ id, title }) => [id, title]), [OTHER_CATEGORY, 'Or type your own words']];
  return numberedTable(terminal, [{ title: 'Category' }, { title: 'For' }], rows);
}

export function renderRepositories(terminal: Terminal, repositories: readonly GitHubRepository[]): string {
  const columns: TableColumn[] = [
    { title: 'Repository' },
    { title: 'Stars', align: 'right' },
    { title: 'Description' },
  ];
  const rows = repositories.map(({ name, stars, description }) => [name, stars.toLocaleString('en'), description]);
  return numberedTable(terminal, columns, rows);
}

export function renderCandidates(terminal: Terminal, skills: readonly DescribedSkill[]): string {
  const rows = skills.map(({ name, description }) => [name, toSingleLine(description, 300)]);
  return numberedTable(terminal, [{ title: 'Skill' }, { title: 'Description' }], rows);
}

/** Prefixes each line of third-party text with a bar, so that it cannot be mistaken for our own output. */
function quoteLines(terminal: Terminal, lines: readonly string[]): string {
  const bar = `  ${colorize(terminal, 'dim', '|')} `;
  return lines.flatMap((line) => splitToWidth(line, terminal.width - 4).map((part) => bar + part)).join('\n');
}

/** Shows at most `limit` lines of the skill's text. */
export function renderDownload(
  terminal: Terminal,
  candidate: PickCandidate,
  inspection: DownloadInspection,
  limit: number,
): string {
  const { text, files, cautions } = inspection;
  const lines = stripControlChars(text).trimEnd().split('\n');
  const more = files.length > SHOWN_FILES ? `, and ${files.length - SHOWN_FILES} more` : '';
  const wrap = (line: string, indent: string): string => wrapText(terminal, line, indent, '    ');
  const parts = [
    wrapText(terminal, `\nDownloaded ${candidate.name} from ${toSingleLine(candidate.origin ?? '')}`),
    quoteLines(terminal, lines.slice(0, limit)),
    lines.length > limit && `  ${pluralize(lines.length - limit, 'more line')} not shown`,
    `  Saved in ${displayPath(terminal, candidate.contender)}`,
    files.length > 0 && wrap(toSingleLine(`With it: ${files.slice(0, SHOWN_FILES).join(', ')}${more}`), '  '),
    ...cautions.map((caution) => colorize(terminal, 'yellow', wrap(toSingleLine(caution, 600), '  ! '))),
  ];
  return parts.filter((part) => part !== false).join('\n');
}

export function renderPickTask(terminal: Terminal, task: Task, tasks: readonly Task[]): string {
  const { id, prompt, truth, assertions, commands, confirmed } = task;
  const title = `Task ${tasks.findIndex((other) => other.id === id) + 1} of ${tasks.length}: ${toSingleLine(id)}`;
  const checks = assertions.map(({ text, check }) => `Check: ${text}${check ? ` ${JSON.stringify(check)}` : ''}`);
  const allowed = commands.map((command) => `May run: ${command}`);
  return [
    `\n${colorize(terminal, 'bold', title)}`,
    wrapText(terminal, prompt, '  Prompt: ', ' '.repeat(10)),
    `  Ground truth${confirmed ? '' : ' (not confirmed)'}:${truth.length === 0 ? ' none' : ''}`,
    ...truth.map((fact, index) => wrapText(terminal, fact, `    ${index + 1}. `, ' '.repeat(7))),
    ...[...checks, ...allowed].map((line) => wrapText(terminal, line, '  ', '    ')),
  ].join('\n');
}

export function describeSmallerPlan({ repeats, noBaseline, model, usd, detectableGap }: SmallerPlan): string {
  const cuts = [model && `trials on ${model}`, noBaseline && 'no baseline', repeats && pluralize(repeats, 'repeat')];
  return `With ${cuts.filter(Boolean).join(' and ')}: about ${formatUsd(usd)}. It detects a gap of ${detectableGap} points or more.`;
}
