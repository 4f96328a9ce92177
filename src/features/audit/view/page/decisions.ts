import { localDay } from '../../../../core/base/time.ts';
import type { Severity } from '../../../../core/domain/finding-kinds.ts';
import { oneLine } from '../../../../core/text/terminal.ts';
import type { Audit, Decision, RankedFinding } from '../../types.ts';
import { newLabel, SEVERITY_WORDS, splitDecisions, withTilde } from '../audit-words.ts';
import { timeline } from './charts.ts';
import { type Html, html } from './html.ts';
import { skillId } from './skills.ts';

const SHOWN_OF_GROUP = 3;
const MAX_MESSAGE = 1500;
const SIGNS: Readonly<Record<Severity, string>> = { error: '■', warning: '▲', note: '○' };

function nextStep(action: string): Html {
  return html`<p class="command"><code>${action}</code><button class="copy" hidden>Copy</button></p>`;
}

function said(audit: Audit, text: string): string {
  return oneLine(withTilde(audit, text), MAX_MESSAGE);
}

function linkedName(audit: Audit, { skill: name, path }: RankedFinding, text: string | undefined = name): Html | null {
  const skill = audit.skills.find((each) => each.path === path);
  return skill ? html`<a href="#${skillId(audit, skill)}">${text}</a>` : null;
}

function age(audit: Audit, { isNew, since }: RankedFinding): string {
  if (audit.previousAt === null || isNew) return '';
  return `Open since ${localDay(since)}`;
}

function alone(audit: Audit, finding: RankedFinding, advice: string): Html {
  const declined = finding.kind === 'confirmed-decline' && audit.skills.find(({ path }) => path === finding.path);
  const link = linkedName(audit, finding, 'See its runs');
  return html`<div class="${declined ? 'split' : 'plain'}"><div><p>${said(audit, finding.message)}</p>
    <ul class="evidence">${[...finding.evidence, age(audit, finding)].map((line) => line && html`<li>${said(audit, line)}</li>`)}</ul>
    <p class="advice">${advice} ${link}</p>${nextStep(withTilde(audit, finding.action))}</div>${declined && timeline(declined.activity, audit.periods)}</div>`;
}

function member(audit: Audit, finding: RankedFinding): Html {
  const { skill, message, evidence, action, isNew } = finding;
  const name = skill !== undefined && html`<b class="who">${linkedName(audit, finding) ?? skill}</b> `;
  const lines = [...evidence, age(audit, finding)].filter(Boolean).map((line) => said(audit, line));
  return html`<li><div>${name}${isNew && audit.previousAt !== null && html`<span class="new">New</span> `}${said(audit, message)}<small>${lines.join(' · ')}</small></div>${nextStep(withTilde(audit, action))}</li>`;
}

function body(audit: Audit, { findings, advice }: Decision): Html {
  if (findings.length === 1) return alone(audit, findings[0] as RankedFinding, advice);
  const members = findings.map((finding) => member(audit, finding));
  // One more line takes no more room than the offer to show it.
  const shown = members.length === SHOWN_OF_GROUP + 1 ? members.length : SHOWN_OF_GROUP;
  const rest = members.slice(shown);
  return html`<p class="advice">${advice}</p><ul class="members">${members.slice(0, shown)}</ul>${
    rest.length > 0 &&
    html`<details class="more"><summary>${rest.length} more</summary><ul class="members">${rest}</ul></details>`
  }`;
}

function heading(audit: Audit, decision: Decision): Html {
  const { severity, title } = decision;
  const label = newLabel(audit, decision);
  return html`<span class="tag ${severity}"><span aria-hidden="true">${SIGNS[severity]}</span> ${SEVERITY_WORDS[severity]}</span> <span>${title}</span>${label && html` <span class="new">${label}</span>`}`;
}

export function decisionSections(audit: Audit): Html {
  const { toMake, notes } = splitDecisions(audit);
  const cards = toMake.map(
    (each) =>
      html`<li class="card decision is-${each.severity}"><h3>${heading(audit, each)}</h3>${body(audit, each)}</li>`,
  );
  const rows = notes.map(
    (each) => html`<details class="aside"><summary>${heading(audit, each)}</summary>${body(audit, each)}</details>`,
  );
  return html`<section id="decisions" aria-labelledby="decisions-title"><h2 id="decisions-title" class="unseen">Decisions</h2>
    ${cards.length > 0 && html`<ol class="decisions">${cards}</ol>`}
    ${rows.length > 0 && html`<h2>Worth knowing</h2><div class="card list">${rows}</div>`}</section>`;
}
