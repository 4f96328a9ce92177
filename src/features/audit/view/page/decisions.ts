import { formatLocalDate } from '../../../../core/base/time.ts';
import type { Severity } from '../../../../core/domain/finding-kinds.ts';
import { shortenHomePaths, toSingleLine } from '../../../../core/text/terminal.ts';
import type { Audit, AuditDecision, RankedFinding } from '../../types.ts';
import { formatNewLabel, SEVERITY_WORDS, splitDecisions } from '../wording.ts';
import { timelineChart } from './charts.ts';
import { type Html, html } from './html.ts';
import { skillElementId } from './skills.ts';

const MAX_SHOWN_PER_GROUP = 3;
const MAX_MESSAGE = 1500;
const SIGNS: Readonly<Record<Severity, string>> = { error: '■', warning: '▲', note: '○' };

function nextStep(audit: Audit, action: string): Html {
  return html`<p class="command"><code>${shortenHomePaths(audit, action)}</code><button class="copy" hidden>Copy</button></p>`;
}

function formatMessage(audit: Audit, text: string): string {
  return toSingleLine(shortenHomePaths(audit, text), MAX_MESSAGE);
}

function linkedName(audit: Audit, { skill: name, path }: RankedFinding, text: string | undefined = name): Html | null {
  const skill = audit.skills.find((each) => each.path === path);
  return skill ? html`<a href="#${skillElementId(audit, skill)}">${text}</a>` : null;
}

function describeAge(audit: Audit, { isNew, since }: RankedFinding): string {
  return audit.previousAt === null || isNew ? '' : `Open since ${formatLocalDate(since)}`;
}

function singleFinding(audit: Audit, finding: RankedFinding, advice: string): Html {
  const declined = finding.kind === 'confirmed-decline' && audit.skills.find(({ path }) => path === finding.path);
  const link = linkedName(audit, finding, 'See its runs');
  return html`<div class="${declined ? 'split' : 'plain'}"><div><p>${formatMessage(audit, finding.message)}</p>
    <ul class="evidence">${[...finding.evidence, describeAge(audit, finding)].map((line) => line && html`<li>${formatMessage(audit, line)}</li>`)}</ul>
    <p class="advice">${advice} ${link}</p>${nextStep(audit, finding.action)}</div>${declined && timelineChart(declined.activity, audit.periods)}</div>`;
}

function groupedFinding(audit: Audit, finding: RankedFinding): Html {
  const { skill, message, evidence, action, isNew } = finding;
  const name = skill !== undefined && html`<b class="who">${linkedName(audit, finding) ?? skill}</b> `;
  const lines = [...evidence, describeAge(audit, finding)].filter(Boolean).map((line) => formatMessage(audit, line));
  return html`<li><div>${name}${isNew && audit.previousAt !== null && html`<span class="new">New</span> `}${formatMessage(audit, message)}<small>${lines.join(' · ')}</small></div>${nextStep(audit, action)}</li>`;
}

function decisionBody(audit: Audit, { findings, advice }: AuditDecision): Html {
  if (findings.length === 1) return singleFinding(audit, findings[0] as RankedFinding, advice);
  const members = findings.map((finding) => groupedFinding(audit, finding));
  // Show a single extra finding, since a "1 more" link would take the same space.
  const shown = members.length === MAX_SHOWN_PER_GROUP + 1 ? members.length : MAX_SHOWN_PER_GROUP;
  const rest = members.slice(shown);
  return html`<p class="advice">${advice}</p><ul class="members">${members.slice(0, shown)}</ul>${
    rest.length > 0 &&
    html`<details class="more"><summary>${rest.length} more</summary><ul class="members">${rest}</ul></details>`
  }`;
}

function decisionHeading(audit: Audit, decision: AuditDecision): Html {
  const { severity, title } = decision;
  const label = formatNewLabel(audit, decision);
  return html`<span class="tag ${severity}"><span aria-hidden="true">${SIGNS[severity]}</span> ${SEVERITY_WORDS[severity]}</span> <span>${title}</span>${label && html` <span class="new">${label}</span>`}`;
}

export function decisionSections(audit: Audit): Html {
  const { toMake, notes } = splitDecisions(audit);
  const cards = toMake.map(
    (each) =>
      html`<li class="card decision is-${each.severity}"><h3>${decisionHeading(audit, each)}</h3>${decisionBody(audit, each)}</li>`,
  );
  const rows = notes.map(
    (each) =>
      html`<details class="aside"><summary>${decisionHeading(audit, each)}</summary>${decisionBody(audit, each)}</details>`,
  );
  return html`<section id="decisions" aria-labelledby="decisions-title"><h2 id="decisions-title" class="unseen">Decisions</h2>
    ${cards.length > 0 && html`<ol class="decisions">${cards}</ol>`}
    ${rows.length > 0 && html`<h2>Worth knowing</h2><div class="card list">${rows}</div>`}</section>`;
}
