import { pluralize } from '../../../core/base/strings.ts';
import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import type { TeamPassRate } from '../../../core/domain/team.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import type { Audit } from '../types.ts';

const REVISIONS_SHOWN = 3;
const SKILLS_IN_TERMINAL = 10;

export const TEAM_TITLE = "The team's use and pass rates";
export const TEAM_COLUMNS = ['Skill', 'Uses', 'Machines', 'Revision', 'Graded runs', 'Pass rate', 'Last graded run'];
export const TEAM_LEGEND =
  'Most used first. A pass rate is the share of grades that were met. * is the revision installed here.';

function revisionCells({ revision, installed, runs, passRate, lastAt }: TeamPassRate): string[] {
  return [`${revision ?? 'unknown'}${installed ? '*' : ''}`, `${runs}`, `${passRate}%`, formatLocalDate(lastAt)];
}

/** For each skill that the team uses, a row for its latest revisions and for the installed one. */
export function teamRows({ usage, team }: Audit): string[][][] {
  if (usage.team === null) return [];
  return [...usage.active, ...usage.stale].map(({ skill, scope, owner, path, count, machines }) => {
    const name = scope === 'project' ? `${skill} (${owner.split(/[/\\]/).at(-1)})` : skill;
    const [latest = ['–', '0', '–', '–'], ...earlier] = (team?.passRates ?? [])
      .filter((rate) => rate.path === path)
      .filter(({ installed }, index) => installed || index < REVISIONS_SHOWN)
      .map(revisionCells);
    return [[name, `${count}`, `${machines}`, ...latest], ...earlier.map((cells) => ['', '', '', ...cells])];
  });
}

/** The result of the push, as a sentence. Empty when no server is set. */
export function describeAuditPush({ team }: Audit): string {
  if (team === null) return '';
  if (team.pushed === null) return "Nothing was pushed: the team's server could not be used.";
  return team.pushed === 0
    ? "The team's server was up to date."
    : `It pushed ${pluralize(team.pushed, 'invocation')} to the team's server.`;
}

export function renderTeamSection(terminal: Terminal, audit: Audit): string[] {
  const skills = teamRows(audit);
  if (skills.length === 0) return [];
  const columns = TEAM_COLUMNS.map((title) => ({
    title,
    align: /Skill|Revision|Last/.test(title) ? undefined : ('right' as const),
    optional: title.startsWith('Last'),
  }));
  const more = skills.length - SKILLS_IN_TERMINAL;
  const lines = [
    colorize(terminal, 'bold', TEAM_TITLE),
    formatTable(terminal, columns, skills.slice(0, SKILLS_IN_TERMINAL).flat()),
    wrapText(terminal, `${TEAM_LEGEND}${more > 0 ? ` The report has ${pluralize(more, 'more skill')}.` : ''}`, '  '),
  ];
  return [lines.join('\n')];
}

export function auditTeamToJson({ team, usage }: Audit): object | null {
  const passRates = team?.passRates.map(({ lastAt, ...rate }) => ({ ...rate, lastTs: formatIsoTime(lastAt) }));
  return team && { ...team, machines: usage.team?.machines ?? null, passRates };
}
