import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import { pluralize } from '../../../../core/base/strings.ts';
import { DAY, formatLocalDate, formatShortDate } from '../../../../core/base/time.ts';
import type { ContenderStanding } from '../../../../core/domain/battle.ts';
import type { SkillActivity } from '../../activity.ts';
import type { ChartPeriods } from '../../periods.ts';
import { type Html, html } from './html.ts';

// x is in per cent and y in pixels, so that a chart fills any width and its text keeps its size.
const [RATE_TOP, RATE_BOTTOM, USES_TOP, USES_BOTTOM, HEIGHT] = [28, 112, 140, 172, 194];
const HEALTHY = 80;
/** The width, in per cent, of a revision's label on a phone. */
const LABEL_WIDTH = 34;

function barPath(values: readonly number[], bottom: number, height: number): string {
  const tall = scaleLinear([0, Math.max(1, ...values)], [0, height]);
  const bar = (value: number, index: number): string =>
    value > 0 ? `M${index}.15 ${bottom}v-${Math.max(1.5, tall(value)).toFixed(1)}h.7V${bottom}z` : '';
  return values.map(bar).join('');
}

function editMarks({ edits }: SkillActivity, across: (at: number) => number): Html[] {
  let labelled = Number.POSITIVE_INFINITY;
  return edits.toReversed().map(({ at, revision }) => {
    const x = Math.min(100, across(at));
    const isLabelled = labelled - x >= LABEL_WIDTH;
    if (isLabelled) labelled = x;
    const anchor = x > 85 ? 'end' : x < 15 ? 'start' : 'middle';
    return html`<line class="edit" x1="${x}%" x2="${x}%" y1="16" y2="${USES_BOTTOM}"/>${
      isLabelled && html`<text class="edit-label" x="${x}%" y="11" text-anchor="${anchor}">edit ${revision}</text>`
    }`;
  });
}

function describeChart({ uses, passRates, edits }: SkillActivity, { from }: ChartPeriods, unit: string): string {
  const rates = passRates.flatMap((rate) => (rate === null ? [] : `${rate}%`));
  return [
    `Uses per ${unit} since ${formatLocalDate(from)}: ${uses.join(', ')}.`,
    ...(rates.length > 0 ? [`Pass rates, oldest first: ${rates.join(', ')}.`] : []),
    ...edits.map(({ at, revision }) => `Revision ${revision} first ran on ${formatLocalDate(at)}.`),
  ].join(' ');
}

/** Pass rate above and use below, over one time axis, with revisions marked. With no pass rate, use gets the room. */
export function timelineChart(activity: SkillActivity, periods: ChartPeriods): Html {
  const { from, length, count } = periods;
  const across = scaleLinear([from, from + length * count], [0, 100]);
  const down = scaleLinear([0, 100], [RATE_BOTTOM, RATE_TOP]);
  const points = activity.passRates.flatMap((rate, index) => (rate === null ? [] : [{ rate, x: index + 0.5 }]));
  const path = line().digits(1)(points.map(({ x, rate }): [number, number] => [x, down(rate)]));
  const unit = length === DAY ? 'day' : length === 7 * DAY ? 'week' : `${length / (7 * DAY)} weeks`;
  const most = Math.max(...activity.uses);
  const hasRates = points.length > 0;
  const usesTop = hasRates ? USES_TOP : RATE_TOP;
  const level = (y: number, label: string, kind: string): Html =>
    html`<line class="${kind}" x2="100%" y1="${y}" y2="${y}"/><text x="-8" y="${y + 4}" text-anchor="end">${label}</text>`;
  const date = (share: number, anchor: string): Html =>
    html`<text x="${share}%" y="${HEIGHT - 4}" text-anchor="${anchor}">${formatShortDate(across.invert(share))}</text>`;
  return html`<figure class="timeline">
    <svg height="${HEIGHT}" role="img" aria-label="${describeChart(activity, periods, unit)}">
    ${hasRates && [level(down(100), '100%', 'base'), level(down(HEALTHY), '80%', 'band'), level(down(0), '0%', 'base')]}
    ${level(USES_BOTTOM, '', 'base')}${most > 0 && html`<text x="-8" y="${usesTop + 8}" text-anchor="end">${most}×</text>`}
    <svg viewBox="0 0 ${count} ${HEIGHT}" preserveAspectRatio="none"><path class="bars" d="${barPath(activity.uses, USES_BOTTOM, USES_BOTTOM - usesTop)}"/><path class="rate" d="${path}"/></svg>
    ${editMarks(activity, across)}
    ${points.map(({ x, rate }) => html`<circle class="${rate < HEALTHY ? 'low' : 'dot'}" cx="${(100 * x) / count}%" cy="${down(rate)}" r="3.5"/>`)}
    ${[date(0, 'start'), date(50, 'middle'), date(100, 'end')]}
    </svg>
    <figcaption>${hasRates && 'Line: pass rate, with a mark at 80%. '}Bars: uses per ${unit}.${activity.edits.length > 0 && ` Upright ${activity.edits.length > 1 ? 'lines' : 'line'}: ${pluralize(activity.edits.length, 'edit')} to its text.`}</figcaption>
    </figure>`;
}

/** A contender's score on its interval, from 0 to 100. */
export function scoreIntervalChart({ score, interval: [low, high] }: ContenderStanding): Html {
  return html`<svg class="meter" height="14" aria-hidden="true"><line class="base" x2="100%" y1="7" y2="7"/>${
    score !== null &&
    html`<line class="interval" x1="${low}%" x2="${high}%" y1="7" y2="7"/><circle class="dot" cx="${score}%" cy="7" r="5"/>`
  }</svg>`;
}
