import { localDay } from '../../../core/base/time.ts';
import type { Severity } from '../../../core/domain/finding-kinds.ts';
import { inert, oneLine, paint, type Style, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import type { Audit, Decision, RankedFinding, ReportFiles } from '../types.ts';
import { renderTeamSection } from './team.ts';
import {
  auditHeadline,
  describeNews,
  describeScope,
  describeSpending,
  newLabel,
  SEVERITY_WORDS,
  splitDecisions,
  withTilde,
} from './wording.ts';

const STYLES: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', note: 'dim' };
const MAX_SHOWN_PER_GROUP = 3;
const MAX_NAMES_IN_NOTE = 5;
const MAX_MESSAGE = 700;
const INDENT = '   ';

function renderNextStep(terminal: Terminal, audit: Audit, { action }: RankedFinding, indent: string): string {
  return `${indent}Next: ${paint(terminal, 'cyan', withTilde(audit, inert(action)).replaceAll('\n', ' '))}`;
}

function renderSingleFinding(terminal: Terminal, audit: Audit, finding: RankedFinding, advice: string): string[] {
  const renderParagraph = (text: string, hanging: string): string =>
    wrap(terminal, oneLine(withTilde(audit, text), MAX_MESSAGE), INDENT, hanging);
  return [
    renderParagraph(finding.message, INDENT),
    ...finding.evidence.map((line) => paint(terminal, 'dim', renderParagraph(line, `${INDENT}  `))),
    renderParagraph(advice, INDENT),
    renderNextStep(terminal, audit, finding, INDENT),
  ];
}

function renderGroup(terminal: Terminal, audit: Audit, { findings, advice }: Decision): string[] {
  const shown = findings.slice(0, MAX_SHOWN_PER_GROUP).flatMap((finding) => {
    const text = `${finding.skill === undefined ? '' : `${finding.skill}: `}${withTilde(audit, finding.message)}`;
    return [
      wrap(terminal, oneLine(text, MAX_MESSAGE), `${INDENT}- `, `${INDENT}  `),
      renderNextStep(terminal, audit, finding, `${INDENT}  `),
    ];
  });
  const more = findings.length - MAX_SHOWN_PER_GROUP;
  return [
    wrap(terminal, advice, INDENT),
    ...shown,
    ...(more > 0 ? [`${INDENT}- and ${more} more, in the report`] : []),
  ];
}

function formatTitle(audit: Audit, decision: Decision): string {
  const label = newLabel(audit, decision);
  return `${oneLine(decision.title)}${label && ` [${label.toLowerCase()}]`}`;
}

function renderDecision(terminal: Terminal, audit: Audit, decision: Decision, number: number): string {
  const { severity, findings, advice } = decision;
  const word = paint(terminal, STYLES[severity], `${SEVERITY_WORDS[severity]}:`);
  const alone = findings.length === 1 && findings[0];
  return [
    `${number}. ${word} ${paint(terminal, 'bold', formatTitle(audit, decision))}`,
    ...(alone ? renderSingleFinding(terminal, audit, alone, advice) : renderGroup(terminal, audit, decision)),
  ].join('\n');
}

function renderNote(terminal: Terminal, audit: Audit, note: Decision): string {
  const names = note.findings.flatMap(({ skill }) => skill ?? []);
  const first = note.findings[0] as RankedFinding;
  const more = names.length > MAX_NAMES_IN_NOTE ? ` and ${names.length - MAX_NAMES_IN_NOTE} more` : '';
  const detail =
    names.length > 1 ? `${names.slice(0, MAX_NAMES_IN_NOTE).join(', ')}${more}.` : withTilde(audit, first.message);
  return `${wrap(terminal, oneLine(`${formatTitle(audit, note)}: ${detail}`, MAX_MESSAGE), ' - ', INDENT)}\n${renderNextStep(terminal, audit, first, INDENT)}`;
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
    findings.push(
      [paint(terminal, 'bold', 'Worth knowing'), ...notes.map((note) => renderNote(terminal, audit, note))].join('\n'),
    );
  }
  if (quiet) return findings.join('\n\n');
  return [
    `${paint(terminal, 'bold', `Audit of ${localDay(audit.at)}: ${auditHeadline(audit)}`)}\n${wrap(terminal, withTilde(audit, `${describeScope(audit)} ${describeNews(audit)}`))}`,
    ...findings,
    ...renderTeamSection(terminal, audit),
    `${wrap(terminal, `${describeSpending(audit)} The report is also saved as .md and .json.`)}\nReport: ${shownPath(terminal, reports.html)}`,
  ].join('\n\n');
}
