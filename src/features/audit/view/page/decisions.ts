import { pluralize } from '../../../../core/base/strings.ts';
import { formatLocalDate } from '../../../../core/base/time.ts';
import type { Severity } from '../../../../core/domain/finding-kinds.ts';
import { shortId } from '../../../../core/domain/invocation.ts';
import { shortenHomePaths, toSingleLine } from '../../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding } from '../../types.ts';
import { isDecision, type NewsSection, outlineAudit } from '../outline.ts';
import { formatAgeLabel, formatDismissCommand, messageAfterTitle, SEVERITY_WORDS } from '../wording.ts';
import { timelineChart } from './charts.ts';
import { commandLine, proseWithCode } from './command.ts';
import { type Html, html } from './html.ts';
import { createRowFinder, type RowFinder } from './skills.ts';

const MAX_SHOWN_PER_GROUP = 3;
const MAX_SHOWN_TO_RETIRE = 8;
/** Keeps the page small. The list of what to switch off is always whole, since its command is. */
const MAX_MEMBERS = 50;
const MAX_MESSAGE = 1500;
const SIGNS: Readonly<Record<Severity, string>> = { error: '■', warning: '▲', note: '○' };

interface View {
  readonly audit: Audit;
  readonly findRow: RowFinder;
}

function formatMessage({ audit }: View, text: string): string {
  return toSingleLine(shortenHomePaths(audit, text), MAX_MESSAGE);
}

function steps({ audit }: View, finding: RankedFinding, hasOwnCommand: boolean = true): Html {
  const next = hasOwnCommand && commandLine(audit, finding.action, `for finding ${shortId(finding.key)}`);
  return html`<div class="steps">${next}${commandLine(audit, formatDismissCommand(finding))}</div>`;
}

function listEvidence(view: View, { evidence, age, since }: RankedFinding): string[] {
  const open = age !== 'recent' && since < view.audit.at ? [`Open since ${formatLocalDate(since)}`] : [];
  return [...evidence, ...open].map((line) => formatMessage(view, line));
}

function diffBlock({ diff = [] }: RankedFinding): Html | false {
  const lines = diff.map((line) => {
    if (line[0] === '+') return html`<ins>${line}</ins>`;
    return line[0] === '-' ? html`<del>${line}</del>` : html`<span>${line}</span>`;
  });
  return lines.length > 0 && html`<pre class="diff">${lines}</pre>`;
}

function singleFinding(view: View, finding: RankedFinding, advice: string): Html {
  const found = view.findRow(finding);
  const declined = finding.kind === 'confirmed-decline' && found?.row.audited;
  const link = found && html`<a href="#${found.id}">${found.row.audited ? 'See its runs' : 'See its row'}</a>`;
  return html`<div class="${declined ? 'split' : 'plain'}"><div><p>${proseWithCode(view.audit, messageAfterTitle(finding))}</p>
    <ul class="evidence">${listEvidence(view, finding).map((line) => html`<li>${line}</li>`)}</ul>
    <p class="advice">${finding.kind !== 'problem' && advice} ${link}</p>${!declined && diffBlock(finding)}${steps(view, finding)}</div>${declined && html`<div>${timelineChart(declined.activity, view.audit.periods.chart)}${diffBlock(finding)}</div>`}</div>`;
}

function groupedFinding(view: View, finding: RankedFinding, hasOwnCommand: boolean): Html {
  const { skill, message, retire, listingTokens, key } = finding;
  const found = view.findRow(finding);
  const name =
    skill !== undefined && html`<b class="who">${found ? html`<a href="#${found.id}">${skill}</a>` : skill}</b> `;
  const label = formatAgeLabel(view.audit, [finding]);
  const start = html`${name}${label && html`<span class="new">${label}</span> `}${proseWithCode(view.audit, message)}`;
  if (retire)
    return html`<li><div>${start}</div><small>${pluralize(listingTokens ?? 0, 'token')} · key ${shortId(key)}</small></li>`;
  return html`<li><div>${start}<small>${listEvidence(view, finding).join(' · ')}</small>${diffBlock(finding)}</div>${steps(view, finding, hasOwnCommand)}</li>`;
}

function decisionBody(view: View, { findings, advice, action, isSwitchOff }: AuditDecision): Html {
  if (findings.length === 1 && action === null) return singleFinding(view, findings[0] as RankedFinding, advice);
  const members = (isSwitchOff ? findings : findings.slice(0, MAX_MEMBERS)).map((each) =>
    groupedFinding(view, each, action === null),
  );
  const limit = isSwitchOff ? MAX_SHOWN_TO_RETIRE : MAX_SHOWN_PER_GROUP;
  // Show a single extra finding, since a "1 more" link would take the same space.
  const shown = members.length === limit + 1 ? members.length : limit;
  const omitted = findings.length - members.length;
  return html`<p class="advice">${proseWithCode(view.audit, advice)}</p><ul class="members">${members.slice(0, shown)}</ul>${
    members.length > shown &&
    html`<details class="more"><summary>${findings.length - shown} more</summary><ul class="members">${members.slice(shown)}</ul>${
      omitted > 0 && html`<p class="quiet">The Markdown report has the other ${omitted}.</p>`
    }</details>`
  }${action !== null && commandLine(view.audit, action, `for the list with ${shortId(findings[0]?.key ?? '')}`)}`;
}

function decisionHeading({ audit }: View, { severity, title, findings }: AuditDecision): Html {
  const label = formatAgeLabel(audit, findings);
  return html`<span class="tag ${severity}"><span aria-hidden="true">${SIGNS[severity]}</span> ${SEVERITY_WORDS[severity]}</span> <span>${proseWithCode(audit, title)}</span>${label && html` <span class="new">${label}</span>`}`;
}

function newsCard(view: View, { title, lead, items }: NewsSection): Html {
  const lines = items.map(
    ({ skill, text }) => html`<li><b class="who">${skill}</b> ${proseWithCode(view.audit, text)}</li>`,
  );
  return html`<section class="card news"><h2>${title}</h2>${lead && html`<p>${lead}</p>`}${lines.length > 0 && html`<ul>${lines}</ul>`}</section>`;
}

export function decisionSections(audit: Audit): Html {
  const view = { audit, findRow: createRowFinder(audit) };
  const { main, notes, remarks, older } = outlineAudit(audit);
  const idOf = (decision: AuditDecision): string => `decision-${audit.decisions.indexOf(decision) + 1}`;
  const cards = main.map((each) =>
    isDecision(each)
      ? html`<section id="${idOf(each)}" class="card decision is-${each.severity}"><h2>${decisionHeading(view, each)}</h2>${decisionBody(view, each)}</section>`
      : newsCard(view, each),
  );
  const aside = (each: AuditDecision): Html =>
    html`<details id="${idOf(each)}" class="aside"><summary>${decisionHeading(view, each)}</summary>${decisionBody(view, each)}</details>`;
  const asides = [...notes.map(aside), ...remarks.map((remark) => html`<p>${remark}</p>`)];
  const olderCount = older.flatMap(({ findings }) => findings).length;
  return html`<div class="decisions">${cards}</div>
    ${asides.length > 0 && html`<h2>Worth knowing</h2><div class="card list">${asides}</div>`}
    ${olderCount > 0 && html`<details class="older"><summary>Still open and no worse: ${pluralize(olderCount, 'older finding')}</summary><div class="card list">${older.map(aside)}</div></details>`}`;
}
