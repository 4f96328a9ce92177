import { formatCommand, pluralize } from '../../../../core/base/strings.ts';
import { formatLocalDate, formatShortDate } from '../../../../core/base/time.ts';
import type {
  AssertionEvidence,
  AssessedAssertion,
  Assessment,
  SampledExecution,
} from '../../../../core/domain/assessment.ts';
import { FROM_TRIAGE } from '../../../../core/domain/cabinet-triage.ts';
import type { GradeOutcome } from '../../../../core/domain/grade.ts';
import { shortId } from '../../../../core/domain/invocation.ts';
import { toSingleLine } from '../../../../core/text/terminal.ts';
import type { RunOutline } from '../../failed-runs.ts';
import type { Audit, AuditedSkill } from '../../types.ts';
import { namesPattern } from '../evidence.ts';
import { commandLine } from './command.ts';
import { type Html, html } from './html.ts';

const MAX_ROWS = 24;
const MAX_TEXT = 500;

interface Grid extends Pick<AuditedSkill, 'failedRuns'> {
  readonly audit: Audit;
}

type Column = SampledExecution & { readonly day: string };

/** Each outcome has its own symbol, so that colour is never the only cue. */
const OUTCOMES: Readonly<Record<GradeOutcome, { readonly sign: string; readonly word: string }>> = {
  met: { sign: '✓', word: 'Met' },
  unmet: { sign: '✕', word: 'Unmet' },
  'not-applicable': { sign: '–', word: 'Not applicable' },
  'cannot-tell': { sign: '~', word: 'Cannot tell' },
  error: { sign: '?', word: 'Not graded' },
};

export const GRID_LEGEND = Object.values(OUTCOMES)
  .map(({ sign, word }) => `${sign} ${word.toLowerCase()}`.replaceAll(' ', '\u00a0'))
  .join(', ');

function runDetails({ request, calls, earlierCalls, reply }: RunOutline): Html {
  const earlier = earlierCalls > 0 && html`<li class="quiet">${pluralize(earlierCalls, 'earlier call')}</li>`;
  return html`<dl>${request && html`<dt>It was asked</dt><dd>${request}</dd>`}<dt>It did</dt><dd>${
    calls.length > 0
      ? html`<ul class="calls">${earlier}${calls.map((call) => html`<li>${call}</li>`)}</ul>`
      : 'It made no call.'
  }</dd>${reply && html`<dt>It ended with</dt><dd>${reply}</dd>`}</dl>`;
}

/** A modal dialog holds the focus, closes on Escape, and lets no tap through to the page. */
function cell(
  grid: Grid,
  id: string,
  assertion: AssessedAssertion,
  evidence: AssertionEvidence,
  day: string | null,
): Html {
  const { execution, outcome, reason, quote } = evidence;
  const { sign, word } = OUTCOMES[outcome];
  const title = `${word} in ${day === null ? 'the triage history' : `the run of ${day}`}`;
  const run = outcome === 'unmet' && grid.failedRuns.get(execution);
  const isExplained = namesPattern(assertion, evidence) && Boolean(run || quote);
  const show = formatCommand('show', shortId(execution));
  return html`<button class="cell ${outcome}" commandfor="${id}" command="show-modal" aria-label="${title}">${sign}</button><dialog id="${id}" aria-label="${title}"><div><button class="close" commandfor="${id}" command="close">Close</button><h4>${title}</h4><p class="quiet">${toSingleLine(assertion.text, MAX_TEXT)}</p>${
    !isExplained && html`<p>${toSingleLine(reason, MAX_TEXT)}</p>`
  }${quote && html`<blockquote>${toSingleLine(quote, MAX_TEXT)}</blockquote>`}${run && runDetails(run)}${day !== null && commandLine(grid.audit, show)}</div></dialog>`;
}

function row(grid: Grid, id: string, assertion: AssessedAssertion, sample: readonly Column[]): Html {
  const { critical, verdict, met, unmet, evidence } = assertion;
  const text = toSingleLine(assertion.text, MAX_TEXT);
  const cells =
    evidence[0]?.execution === FROM_TRIAGE
      ? html`<td colspan="${Math.max(1, sample.length)}">${evidence.map((each, index) => cell(grid, `${id}-${index}`, assertion, each, null))}</td>`
      : sample.map(({ execution, day }, index) => {
          const graded = evidence.find((each) => each.execution === execution);
          return html`<td>${graded && cell(grid, `${id}-${index}`, assertion, graded, day)}</td>`;
        });
  const score = verdict !== 'untestable' && ` ${met}/${met + unmet}`;
  return html`<tr><th scope="row">${text}<small><b class="${verdict}">${verdict}${score}</b>${critical && ' · critical'}</small></th>${cells}</tr>`;
}

/** A table of assertions by sampled runs, oldest on the left as in the chart. `id` is the skill's element id. */
export function assertionGrid(grid: Grid, id: string, { assertions, sample, passRate }: Assessment): Html {
  if (sample.length === 0 && passRate === null) return html`<p class="quiet">No run of it can be graded.</p>`;
  const runs = sample.map((run) => ({ ...run, day: formatLocalDate(run.at) })).reverse();
  const faulty = assertions.filter(({ unmet }) => unmet > 0);
  const shown = assertions.length > MAX_ROWS ? [...new Set([...faulty, ...assertions])].slice(0, MAX_ROWS) : assertions;
  const days = runs.map(({ at }) => html`<th scope="col">${formatShortDate(at)}</th>`);
  return html`<table class="grid"><thead><tr><th scope="col">Assertion</th>${days.length > 0 ? days : html`<th scope="col">Triage</th>`}</tr></thead>
    <tbody>${shown.map((assertion, index) => row(grid, `${id}-${index}`, assertion, runs))}</tbody></table>${
      shown.length < assertions.length &&
      html`<p class="quiet">The JSON report has ${pluralize(assertions.length - shown.length, 'more assertion')}.</p>`
    }`;
}
