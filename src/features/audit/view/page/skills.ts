import { groupBy } from '../../../../core/base/maps.ts';
import { pluralize } from '../../../../core/base/strings.ts';
import { formatLocalDate } from '../../../../core/base/time.ts';
import { hasRealSuite } from '../../../../core/domain/assessment.ts';
import type { Finding } from '../../../../core/domain/finding.ts';

import { isBelowHealthy } from '../../../../core/domain/verdict.ts';
import { shortenHomePaths } from '../../../../core/text/terminal.ts';
import { formatEvidence, pickQuotes } from '../../../diagnose/view/problem-wording.ts';
import type { Audit, AuditedSkill, SkillRow } from '../../types.ts';
import { describeTable, FIGURE_COLUMNS, labelHealth, listRowGroups, ROW_GROUPS, type RowGroup } from '../rows.ts';
import { describeIncidentKind, describeSkillLocation } from '../wording.ts';
import { assertionGrid, GRID_LEGEND } from './assertion-grid.ts';
import { timelineChart } from './charts.ts';
import { proseWithCode } from './command.ts';
import { type Html, html, htmlToString } from './html.ts';

/** The room for charts and evidence, which is what makes a page large. */
const MAX_DETAIL_BYTES = 1_500_000;
const MAX_PROBLEMS = 5;
const SIGNS = { error: '■', warning: '▲', good: '✓', note: '○' } as const;
const SUITE_LABELS: Readonly<Record<string, string>> = {
  general: 'the general suite, which shows only whether runs went smoothly',
  starter: 'a starter suite',
};

export type RowFinder = (
  finding: Pick<Finding, 'skill' | 'path'>,
) => { readonly id: string; readonly row: SkillRow } | undefined;

/** Ids are numbers, so that no name is ever part of one. */
const rowId = (index: number): string => `skill-${index + 1}`;
const groupId = (group: RowGroup): string => `skills-${group.replaceAll(' ', '-')}`;

export function createRowFinder({ rows }: Audit): RowFinder {
  const found = new Map(rows.map((row, index) => [row.path ?? row.name, { id: rowId(index), row }] as const).reverse());
  return ({ path, skill }) => found.get(path ?? skill ?? '');
}

/** Counted from the rows that the header's figures link to. Empty groups are left out. */
function countGroups({ rows }: Audit): { readonly group: RowGroup; readonly count: number }[] {
  const members = groupBy(rows.flatMap(listRowGroups), (group) => group);
  return ROW_GROUPS.flatMap((group) => (members.has(group) ? { group, count: members.get(group)?.length ?? 0 } : []));
}

export function summaryCounts(audit: Audit): Html {
  const figures = countGroups(audit).map(
    ({ group, count }) => html`<li><a href="#${groupId(group)}"><b>${count}</b> ${group}</a></li>`,
  );
  return html`<ul class="tally" aria-label="Skills">${figures}</ul>`;
}

function troubleList(audit: Audit, { diagnosis }: AuditedSkill): Html | false {
  const lines = [
    ...(diagnosis?.problems ?? []).slice(0, MAX_PROBLEMS).map((each) => {
      const quotes = pickQuotes(each, 2).map(formatEvidence).join(' · ');
      return html`<li><b>${each.status}</b> ${proseWithCode(audit, each.title)}.<small>${shortenHomePaths(audit, quotes)}</small></li>`;
    }),
    ...(diagnosis?.otherTrouble ?? []).map(
      (each) =>
        html`<li>On ${formatLocalDate(each.at)}, ${describeIncidentKind(each.kind)}.<small>${shortenHomePaths(audit, formatEvidence(each))}</small></li>`,
    ),
  ];
  return lines.length > 0 && html`<ul class="trouble">${lines}</ul>`;
}

/** Passing the general suite says next to nothing, so its grid and pass rates are shown only when it fails. */
function details(audit: Audit, id: string, skill: AuditedSkill): Html {
  const { assessment, activity, failedRuns } = skill;
  const isGraded = assessment !== null && (hasRealSuite(assessment) || isBelowHealthy(assessment.health));
  const chart =
    activity.inPeriod > 0 && timelineChart(isGraded ? activity : { ...activity, passRates: [] }, audit.periods.chart);
  const grid =
    isGraded &&
    html`<div class="scroll">${assertionGrid({ audit, failedRuns }, id, assessment)}</div><small>Graded on ${SUITE_LABELS[assessment.suite.origin] ?? 'its own suite'}. A cell opens its evidence: ${GRID_LEGEND}.</small>`;
  const trouble = troubleList(audit, skill);
  return html`${chart}${(grid || trouble) && html`<div>${grid}${trouble}</div>`}`;
}

/** While there is room: first for the skills that have a finding, then for the most used. */
function renderDetails(audit: Audit): Map<SkillRow, Html> {
  const findRow = createRowFinder(audit);
  const inDecisions = audit.findings.flatMap((finding) => (finding.topic === 'runs' && findRow(finding)) || []);
  const rendered = new Map<SkillRow, Html>();
  let bytes = 0;
  for (const { id, row } of [...inDecisions, ...audit.rows.map((row, index) => ({ id: rowId(index), row }))]) {
    if (bytes > MAX_DETAIL_BYTES) break;
    if (row.audited === null || rendered.has(row)) continue;
    const markup = details(audit, id, row.audited);
    bytes += Buffer.byteLength(htmlToString(markup));
    rendered.set(row, markup);
  }
  return rendered;
}

function facts(audit: Audit, { audited, path }: SkillRow, hasDetails: boolean): Html {
  const { total = 0, lastAt = null } = audited?.activity ?? {};
  const use =
    lastAt === null ? 'Never invoked.' : `${pluralize(total, 'use')} in all, the last on ${formatLocalDate(lastAt)}.`;
  return html`<p class="quiet facts">${use}${audited && !hasDetails && ' For its runs, assess it.'} ${path !== null && shortenHomePaths(audit, path)}</p>`;
}

function skillRow(audit: Audit, row: SkillRow, index: number, body: Html | undefined): Html {
  const [health, place] = [labelHealth(row), describeSkillLocation(audit, row)];
  const figures = FIGURE_COLUMNS.map(
    ({ title, value, text }) => html`<data value="${`${value(row)}`}"><i>${title} </i>${text(row)}</data>`,
  );
  return html`<details class="skill" id="${rowId(index)}" data-groups="${listRowGroups(row).map(groupId).join(' ')}"><summary><span><span class="name">${row.name}</span>${place && html` <small>${place}</small>`}</span> <span class="state">${row.status}${
    health && html` <span class="${health.tone}">${SIGNS[health.tone]} ${health.word}</span>`
  }</span> ${figures}</summary><div class="body">${body}${facts(audit, row, body !== undefined)}</div></details>`;
}

export function skillsSection(audit: Audit): Html | false {
  if (audit.rows.length === 0) return false;
  const bodies = renderDetails(audit);
  const titles = ['Skill', 'Status', ...FIGURE_COLUMNS.map(({ title }) => title)];
  return html`<section id="skills" aria-labelledby="skills-title">${countGroups(audit).map(({ group }) => html`<span class="group" id="${groupId(group)}" title="${group}"></span>`)}<h2 id="skills-title">All skills</h2>
      <p class="quiet">${describeTable(audit)}</p>
      <p id="finder" hidden><input type="search" aria-label="Find a skill" placeholder="Find a skill"> <span role="status" class="quiet"></span></p>
      <div class="card list"><div class="head" role="group" aria-label="Sort by">${titles.map((title) => html`<button aria-pressed="${`${title === 'Uses'}`}"${title === 'Uses' && html` data-order="down"`}>${title}</button>`)}</div>
      <div id="rows">${audit.rows.map((row, index) => skillRow(audit, row, index, bodies.get(row)))}</div>
      <button id="show-all" hidden>Show all ${pluralize(audit.rows.length, 'skill')}</button></div>
      </section>`;
}
