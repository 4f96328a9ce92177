import { localDay } from '../../../core/base/time.ts';
import type { Severity } from '../../../core/domain/finding-kinds.ts';
import { inert, oneLine, paint, type Style, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import type { Audit, Decision, RankedFinding, ReportFiles } from '../types.ts';
import { renderTeamSection } from './audit-team.ts';
import {
  auditHeadline,
  describeNews,
  describeScope,
  describeSpending,
  newLabel,
  SEVERITY_WORDS,
  splitDecisions,
  withTilde,
} from './audit-words.ts';

const STYLES: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', note: 'dim' };
const SHOWN_OF_GROUP = 3;
const NAMED_IN_NOTE = 5;
const MAX_MESSAGE = 700;
const INDENT = '   ';

function nextStep(terminal: Terminal, audit: Audit, { action }: RankedFinding, indent: string): string {
  return `${indent}Next: ${paint(terminal, 'cyan', withTilde(audit, inert(action)).replaceAll('\n', ' '))}`;
}

function renderAlone(terminal: Terminal, audit: Audit, finding: RankedFinding, advice: string): string[] {
  const said = (text: string, hanging: string): string =>
    wrap(terminal, oneLine(withTilde(audit, text), MAX_MESSAGE), INDENT, hanging);
  return [
    said(finding.message, INDENT),
    ...finding.evidence.map((line) => paint(terminal, 'dim', said(line, `${INDENT}  `))),
    said(advice, INDENT),
    nextStep(terminal, audit, finding, INDENT),
  ];
}

function renderGroup(terminal: Terminal, audit: Audit, { findings, advice }: Decision): string[] {
  const shown = findings.slice(0, SHOWN_OF_GROUP).flatMap((finding) => {
    const text = `${finding.skill === undefined ? '' : `${finding.skill}: `}${withTilde(audit, finding.message)}`;
    return [
      wrap(terminal, oneLine(text, MAX_MESSAGE), `${INDENT}- `, `${INDENT}  `),
      nextStep(terminal, audit, finding, `${INDENT}  `),
    ];
  });
  const more = findings.length - SHOWN_OF_GROUP;
  return [
    wrap(terminal, advice, INDENT),
    ...shown,
    ...(more > 0 ? [`${INDENT}- and ${more} more, in the report`] : []),
  ];
}

function titleOf(audit: Audit, decision: Decision): string {
  const label = newLabel(audit, decision);
  return `${oneLine(decision.title)}${label && ` [${label.toLowerCase()}]`}`;
}

function renderDecision(terminal: Terminal, audit: Audit, decision: Decision, number: number): string {
  const { severity, findings, advice } = decision;
  const word = paint(terminal, STYLES[severity], `${SEVERITY_WORDS[severity]}:`);
  const alone = findings.length === 1 && findings[0];
  return [
    `${number}. ${word} ${paint(terminal, 'bold', titleOf(audit, decision))}`,
    ...(alone ? renderAlone(terminal, audit, alone, advice) : renderGroup(terminal, audit, decision)),
  ].join('\n');
}

function renderNote(terminal: Terminal, audit: Audit, note: Decision): string {
  const names = note.findings.flatMap(({ skill }) => skill ?? []);
  const first = note.findings[0] as RankedFinding;
  const more = names.length > NAMED_IN_NOTE ? ` and ${names.length - NAMED_IN_NOTE} more` : '';
  const detail =
    names.length > 1 ? `${names.slice(0, NAMED_IN_NOTE).join(', ')}${more}.` : withTilde(audit, first.message);
  return `${wrap(terminal, oneLine(`${titleOf(audit, note)}: ${detail}`, MAX_MESSAGE), ' - ', INDENT)}\n${nextStep(terminal, audit, first, INDENT)}`;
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
    `${wrap(terminal, `${describeSpending(audit)} The report is also kept as .md and .json.`)}\nReport: ${shownPath(terminal, reports.html)}`,
  ].join('\n\n');
}
