import { formatLocalDate } from '../../../core/base/time.ts';
import { SEVERITY_STYLES } from '../../../core/domain/finding-kinds.ts';
import {
  colorize,
  displayPath,
  shortenHomePaths,
  stripControlChars,
  type Terminal,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding, ReportFiles } from '../types.ts';
import { renderTeamSection } from './team.ts';
import {
  auditHeadline,
  describeAuditScope,
  describeAuditSpending,
  formatNewLabel,
  SEVERITY_WORDS,
  splitDecisions,
} from './wording.ts';

const MAX_SHOWN_PER_GROUP = 3;
const MAX_NAMES_IN_NOTE = 5;
const MAX_MESSAGE = 700;
const INDENT = '   ';

function renderNextStep(terminal: Terminal, audit: Audit, { action }: RankedFinding, indent: string): string {
  return `${indent}Next: ${colorize(terminal, 'cyan', shortenHomePaths(audit, stripControlChars(action)).replaceAll('\n', ' '))}`;
}

function renderSingleFinding(terminal: Terminal, audit: Audit, finding: RankedFinding, advice: string): string[] {
  const renderParagraph = (text: string, hanging: string): string =>
    wrapText(terminal, toSingleLine(shortenHomePaths(audit, text), MAX_MESSAGE), INDENT, hanging);
  return [
    renderParagraph(finding.message, INDENT),
    ...finding.evidence.map((line) => colorize(terminal, 'dim', renderParagraph(line, `${INDENT}  `))),
    renderParagraph(advice, INDENT),
    renderNextStep(terminal, audit, finding, INDENT),
  ];
}

function renderGroup(terminal: Terminal, audit: Audit, { findings, advice }: AuditDecision): string[] {
  const shown = findings.slice(0, MAX_SHOWN_PER_GROUP).flatMap((finding) => {
    const text = `${finding.skill === undefined ? '' : `${finding.skill}: `}${shortenHomePaths(audit, finding.message)}`;
    return [
      wrapText(terminal, toSingleLine(text, MAX_MESSAGE), `${INDENT}- `, `${INDENT}  `),
      renderNextStep(terminal, audit, finding, `${INDENT}  `),
    ];
  });
  const more = findings.length - MAX_SHOWN_PER_GROUP;
  if (more > 0) shown.push(`${INDENT}- and ${more} more, in the report`);
  return [wrapText(terminal, advice, INDENT), ...shown];
}

function formatTitle(audit: Audit, decision: AuditDecision): string {
  const label = formatNewLabel(audit, decision);
  return `${toSingleLine(decision.title)}${label && ` [${label.toLowerCase()}]`}`;
}

function renderDecision(terminal: Terminal, audit: Audit, decision: AuditDecision, number: number): string {
  const { severity, findings, advice } = decision;
  const word = colorize(terminal, SEVERITY_STYLES[severity], `${SEVERITY_WORDS[severity]}:`);
  const alone = findings.length === 1 && findings[0];
  return [
    `${number}. ${word} ${colorize(terminal, 'bold', formatTitle(audit, decision))}`,
    ...(alone ? renderSingleFinding(terminal, audit, alone, advice) : renderGroup(terminal, audit, decision)),
  ].join('\n');
}

function renderNote(terminal: Terminal, audit: Audit, note: AuditDecision): string {
  const names = note.findings.flatMap(({ skill }) => skill ?? []);
  const first = note.findings[0] as RankedFinding;
  const more = names.length > MAX_NAMES_IN_NOTE ? ` and ${names.length - MAX_NAMES_IN_NOTE} more` : '';
  const listed = `${names.slice(0, MAX_NAMES_IN_NOTE).join(', ')}${more}.`;
  const detail = names.length > 1 ? listed : shortenHomePaths(audit, first.message);
  return `${wrapText(terminal, toSingleLine(`${formatTitle(audit, note)}: ${detail}`, MAX_MESSAGE), ' - ', INDENT)}\n${renderNextStep(terminal, audit, first, INDENT)}`;
}

/** With `quiet`, the findings alone, and nothing when there are none. */
export function renderAudit(
  terminal: Terminal,
  audit: Audit,
  reports: ReportFiles,
  { quiet }: { readonly quiet: boolean },
): string {
  const { toMake, notes } = splitDecisions(audit);
  const findings = toMake.map((decision, index) => renderDecision(terminal, audit, decision, index + 1));
  if (notes.length > 0) {
    const lines = notes.map((note) => renderNote(terminal, audit, note));
    findings.push([colorize(terminal, 'bold', 'Worth knowing'), ...lines].join('\n'));
  }
  if (quiet) return findings.join('\n\n');
  return [
    `${colorize(terminal, 'bold', `Audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}`)}\n${wrapText(terminal, shortenHomePaths(audit, describeAuditScope(audit)))}`,
    ...findings,
    ...renderTeamSection(terminal, audit),
    `${wrapText(terminal, `${describeAuditSpending(audit)} The report is also saved as .md and .json.`)}\nReport: ${displayPath(terminal, reports.html)}`,
  ].join('\n\n');
}
