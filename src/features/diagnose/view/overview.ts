import { nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import type { CostSummary } from '../../../core/domain/cost-summary.ts';
import type { KnownDecline } from '../../../core/domain/decline.ts';
import { skillCommand } from '../../../core/domain/finding.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { listOpenProblems, type Problem, weighProblem } from '../../../core/domain/problem.ts';
import { sum } from '../../../core/stats/sum.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { DiagnosedSkill } from '../diagnose-all.ts';
import { describeOutlierRun, formatRunCost } from './cost.ts';
import {
  countProblems,
  describeFrequency,
  describeKnownDecline,
  formatPlace,
  formatQuote,
  pickQuotes,
} from './problem-wording.ts';

const MAX_PROBLEMS = 5;
const MAX_ROWS = 15;
const MAX_DETAIL = 160;
/** More than any problem weighs, so that those of installed skills come first. */
const INSTALLED_WEIGHT = 10;
const INDENT = '   ';

function formatTotal({ runs, totalUsd, lowOutputRuns, unpricedRuns }: CostSummary): string {
  return runs === 0 ? '-' : formatRunCost({ costUsd: totalUsd, lowOutput: lowOutputRuns + unpricedRuns > 0 });
}

const hasNamesake = (skill: string, all: readonly DiagnosedSkill[]): boolean =>
  all.filter((other) => other.skill === skill).length > 1;

/** Skills of one name are told apart by their project. */
function labelSkill({ skill, project }: DiagnosedSkill, all: readonly DiagnosedSkill[]): string {
  return hasNamesake(skill, all) && project !== null ? `${skill} (${project.split(/[/\\]/).at(-1)})` : skill;
}

function renderProblem(terminal: Terminal, heading: string, number: number, problem: Problem, stored: number): string {
  const [place] = problem.places.filter(({ revision }) => revision === null);
  const spoken = pickQuotes(problem, 1).find(({ byUser }) => byUser);
  const output = problem.kind === 'command-failed' ? problem.evidence[0] : undefined;
  const quoted = spoken ?? output;
  const summary = `${describeFrequency(problem, stored)}. ${quoted ? toSingleLine(formatQuote(quoted), MAX_DETAIL) : ''}`;
  return [
    colorize(terminal, 'bold', wrapText(terminal, `${toSingleLine(heading)}: ${problem.title}`, `${number}. `, INDENT)),
    wrapText(terminal, summary, INDENT),
    ...(place ? [INDENT + colorize(terminal, 'cyan', displayPath(terminal, formatPlace(place)))] : []),
  ].join('\n');
}

/** Each skill's most pressing problem, so that one skill cannot fill the list. */
function renderTopProblems(terminal: Terminal, skills: readonly DiagnosedSkill[]): string {
  const firsts = skills.flatMap((skill) =>
    listOpenProblems(skill)
      .slice(0, 1)
      .map((problem) => ({ skill, problem })),
  );
  const rank = ({ skill, problem }: (typeof firsts)[number]): number =>
    (skill.path === null ? 0 : INSTALLED_WEIGHT) + weighProblem(problem);
  return firsts
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, MAX_PROBLEMS)
    .map(({ skill, problem }, index) =>
      renderProblem(terminal, labelSkill(skill, skills), index + 1, problem, skill.trouble.of),
    )
    .join('\n');
}

function renderTable(terminal: Terminal, skills: readonly DiagnosedSkill[]): string {
  const rows = skills
    .slice(0, MAX_ROWS)
    .map((each) => [
      labelSkill(each, skills),
      countProblems(each) || '-',
      `${each.trouble.runs} of ${each.trouble.of}`,
      formatTotal(each.cost),
      formatLocalDate(each.lastAt),
      each.deniedProject ? 'project cannot be read' : each.path === null ? 'not installed' : '',
    ]);
  const columns = [
    { title: 'Skill' },
    { title: 'Problems' },
    { title: 'Trouble', align: 'right' },
    { title: 'Cost', align: 'right', optional: true },
    { title: 'Last run', optional: true },
    { title: '', optional: true },
  ] as const;
  const rest = skills.slice(MAX_ROWS);
  const troubled = sum(rest.map(({ trouble }) => trouble.runs));
  const more = `And ${pluralize(rest.length, 'more skill')}, with ${troubled > 0 ? `trouble in ${pluralize(troubled, 'run')}` : 'no trouble'}. --json lists all.`;
  return formatTable(terminal, columns, rows) + (rest.length > 0 ? `\n${wrapText(terminal, more, '  ')}` : '');
}

function describeCosts(skills: readonly DiagnosedSkill[]): string {
  const [costliest] = skills.toSorted((a, b) => (b.cost.totalUsd ?? 0) - (a.cost.totalUsd ?? 0));
  const period = skills[0]?.costPeriod;
  const hasMark = skills.some(({ cost }) => formatTotal(cost).endsWith('+'));
  const basis = `Costs${period ? ` (${period})` : ''} are at ${skills.some(({ cost }) => cost.ownPrices) ? 'your configured prices, else ' : ''}list price${hasMark ? '; + means at least' : ''}.`;
  if (!costliest?.cost.totalUsd || skills.length === 1) return basis;
  const { cost, skill } = costliest;
  return [basis, `The costliest is ${skill} (${formatTotal(cost)}).`, describeOutlierRun(cost)]
    .filter(Boolean)
    .join(' ');
}

/** A name that several skills share might give another of them, so one of its runs stands for it. */
function chooseNext(skills: readonly DiagnosedSkill[], declines: readonly KnownDecline[]): string {
  const [first] = skills;
  if (!first || (declines[0] && listOpenProblems(first).length === 0)) return declines[0]?.skill ?? '';
  const run = first.problems[0]?.executions[0] ?? first.otherTrouble[0]?.execution;
  return run && hasNamesake(first.skill, skills) ? shortId(run) : first.skill;
}

/** What went wrong across all skills. `skills` is not empty, and those that most need attention come first. */
export function renderOverview(
  terminal: Terminal,
  skills: readonly DiagnosedSkill[],
  declines: readonly KnownDecline[],
  agent?: string,
): string {
  const open = skills.flatMap(listOpenProblems).length;
  const [troubled, runs] = [
    sum(skills.map(({ trouble }) => trouble.runs)),
    sum(skills.map(({ trouble }) => trouble.of)),
  ];
  const headline = `${open > 0 ? pluralize(open, 'open problem') : 'No open problems'}, and trouble in ${troubled} of ${pluralize(runs, 'run')} of ${pluralize(skills.length, 'skill')}${agent ? ` in ${nameAgent(agent)}` : ''}`;
  const next = skillCommand('assess', chooseNext(skills, declines));
  return [
    colorize(terminal, 'bold', wrapText(terminal, headline)),
    renderTopProblems(terminal, skills),
    declines
      .map((each) => colorize(terminal, 'red', wrapText(terminal, describeKnownDecline(each), '', INDENT)))
      .join('\n'),
    renderTable(terminal, skills),
    wrapText(terminal, describeCosts(skills)),
    `Next: ${colorize(terminal, 'cyan', toSingleLine(agent ? next.replace(' assess ', ` assess --agent ${agent} `) : next))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
