import { formatLocalDate } from '../../../core/base/time.ts';
import type { BattleSummary } from '../../../core/domain/battle.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { markdownBlock, markdownCode, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { shortenHomePaths } from '../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding } from '../types.ts';
import { isDecision, type NewsSection, outlineAudit } from './outline.ts';
import { describeTable, FIGURE_COLUMNS, labelHealth } from './rows.ts';
import { TEAM_COLUMNS, TEAM_LEGEND, TEAM_TITLE, teamRows } from './team.ts';
import {
  auditHeadline,
  describeAuditScope,
  describeAuditSpending,
  describeSilence,
  describeSkillLocation,
  formatAgeLabel,
  messageAfterTitle,
  SEVERITY_WORDS,
} from './wording.ts';

/** Markdown renderers turn a bare URL into a link. Writing its colon or dot as a character reference prevents that. */
function preventAutolinks(markdown: string): string {
  return markdown.replace(/:(?=\/\/)|(?<=\bwww)\./gi, (sign) => `&#${sign.charCodeAt(0)};`);
}

function escapeProse(audit: Audit, text: string): string {
  return preventAutolinks(markdownText(shortenHomePaths(audit, text)));
}

function formatNextStep(audit: Audit, action: string): string {
  return `Next: ${markdownCode(shortenHomePaths(audit, action))}`;
}

function renderFinding(audit: Audit, finding: RankedFinding, { findings, action }: AuditDecision): string {
  const { skill, message, evidence, key } = finding;
  const isGrouped = findings.length > 1 || action !== null;
  const name = isGrouped && skill !== undefined ? `**${escapeProse(audit, skill)}**: ` : '';
  const label = isGrouped ? formatAgeLabel(audit, [finding]).toLowerCase() : '';
  const line = `- ${name}${escapeProse(audit, isGrouped ? message : messageAfterTitle(finding))} (${label && `${label}, `}key ${shortId(key)})`;
  if (finding.retire) return line;
  return [
    line,
    ...evidence.map((each) => `  - ${escapeProse(audit, each)}`),
    ...(action === null ? [`  - ${formatNextStep(audit, finding.action)}`] : []),
  ].join('\n');
}

function renderDecision(audit: Audit, decision: AuditDecision, heading: string): string {
  const { severity, title, advice, findings, action } = decision;
  const label = formatAgeLabel(audit, findings);
  const diff = findings.length === 1 ? (findings[0]?.diff ?? []) : [];
  return [
    `${heading} ${SEVERITY_WORDS[severity]}: ${escapeProse(audit, title)}${label && ` (${label.toLowerCase()})`}`,
    findings.map((finding) => renderFinding(audit, finding, decision)).join('\n'),
    ...(diff.length > 0 ? [markdownBlock(diff.join('\n'), 'diff')] : []),
    advice,
    ...(action === null ? [] : [formatNextStep(audit, action)]),
  ].join('\n\n');
}

function renderNews(audit: Audit, { title, lead, items }: NewsSection): string {
  const list = items.map(({ skill, text }) => `- **${escapeProse(audit, skill)}**: ${escapeProse(audit, text)}`);
  return [`## ${title}`, lead && escapeProse(audit, lead), list.join('\n')].filter(Boolean).join('\n\n');
}

function skillTable(audit: Audit): string {
  const rows = audit.rows.map((row) => {
    const place = describeSkillLocation(audit, row);
    const figures = FIGURE_COLUMNS.map(({ text }) => text(row));
    return [place ? `${row.name} (${place})` : row.name, row.status, labelHealth(row)?.word ?? '–', ...figures];
  });
  const titles = ['Skill', 'Status', 'Health', ...FIGURE_COLUMNS.map(({ title }) => title)];
  return `${describeTable(audit)}\n\n${preventAutolinks(markdownTable(titles, rows))}`;
}

function battleRow({ id, createdAt, ranAt, status, outcome }: BattleSummary): string[] {
  const scores = outcome.standings.map(({ name, score }) => (score === null ? name : `${name} ${Math.round(score)}`));
  const result = status === 'done' ? (outcome.winner ?? 'no clear winner') : '–';
  return [id, formatLocalDate(ranAt ?? createdAt), status, result, scores.join(', ')];
}

export function renderAuditMarkdown(audit: Audit): string {
  const { main, notes, remarks, older } = outlineAudit(audit);
  const silence = describeSilence(audit);
  const section = (title: string, parts: readonly string[]): string[] =>
    parts.length > 0 ? [`## ${title}`, ...parts] : [];
  const battles = markdownTable(['Battle', 'Day', 'Status', 'Winner', 'Scores'], audit.battles.map(battleRow));
  const render = (decision: AuditDecision): string => renderDecision(audit, decision, '###');
  const team = teamRows(audit).flat();
  return `${[
    `# Skill audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}`,
    ...(audit.madeUp ? ['A demo: these skills and their history are made up.'] : []),
    ...(silence ? [`**${silence}**`] : []),
    escapeProse(audit, `${describeAuditScope(audit)} ${describeAuditSpending(audit)}`),
    ...(audit.findings.length > 0
      ? ['To hide a finding until it gets worse, give its key to `skill-health dismiss`.']
      : []),
    ...main.map((part) => (isDecision(part) ? renderDecision(audit, part, '##') : renderNews(audit, part))),
    ...section('Worth knowing', [...remarks.map((remark) => escapeProse(audit, remark)), ...notes.map(render)]),
    ...section('Still open and no worse', older.map(render)),
    ...section('Skills', audit.rows.length > 0 ? [skillTable(audit)] : []),
    ...section(TEAM_TITLE, team.length > 0 ? [TEAM_LEGEND, preventAutolinks(markdownTable(TEAM_COLUMNS, team))] : []),
    ...section('Battles', audit.battles.length > 0 ? [preventAutolinks(battles)] : []),
  ].join('\n\n')}\n`;
}
