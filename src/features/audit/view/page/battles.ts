import { formatCommand } from '../../../../core/base/strings.ts';
import { formatLocalDate } from '../../../../core/base/time.ts';
import type { BattleStatus, BattleSummary, ContenderStanding } from '../../../../core/domain/battle.ts';
import { formatUsd } from '../../../../core/domain/model-call.ts';
import { shortenHomePaths } from '../../../../core/text/terminal.ts';
import type { Audit } from '../../types.ts';
import { scoreIntervalChart } from './charts.ts';
import { commandLine } from './command.ts';
import { type Html, html } from './html.ts';

const STATUS_LABELS: Readonly<Record<BattleStatus, string>> = {
  'needs-tasks': 'Waiting for confirmed tasks',
  queued: 'Queued',
  stopped: 'Stopped part-way',
  done: 'No clear winner',
  withdrawn: 'Withdrawn',
};

function standingRow(standing: ContenderStanding): Html {
  const { name, score, interval } = standing;
  const figures = score === null ? ['–', '–'] : [Math.round(score), interval.map(Math.round).join('–')];
  return html`<tr><th scope="row">${name}</th><td class="wide">${scoreIntervalChart(standing)}</td>${figures.map((figure) => html`<td>${figure}</td>`)}</tr>`;
}

function battleCard(audit: Audit, battle: BattleSummary): Html {
  const { id, status, origin, outcome, createdAt, ranAt, costUsd, stop, report } = battle;
  const { standings, winner, caveats } = outcome;
  const cause = origin.kind === 'decline' ? `For the decline of ${origin.skill}` : 'Started by hand';
  const scores = standings.some(({ score }) => score !== null)
    ? html`<table class="figures"><thead><tr><th scope="col">Contender</th><td></td><th scope="col">Score</th><th scope="col"><abbr title="95% interval">Range</abbr></th></tr></thead><tbody>${standings.map(standingRow)}</tbody></table>`
    : standings.length > 0 && html`<p>Contenders: ${standings.map(({ name }) => name).join(', ')}.</p>`;
  const remarks = [stop?.message, ...(status === 'done' ? caveats : []), report && `Report: ${report}`];
  return html`<div class="card"><h3>${winner === null ? STATUS_LABELS[status] : `Winner: ${winner}`}</h3>
    <p class="quiet">${cause} · ${formatLocalDate(ranAt ?? createdAt)} · ${formatUsd(costUsd)} spent</p>${scores}
    ${remarks.map((remark) => remark && html`<p class="quiet">${shortenHomePaths(audit, remark)}</p>`)}
    ${status !== 'done' && commandLine(audit, formatCommand('battle', '--resume', id))}</div>`;
}

export function battleSection(audit: Audit): Html | false {
  const cards = audit.battles.map((battle) => battleCard(audit, battle));
  return (
    cards.length > 0 &&
    html`<section id="battles" aria-labelledby="battles-title"><h2 id="battles-title">Battles</h2><div class="pair">${cards}</div></section>`
  );
}
