import type { Audit } from '../../types.ts';
import { TEAM_COLUMNS, TEAM_LEGEND, TEAM_TITLE, teamRows } from '../team.ts';
import { type Html, html } from './html.ts';

function teamRow([name, ...cells]: readonly string[]): Html {
  return html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
}

export function teamSection(audit: Audit): Html | false {
  const rows = teamRows(audit).flat().map(teamRow);
  if (rows.length === 0) return false;
  return html`<section id="team" aria-labelledby="team-title"><h2 id="team-title">${TEAM_TITLE}</h2>
      <div class="card"><div class="scroll"><table class="figures"><thead><tr>${TEAM_COLUMNS.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
      <tbody>${rows}</tbody></table></div><p class="quiet">${TEAM_LEGEND}</p></div></section>`;
}
