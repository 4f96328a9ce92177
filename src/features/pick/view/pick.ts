import { counted } from '../../../core/base/strings.ts';
import type { Task } from '../../../core/domain/suite.ts';
import { type Column, table } from '../../../core/text/table.ts';
import { inert, oneLine, paint, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import { splitToWidth } from '../../../core/text/width.ts';
import {
  type Candidate,
  type DownloadInspection,
  type GitHubRepository,
  OTHER_CATEGORY,
  PROBLEM_CATEGORIES,
} from '../pick.ts';

const STEPS = ['The problem', 'Candidates', 'Tasks', 'Ground truth', 'The battle'] as const;
const SHOWN_FILES = 12;

export function renderStep(terminal: Terminal, step: (typeof STEPS)[number]): string {
  return `\n${paint(terminal, 'bold', `Step ${STEPS.indexOf(step) + 1} of ${STEPS.length}: ${step}`)}`;
}

function numberedTable(terminal: Terminal, columns: readonly Column[], rows: readonly string[][]): string {
  const numbered = rows.map((row, index) => [`${index + 1}`, ...row]);
  return table(terminal, [{ title: '#', align: 'right' }, ...columns], numbered);
}

export function renderCategories(terminal: Terminal): string {
  const rows = [...PROBLEM_CATEGORIES.map(({ id, title }) => [id, title]), [OTHER_CATEGORY, 'Or type your own words']];
  return numberedTable(terminal, [{ title: 'Category' }, { title: 'For' }], rows);
}

export function renderRepositories(terminal: Terminal, repositories: readonly GitHubRepository[]): string {
  const columns: Column[] = [{ title: 'Repository' }, { title: 'Stars', align: 'right' }, { title: 'Description' }];
  const rows = repositories.map(({ name, stars, description }) => [name, stars.toLocaleString('en'), description]);
  return numberedTable(terminal, columns, rows);
}

export function renderSkills(terminal: Terminal, skills: readonly Pick<Candidate, 'name' | 'description'>[]): string {
  const rows = skills.map(({ name, description }) => [name, oneLine(description, 300)]);
  return numberedTable(terminal, [{ title: 'Skill' }, { title: 'Description' }], rows);
}

/** Prefixes each line of third-party text with a bar, so that it cannot be mistaken for our own output. */
function quoteLines(terminal: Terminal, lines: readonly string[]): string {
  const bar = `  ${paint(terminal, 'dim', '|')} `;
  return lines.flatMap((line) => splitToWidth(line, terminal.width - 4).map((part) => bar + part)).join('\n');
}

/** Shows at most `limit` lines of the skill's text. */
export function renderDownload(
  terminal: Terminal,
  candidate: Candidate,
  inspection: DownloadInspection,
  limit: number,
): string {
  const { text, files, cautions } = inspection;
  const lines = inert(text).trimEnd().split('\n');
  const more = files.length > SHOWN_FILES ? `, and ${files.length - SHOWN_FILES} more` : '';
  return [
    wrap(terminal, `\nDownloaded ${candidate.name} from ${oneLine(candidate.origin ?? '')}`),
    quoteLines(terminal, lines.slice(0, limit)),
    lines.length > limit && `  ${counted(lines.length - limit, 'more line')} not shown`,
    `  Saved in ${shownPath(terminal, candidate.contender)}`,
    files.length > 0 &&
      wrap(terminal, oneLine(`With it: ${files.slice(0, SHOWN_FILES).join(', ')}${more}`), '  ', '    '),
    ...cautions.map((caution) => paint(terminal, 'yellow', wrap(terminal, oneLine(caution, 600), '  ! ', '    '))),
  ]
    .filter((line) => line !== false)
    .join('\n');
}

export function renderTask(terminal: Terminal, task: Task, tasks: readonly Task[]): string {
  const { id, prompt, truth, assertions, commands, confirmed } = task;
  const title = `Task ${tasks.findIndex((other) => other.id === id) + 1} of ${tasks.length}: ${oneLine(id)}`;
  const checks = assertions.map(({ text, check }) => `Check: ${text}${check ? ` ${JSON.stringify(check)}` : ''}`);
  return [
    `\n${paint(terminal, 'bold', title)}`,
    wrap(terminal, prompt, '  Prompt: ', ' '.repeat(10)),
    `  Ground truth${confirmed ? '' : ' (not confirmed)'}:${truth.length === 0 ? ' none' : ''}`,
    ...truth.map((fact, index) => wrap(terminal, fact, `    ${index + 1}. `, ' '.repeat(7))),
    ...[...checks, ...commands.map((command) => `May run: ${command}`)].map((line) =>
      wrap(terminal, line, '  ', '    '),
    ),
  ].join('\n');
}
