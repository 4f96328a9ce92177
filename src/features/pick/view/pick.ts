import { counted } from '../../../core/base/wording.ts';
import type { Task } from '../../../core/domain/suite.ts';
import { table } from '../../../core/text/table.ts';
import { inert, oneLine, paint, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import { type Candidate, type Inspection, OTHER_CATEGORY, PROBLEM_CATEGORIES, type Repository } from '../pick.ts';

const STEPS = ['The problem', 'Candidates', 'Tasks', 'Ground truth', 'The battle'] as const;
const SHOWN_FILES = 12;
const NUMBER = { title: '#', align: 'right' } as const;

export function renderStep(terminal: Terminal, step: (typeof STEPS)[number]): string {
  return `\n${paint(terminal, 'bold', `Step ${STEPS.indexOf(step) + 1} of ${STEPS.length}: ${step}`)}`;
}

export function renderCategories(terminal: Terminal): string {
  const rows = [...PROBLEM_CATEGORIES, { id: OTHER_CATEGORY, title: 'Or type your own words' }];
  const columns = [NUMBER, { title: 'Category' }, { title: 'For' }];
  return table(
    terminal,
    columns,
    rows.map(({ id, title }, index) => [`${index + 1}`, id, title]),
  );
}

export function renderRepositories(terminal: Terminal, repositories: readonly Repository[]): string {
  return table(
    terminal,
    [NUMBER, { title: 'Repository' }, { title: 'Stars', align: 'right' }, { title: 'Description' }],
    repositories.map(({ name, stars, description }, index) => [
      `${index + 1}`,
      name,
      stars.toLocaleString('en'),
      description,
    ]),
  );
}

export function renderSkills(terminal: Terminal, skills: readonly Pick<Candidate, 'name' | 'description'>[]): string {
  return table(
    terminal,
    [NUMBER, { title: 'Skill' }, { title: 'Description' }],
    skills.map(({ name, description }, index) => [`${index + 1}`, name, oneLine(description, 300)]),
  );
}

/** Every line of a stranger's text stands behind a bar, so that none can pass for one of ours. */
function quoted(terminal: Terminal, lines: readonly string[]): string {
  const bar = `  ${paint(terminal, 'dim', '|')} `;
  const piece = new RegExp(`.{1,${terminal.width - 4}}`, 'gsu');
  return lines.flatMap((line) => (line.match(piece) ?? ['']).map((part) => bar + part)).join('\n');
}

/** With at most `limit` lines of its text. */
export function renderDownload(
  terminal: Terminal,
  candidate: Candidate,
  inspection: Inspection,
  limit: number,
): string {
  const { text, files, cautions } = inspection;
  const lines = inert(text).trimEnd().split('\n');
  const more = files.length > SHOWN_FILES ? `, and ${files.length - SHOWN_FILES} more` : '';
  return [
    wrap(terminal, `\nDownloaded ${candidate.name} from ${oneLine(candidate.origin ?? '')}`),
    quoted(terminal, lines.slice(0, limit)),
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
