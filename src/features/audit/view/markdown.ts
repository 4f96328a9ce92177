import { formatLocalDate } from '../../../core/base/time.ts';
import { summarizeHealth } from '../../../core/domain/assessment.ts';
import type { BattleSummary } from '../../../core/domain/battle.ts';
import { markdownCode, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { shortenHomePaths } from '../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding } from '../types.ts';
import { TEAM_COLUMNS, TEAM_LEGEND, TEAM_TITLE, teamRows } from './team.ts';
import {
  auditHeadline,
  describeAuditScope,
  describeAuditSpending,
  describeListingTokens,
  describeSkillLocation,
  formatCompactNumber,
  formatNewLabel,
  formatPassRate,
  SEVERITY_WORDS,
  splitDecisions,
} from './wording.ts';

/** Markdown renderers turn a bare URL into a link. Writing its colon or dot as a character reference prevents that. */
function preventAutolinks(markdown: string): string {
  return markdown.replace(/:(?=\/\/)|(?<=\bwww)\./gi, (sign) => `&#${sign.charCodeAt(0)};`);
}

function escapeProse(audit: Audit, text: string): string {
  return preventAutolinks(markdownText(shortenHomePaths(audit, text)));
}

function renderFinding(audit: Audit, finding: RankedFinding, isGrouped: boolean): string {
  const { skill, message, evidence, action, isNew } = finding;
  const name = isGrouped && skill !== undefined ? `**${escapeProse(audit, skill)}**: ` : '';
  const mark = isGrouped && isNew && audit.previousAt !== null ? ' (new)' : '';
  return [
    `- ${name}${escapeProse(audit, message)}${mark}`,
    ...evidence.map((line) => `  - ${escapeProse(audit, line)}`),
    `  - Next: ${markdownCode(shortenHomePaths(audit, action))}`,
  ].join('\n');
}

function renderDecision(audit: Audit, decision: AuditDecision): string {
  const { severity, title, advice, findings } = decision;
  const label = formatNewLabel(audit, decision);
  return [
    `### ${SEVERITY_WORDS[severity]}: ${escapeProse(audit, title)}${label && ` (${label.toLowerCase()})`}`,
    advice,
    findings.map((finding) => renderFinding(audit, finding, findings.length > 1)).join('\n'),
  ].join('\n\n');
}

function skillTable(audit: Audit): string {
  const rows = audit.skills.map((skill) => {
    const { name, activity, assessment } = skill;
    const place = describeSkillLocation(audit, skill);
    return [
      place ? `${name} (${place})` : name,
      `${activity.recent}`,
      activity.lastAt === null ? '–' : formatLocalDate(activity.lastAt),
      formatPassRate(assessment?.passRate),
      assessment ? summarizeHealth(assessment) : 'not assessed',
      assessment?.alarm ?? '–',
      formatCompactNumber(activity.inputTokens),
      formatCompactNumber(activity.outputTokens),
    ];
  });
  const titles = ['Skill', 'Uses', 'Last use', 'Pass rate', 'Health', 'Alarm', 'Tokens in', 'Tokens out'];
  return `Uses and tokens are of the last 30 days. ${describeListingTokens(audit)}\n\n${preventAutolinks(markdownTable(titles, rows))}`;
}

function battleRow({ id, createdAt, ranAt, status, outcome }: BattleSummary): string[] {
  const scores = outcome.standings.map(({ name, score }) => (score === null ? name : `${name} ${Math.round(score)}`));
  const result = status === 'done' ? (outcome.winner ?? 'no clear winner') : '–';
  return [id, formatLocalDate(ranAt ?? createdAt), status, result, scores.join(', ')];
}

export function renderAuditMarkdown(audit: Audit): string {
  const { toMake, notes } = splitDecisions(audit);
  const section = (title: string, parts: readonly string[]): string[] =>
    parts.length > 0 ? [`## ${title}`, ...parts] : [];
  const battles = markdownTable(['Battle', 'Day', 'Status', 'Winner', 'Scores'], audit.battles.map(battleRow));
  const render = (decision: AuditDecision): string => renderDecision(audit, decision);
  const team = teamRows(audit).flat();
  return `${[
    `# Skill audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}`,
    ...(audit.madeUp ? ['A demo: these skills and their history are made up.'] : []),
    escapeProse(audit, `${describeAuditScope(audit)} ${describeAuditSpending(audit)}`),
    ...section('Decisions', toMake.map(render)),
    ...section('Worth knowing', notes.map(render)),
    ...section('Skills in use', audit.skills.length > 0 ? [skillTable(audit)] : []),
    ...section(TEAM_TITLE, team.length > 0 ? [TEAM_LEGEND, preventAutolinks(markdownTable(TEAM_COLUMNS, team))] : []),
    ...section('Battles', audit.battles.length > 0 ? [preventAutolinks(battles)] : []),
  ].join('\n\n')}\n`;
}
