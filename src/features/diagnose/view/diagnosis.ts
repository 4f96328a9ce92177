import { formatCommand, pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { skillCommand } from '../../../core/domain/finding.ts';
import { describeOpinion, FAULTS, INCIDENT_KINDS } from '../../../core/domain/incident.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Diagnosis, OtherTrouble, Problem, ProblemPlace } from '../../../core/domain/problem.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import { describeCost } from './cost.ts';
import {
  countProblems,
  describeFrequency,
  describeProgress,
  formatEvidence,
  formatPlace,
  formatQuote,
  pickQuotes,
  quoteLine,
} from './problem-wording.ts';

const MAX_IN_FULL = 5;
const MAX_IN_BRIEF = 5;
const MAX_PLACES = 3;
const MAX_QUOTES = 3;
const MAX_OTHER_TROUBLE = 3;
const MAX_BRIEF_QUOTE = 60;
const MAX_COMMAND = 160;
const INDENT = '   ';

const paragraph = (terminal: Terminal, text: string): string => wrapText(terminal, text, INDENT, `${INDENT}  `);

function renderPlace(terminal: Terminal, place: ProblemPlace, problem: Problem): string {
  const where = displayPath(terminal, formatPlace(place));
  const text = place.text === null ? '' : `: ${quoteLine(place, problem)}`;
  return paragraph(terminal, where + text).replace(where, () => colorize(terminal, 'cyan', where));
}

function renderOpinion(terminal: Terminal, { evidence, title }: Problem): string[] {
  const opinion = evidence.find((each) => each.opinion)?.opinion;
  if (!opinion) return [];
  const isTitle = title.includes(opinion.summary.slice(0, -1));
  return [paragraph(terminal, isTitle ? `Judged: ${FAULTS[opinion.fault]}.` : describeOpinion(opinion))];
}

/** The lines at fault, what the runs showed, and what worked instead. */
export function renderEvidence(terminal: Terminal, problem: Problem): string[] {
  const worked = problem.fixes.find((fix) => fix.kind === 'command')?.worked;
  return [
    ...problem.places
      .filter(({ text, revision }) => text !== null || revision === null)
      .slice(0, MAX_PLACES)
      .map((place) => renderPlace(terminal, place, problem)),
    ...pickQuotes(problem, MAX_QUOTES).map((evidence) => paragraph(terminal, formatEvidence(evidence))),
    ...renderOpinion(terminal, problem),
    ...(worked ? [paragraph(terminal, `Then this worked: ${toSingleLine(worked, MAX_COMMAND)}`)] : []),
  ];
}

function renderProblem(terminal: Terminal, problem: Problem, number: number, stored: number): string {
  const history = [`${describeFrequency(problem, stored)}.`, describeProgress(problem)];
  const title = `${problem.status === 'edited' ? 'Edited: ' : ''}${problem.title}`;
  return [
    colorize(terminal, 'bold', wrapText(terminal, title, `${number}. `, INDENT)),
    paragraph(terminal, history.filter(Boolean).join(' ')),
    ...renderEvidence(terminal, problem),
    ...(problem.status === 'open' ? [paragraph(terminal, `To do: ${problem.action}`)] : []),
  ].join('\n');
}

function renderBriefly(terminal: Terminal, problem: Problem): string {
  const { status, title, executions, lastAt, evidence, places } = problem;
  const label = status.replace(/^./, (first) => first.toUpperCase());
  const earliest = evidence.at(-1);
  const quote = earliest && places.length > 0 ? toSingleLine(formatQuote(earliest), MAX_BRIEF_QUOTE) : '';
  const runs = `${pluralize(executions.length, 'run')}, last ${shortId(executions[0] ?? '')} on ${formatLocalDate(lastAt)}`;
  const text = `${label}: ${title}${quote && ` (${quote})`}. ${runs}. ${describeProgress(problem) ?? ''}`;
  return colorize(terminal, 'dim', wrapText(terminal, text.trim(), '', INDENT));
}

function renderProblems(terminal: Terminal, skill: string, { problems, trouble }: Diagnosis): string {
  if (problems.length === 0)
    return trouble.runs > 0
      ? 'Problems: none yet. No cause of trouble is certain, or has come back.'
      : 'Problems: none found.';
  const inFull = problems.filter(({ status }) => status !== 'gone').slice(0, MAX_IN_FULL);
  const rest = problems.slice(inFull.length);
  const brief = rest.slice(0, MAX_IN_BRIEF).map((problem) => renderBriefly(terminal, problem));
  if (rest.length > MAX_IN_BRIEF) brief.push(`And ${rest.length - MAX_IN_BRIEF} more, which --json lists.`);
  const blocks = inFull.map((problem, index) => renderProblem(terminal, problem, index + 1, trouble.of));
  const heading = colorize(
    terminal,
    problems[0]?.status === 'open' ? 'red' : 'bold',
    `Problems: ${countProblems({ problems })}`,
  );
  const next =
    problems[0]?.status === 'open' && `Next: ${colorize(terminal, 'cyan', toSingleLine(skillCommand('fix', skill)))}`;
  return `${heading}\n${[...blocks, brief.join('\n'), next].filter(Boolean).join('\n\n')}\n`;
}

function renderOtherTrouble(terminal: Terminal, trouble: OtherTrouble): string {
  const { execution, at, kind, subject } = trouble;
  const withoutFolders = subject?.replace(/^(?:[a-z]:)?[/\\]\S*[/\\]/i, '');
  const about = withoutFolders && kind !== 'misfit' ? ` (${toSingleLine(withoutFolders, MAX_BRIEF_QUOTE)})` : '';
  const text = `${shortId(execution)}, ${formatLocalDate(at)}: ${INCIDENT_KINDS[kind].replace('the user', 'you')}${about}. ${formatQuote(trouble)}`;
  const opinion = trouble.opinion ? `\n${describeOpinion(trouble.opinion)}` : '';
  return wrapText(terminal, text.trim() + opinion, '  - ', '    ');
}

function renderTrouble(terminal: Terminal, skill: string, diagnosis: Diagnosis): string {
  const { trouble, otherTrouble, troubleInLoadedSkills: inLoaded, problems, secondLooks } = diagnosis;
  const shown = otherTrouble.slice(0, MAX_OTHER_TROUBLE);
  const sentences = [
    `Trouble: in ${trouble.runs} of ${pluralize(trouble.of, 'run')}.`,
    secondLooks > 0 && `A judge has taken a second look at ${pluralize(secondLooks, 'run')}.`,
    inLoaded > 0 && `In ${inLoaded}${trouble.runs > 0 ? ' more' : ''}, a skill that it loaded had trouble.`,
    shown.length > 0 && problems.length > 0 && 'Apart from the problems above:',
  ];
  const hasMore = inLoaded > 0 || trouble.runs > Math.max(1, shown.length);
  return [
    wrapText(terminal, sentences.filter(Boolean).join(' '), '', '  '),
    ...shown.map((each) => renderOtherTrouble(terminal, each)),
    ...(hasMore
      ? [`  List them: ${colorize(terminal, 'cyan', toSingleLine(formatCommand('history', '--trouble', skill)))}`]
      : []),
  ].join('\n');
}

/** The runs that `renderDiagnosis` tells of as interrupted. */
export function listShownInterruptions({ problems, otherTrouble }: Diagnosis): string[] {
  const isInterruption = ({ kind }: Problem | OtherTrouble): boolean => kind === 'interrupted';
  return [
    ...problems
      .slice(0, MAX_IN_FULL)
      .filter(isInterruption)
      .flatMap(({ executions }) => executions),
    ...otherTrouble
      .slice(0, MAX_OTHER_TROUBLE)
      .filter(isInterruption)
      .map(({ execution }) => execution),
  ];
}

/** Problems, troubled runs and cost. Empty when no run is stored. */
export function renderDiagnosis(terminal: Terminal, skill: string, diagnosis: Diagnosis): string {
  if (diagnosis.trouble.of === 0) return '';
  const cost = describeCost(diagnosis.cost) ?? 'No runs.';
  const label = diagnosis.costPeriod ? `Cost ${diagnosis.costPeriod}` : 'Cost';
  return [
    renderProblems(terminal, skill, diagnosis),
    renderTrouble(terminal, skill, diagnosis),
    wrapText(terminal, `${label}: ${cost}`, '', '  '),
  ].join('\n');
}
