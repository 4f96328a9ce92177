import { formatCommand, pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { SEVERITY_STYLES } from '../../../core/domain/finding-kinds.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import {
  colorize,
  displayPath,
  fitLine,
  shortenHomePaths,
  stripControlChars,
  type Terminal,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding, ReportFiles } from '../types.ts';
import { isDecision, type NewsSection, outlineAudit } from './outline.ts';
import { renderTeamSection } from './team.ts';
import {
  auditHeadline,
  describeAuditScope,
  describeAuditSpending,
  describeSilence,
  formatAgeLabel,
  listSomeNames,
  messageAfterTitle,
  SEVERITY_WORDS,
} from './wording.ts';

const MAX_SHOWN_PER_GROUP = 3;
const MAX_SHOWN_TO_RETIRE = 10;
const MAX_NAMES_IN_NOTE = 5;
const MAX_DIFF_LINES = 12;
const MAX_MESSAGE = 700;
/** A longer command fills the screen. */
const MAX_COMMAND = 1500;
const INDENT = '   ';

export interface AuditViewOptions {
  /** The findings alone, and nothing when there are none. */
  readonly quiet: boolean;
  /** Nothing is folded or cut short. */
  readonly all?: boolean;
}

interface View extends AuditViewOptions {
  readonly terminal: Terminal;
  readonly audit: Audit;
}

function paragraph({ terminal, audit }: View, text: string, indent: string = INDENT, hanging: string = indent): string {
  return wrapText(terminal, toSingleLine(shortenHomePaths(audit, text), MAX_MESSAGE), indent, hanging);
}

function renderNextStep({ terminal, audit }: View, action: string, indent: string): string {
  return `${indent}Next: ${colorize(terminal, 'cyan', shortenHomePaths(audit, stripControlChars(action)).replaceAll('\n', ' '))}`;
}

function renderDiff({ terminal, all }: View, { diff = [] }: RankedFinding): string[] {
  const changed = diff.filter((line) => !/^( |@@|$)/.test(line));
  const shown = all || changed.length <= MAX_DIFF_LINES ? changed : [...changed.slice(0, MAX_DIFF_LINES), '…'];
  return shown.map((line) => {
    const text = fitLine(`${INDENT}  ${stripControlChars(line)}`, terminal.width);
    return colorize(terminal, line[0] === '-' ? 'red' : line[0] === '+' ? 'green' : 'dim', text);
  });
}

function renderEvidence(view: View, { evidence }: RankedFinding, indent: string): string[] {
  return evidence.map((line) => colorize(view.terminal, 'dim', paragraph(view, line, indent, `${indent}  `)));
}

function renderSingleFinding(view: View, finding: RankedFinding, advice: string): string[] {
  return [
    paragraph(view, messageAfterTitle(finding)),
    ...renderDiff(view, finding),
    ...renderEvidence(view, finding, INDENT),
    // A problem's message says what to do.
    ...(finding.kind === 'problem' ? [] : [paragraph(view, advice)]),
    renderNextStep(view, finding.action, INDENT),
  ];
}

function renderGroup(view: View, { findings, advice, action, isSwitchOff }: AuditDecision): string[] {
  const limit = view.all ? findings.length : isSwitchOff ? MAX_SHOWN_TO_RETIRE : MAX_SHOWN_PER_GROUP;
  const shown = findings.slice(0, limit).flatMap((finding) => {
    const text = `${finding.skill === undefined ? '' : `${finding.skill}: `}${finding.message}`;
    const line = `${paragraph(view, `${toSingleLine(text, MAX_MESSAGE - 20)} (key ${shortId(finding.key)})`, `${INDENT}- `, `${INDENT}  `)}`;
    const evidence = finding.kind === 'problem' ? renderEvidence(view, finding, `${INDENT}  `) : [];
    return [line, ...evidence, ...(action === null ? [renderNextStep(view, finding.action, `${INDENT}  `)] : [])];
  });
  if (findings.length > limit)
    shown.push(`${INDENT}- and ${findings.length - limit} more, in the report or with --all`);
  if (action === null) return [paragraph(view, advice), ...shown];
  const fits = view.all || action.length <= MAX_COMMAND;
  return [
    ...shown,
    paragraph(view, advice),
    fits ? renderNextStep(view, action, INDENT) : `${INDENT}The report has one command for all of them.`,
  ];
}

function formatTitle({ audit }: View, { title, findings }: AuditDecision): string {
  const label = formatAgeLabel(audit, findings);
  return `${toSingleLine(title)}${label && ` [${label.toLowerCase()}]`}`;
}

function renderDecision(view: View, decision: AuditDecision, number: number): string {
  const { severity, findings, advice, action } = decision;
  const word = colorize(view.terminal, SEVERITY_STYLES[severity], `${SEVERITY_WORDS[severity]}:`);
  const start = `${number}. ${SEVERITY_WORDS[severity]}: `;
  const alone = findings.length === 1 && action === null && findings[0];
  const title = paragraph(
    view,
    `${formatTitle(view, decision)}${alone ? ` (key ${shortId(alone.key)})` : ''}`,
    ' '.repeat(start.length),
    INDENT,
  );
  return [
    `${number}. ${word} ${colorize(view.terminal, 'bold', title.slice(start.length))}`,
    ...(alone ? renderSingleFinding(view, alone, advice) : renderGroup(view, decision)),
  ].join('\n');
}

function renderNews(view: View, { title, lead, items }: NewsSection): string {
  return [
    colorize(view.terminal, 'bold', title),
    ...(lead === null ? [] : [paragraph(view, lead)]),
    ...items.map(({ skill, text }) => paragraph(view, `${skill}: ${text}`, `${INDENT}- `, `${INDENT}  `)),
  ].join('\n');
}

function renderNote(view: View, note: AuditDecision): string {
  const names = note.findings.flatMap(({ skill }) => skill ?? []);
  const first = note.findings[0] as RankedFinding;
  const detail = names.length > 1 ? `${listSomeNames(names, MAX_NAMES_IN_NOTE)}.` : first.message;
  // Plain `lint` would leave out other projects' skills.
  const files = note.findings.slice(0, MAX_NAMES_IN_NOTE).flatMap(({ path }) => path ?? []);
  const action = note.kind === 'lint-warning' ? formatCommand('lint', ...files) : first.action;
  return `${paragraph(view, `${formatTitle(view, note)}: ${detail}`, ' - ', INDENT)}\n${renderNextStep(view, action, INDENT)}`;
}

function renderOlder(view: View, older: readonly AuditDecision[]): string[] {
  const findings = older.flatMap((each) => each.findings);
  if (findings.length === 0) return [];
  const names = [...new Set(findings.flatMap(({ skill }) => skill ?? []))];
  const about = names.length > 0 ? `, about ${listSomeNames(names, MAX_NAMES_IN_NOTE)}` : '';
  return [
    paragraph(
      view,
      `Still open and no worse: ${pluralize(findings.length, 'older finding')}${about}. To read more, add --all.`,
      '',
    ),
  ];
}

function renderBody(view: View): string[] {
  const { main, notes, remarks, older } = outlineAudit(view.audit);
  const parts = [...main.filter((part) => isDecision(part) || !view.quiet), ...(view.all ? [...notes, ...older] : [])];
  const decisions = parts.filter(isDecision);
  const asides = [
    ...(view.all ? [] : notes).map((note) => renderNote(view, note)),
    ...remarks.map((remark) => paragraph(view, remark, ' - ', INDENT)),
  ];
  return [
    ...parts.map((part) =>
      isDecision(part) ? renderDecision(view, part, decisions.indexOf(part) + 1) : renderNews(view, part),
    ),
    ...(asides.length > 0 ? [[colorize(view.terminal, 'bold', 'Worth knowing'), ...asides].join('\n')] : []),
    ...(view.all ? [] : renderOlder(view, older)),
    ...(decisions.length > 0 && !view.quiet
      ? ['To hide a finding until it gets worse: skill-health dismiss <key>']
      : []),
  ];
}

export function renderAudit(terminal: Terminal, audit: Audit, reports: ReportFiles, options: AuditViewOptions): string {
  const view = { ...options, terminal, audit };
  if (options.quiet) return renderBody(view).join('\n\n');
  const silence = describeSilence(audit);
  return [
    ...(silence ? [colorize(terminal, 'yellow', wrapText(terminal, silence))] : []),
    `${colorize(terminal, 'bold', `Audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}`)}\n${wrapText(terminal, shortenHomePaths(audit, describeAuditScope(audit)))}`,
    ...renderBody(view),
    ...renderTeamSection(terminal, audit),
    `${wrapText(terminal, `${describeAuditSpending(audit)} The report is also saved as .md and .json.`)}\nReport: ${displayPath(terminal, reports.html)}`,
  ].join('\n\n');
}
