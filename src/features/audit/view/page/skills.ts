import { pluralize } from '../../../../core/base/strings.ts';
import { formatLocalDate } from '../../../../core/base/time.ts';
import { hasRealSuite, isFailingFromStart, summarizeHealth } from '../../../../core/domain/assessment.ts';
import { listOpenProblems } from '../../../../core/domain/problem.ts';
import { isBelowHealthy } from '../../../../core/domain/verdict.ts';
import { shortenHomePaths } from '../../../../core/text/terminal.ts';
import type { Audit, AuditedSkill } from '../../types.ts';
import { describeSkillLocation, formatCompactNumber, formatPassRate } from '../wording.ts';
import { assertionGrid, GRID_LEGEND } from './assertion-grid.ts';
import { sparkline, timelineChart } from './charts.ts';
import { type Html, html } from './html.ts';

const SHOWN_SKILLS = 15;
const SUITE_LABELS: Readonly<Record<string, string>> = {
  general: 'the general suite, which shows only whether runs went smoothly',
  starter: 'a starter suite',
};

/** Ids are numbers, so that no name is ever part of one. */
export function skillElementId(audit: Audit, skill: AuditedSkill): string {
  return `skill-${audit.skills.indexOf(skill) + 1}`;
}

function healthBadge({ assessment }: AuditedSkill): { readonly tone: string; readonly word: string } {
  if (assessment === null) return { tone: 'error', word: '■ not assessed' };
  if (isFailingFromStart(assessment)) return { tone: 'warning', word: '▲ failing from the start' };
  if (assessment.alarm === 'confirmed') return { tone: 'error', word: '■ confirmed decline' };
  if (listOpenProblems(assessment).length > 0) return { tone: 'warning', word: `▲ ${summarizeHealth(assessment)}` };
  if (!hasRealSuite(assessment) && !isBelowHealthy(assessment.health)) return { tone: 'note', word: '○ no suite' };
  if (assessment.health === 'unknown') return { tone: 'note', word: '○ too little graded' };
  if (assessment.health === 'healthy') return { tone: 'good', word: '✓ healthy' };
  return { tone: 'warning', word: `▲ ${assessment.health}${assessment.alarm === 'suspected' ? ', unconfirmed' : ''}` };
}

function skillDetails(audit: Audit, { activity, assessment, path }: AuditedSkill): Html {
  const { total, lastAt, inputTokens, outputTokens } = activity;
  const sentences = [
    `${pluralize(total, 'use')} in all${lastAt === null ? '' : `, the last on ${formatLocalDate(lastAt)}`}.`,
    assessment &&
      assessment.trouble.of > 0 &&
      `Trouble in ${assessment.trouble.runs} of ${pluralize(assessment.trouble.of, 'stored run')}.`,
    inputTokens + outputTokens > 0 &&
      `${formatCompactNumber(inputTokens)} tokens in and ${formatCompactNumber(outputTokens)} out in 30 days.`,
    assessment && `Graded on ${SUITE_LABELS[assessment.suite.origin] ?? 'its own suite'}.`,
  ];
  return html`<p class="quiet facts">${sentences.filter(Boolean).join(' ')}${path !== null && html` <span class="path">${shortenHomePaths(audit, path)}</span>`}</p>`;
}

function skillRow(audit: Audit, skill: AuditedSkill): Html {
  const { name, activity, assessment } = skill;
  const id = skillElementId(audit, skill);
  const { tone, word } = healthBadge(skill);
  const place = describeSkillLocation(audit, skill);
  return html`<details class="skill" id="${id}"${skill === audit.skills[0] && html` open`}><summary>
    <span class="name">${name}${place && html` <small>${place}</small>`}</span>${sparkline(activity)}
    <span class="uses">${pluralize(activity.recent, 'use')}</span>
    <span class="rate"><span class="unseen">pass rate </span>${formatPassRate(assessment?.passRate)}</span>
    <span class="state ${tone}">${word}</span></summary>
    <div class="body">${timelineChart(activity, audit.periods)}<div class="scroll">${assessment && assertionGrid(id, assessment)}</div>${skillDetails(audit, skill)}</div>
    </details>`;
}

export function skillsSection(audit: Audit): Html | false {
  const rows = audit.skills.map((skill) => skillRow(audit, skill));
  if (rows.length === 0) return false;
  const rest = rows.slice(SHOWN_SKILLS);
  return html`<section id="skills" aria-labelledby="skills-title"><h2 id="skills-title">Use and health</h2>
      <p class="quiet">Most used first. Open a skill for its history and its latest runs, and any cell there for the evidence: ${GRID_LEGEND}.</p>
      ${rest.length > 0 && html`<p id="finder" hidden><input type="search" aria-label="Find a skill" placeholder="Find a skill"> <span role="status" class="quiet"></span></p>`}
      <div class="card list"><div class="head" aria-hidden="true"><span class="name">Skill</span><span class="spark">Use over time</span><span class="uses">30 days</span><span class="rate">Pass rate</span><span class="state">Health</span></div>
      ${rows.slice(0, SHOWN_SKILLS)}
      ${rest.length > 0 && html`<details class="more" id="more-skills"><summary>${pluralize(rest.length, 'more skill')}</summary>${rest}</details>`}</div>
      </section>`;
}
