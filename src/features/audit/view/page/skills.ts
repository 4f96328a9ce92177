import { localDay } from '../../../../core/base/time.ts';
import { counted } from '../../../../core/base/strings.ts';
import type { Audit, AuditedSkill } from '../../types.ts';
import { compact, percent, placeOf, withTilde } from '../wording.ts';
import { sparkline, timeline } from './charts.ts';
import { GRID_LEGEND, grid } from './assertion-grid.ts';
import { type Html, html } from './html.ts';

const SHOWN_SKILLS = 15;
const SUITE_LABELS: Readonly<Record<string, string>> = {
  general: 'the general suite, which shows only whether runs went smoothly',
  starter: 'a starter suite',
};

/** Ids are numbers, so that no name is ever part of one. */
export function skillId(audit: Audit, skill: AuditedSkill): string {
  return `skill-${audit.skills.indexOf(skill) + 1}`;
}

function healthBadge({ assessment }: AuditedSkill): { readonly tone: string; readonly word: string } {
  if (assessment === null) return { tone: 'error', word: '■ not assessed' };
  if (assessment.alarm === 'confirmed') return { tone: 'error', word: '■ confirmed decline' };
  if (assessment.health === 'unknown') return { tone: 'note', word: '○ too little graded' };
  if (assessment.health === 'healthy') return { tone: 'good', word: '✓ healthy' };
  return { tone: 'warning', word: `▲ ${assessment.health}${assessment.alarm === 'suspected' ? ', unconfirmed' : ''}` };
}

function skillDetails(audit: Audit, { activity, assessment, path }: AuditedSkill): Html {
  const { total, lastAt, inputTokens, outputTokens } = activity;
  const sentences = [
    `${counted(total, 'use')} in all${lastAt === null ? '' : `, the last on ${localDay(lastAt)}`}.`,
    inputTokens + outputTokens > 0 && `${compact(inputTokens)} tokens in and ${compact(outputTokens)} out in 30 days.`,
    assessment && `Graded on ${SUITE_LABELS[assessment.suite.origin] ?? 'its own suite'}.`,
  ];
  return html`<p class="quiet facts">${sentences.filter(Boolean).join(' ')}${path !== null && html` <span class="path">${withTilde(audit, path)}</span>`}</p>`;
}

function skillRow(audit: Audit, skill: AuditedSkill): Html {
  const { name, activity, assessment } = skill;
  const id = skillId(audit, skill);
  const { tone, word } = healthBadge(skill);
  const place = placeOf(audit, skill);
  return html`<details class="skill" id="${id}"${skill === audit.skills[0] && html` open`}><summary>
    <span class="name">${name}${place && html` <small>${place}</small>`}</span>${sparkline(activity)}
    <span class="uses">${counted(activity.recent, 'use')}</span>
    <span class="rate"><span class="unseen">pass rate </span>${percent(assessment?.passRate)}</span>
    <span class="state ${tone}">${word}</span></summary>
    <div class="body">${timeline(activity, audit.periods)}<div class="scroll">${assessment && grid(id, assessment)}</div>${skillDetails(audit, skill)}</div>
    </details>`;
}

export function skillsSection(audit: Audit): Html | false {
  const rows = audit.skills.map((skill) => skillRow(audit, skill));
  const rest = rows.slice(SHOWN_SKILLS);
  return (
    rows.length > 0 &&
    html`<section id="skills" aria-labelledby="skills-title"><h2 id="skills-title">Use and health</h2>
      <p class="quiet">Most used first. Open a skill for its history and its latest runs, and any cell there for the evidence: ${GRID_LEGEND}.</p>
      ${rest.length > 0 && html`<p id="finder" hidden><input type="search" aria-label="Find a skill" placeholder="Find a skill"> <span role="status" class="quiet"></span></p>`}
      <div class="card list"><div class="head" aria-hidden="true"><span class="name">Skill</span><span class="spark">Use over time</span><span class="uses">30 days</span><span class="rate">Pass rate</span><span class="state">Health</span></div>
      ${rows.slice(0, SHOWN_SKILLS)}
      ${rest.length > 0 && html`<details class="more" id="more-skills"><summary>${counted(rest.length, 'more skill')}</summary>${rest}</details>`}</div>
      </section>`
  );
}
