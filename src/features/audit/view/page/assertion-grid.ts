import { pluralize } from '../../../../core/base/strings.ts';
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
import { type Html, html } from './html.ts';

const MAX_ROWS = 24;
const MAX_TEXT = 500;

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

/** A popover needs no script, closes on Escape and gives the focus back. */
function cell(id: string, assertion: string, evidence: AssertionEvidence, day: string | null): Html {
  const { execution, outcome, reason, quote } = evidence;
  const { sign, word } = OUTCOMES[outcome];
  const source = day === null ? 'the triage history' : `the run of ${day}`;
  return html`<button class="cell ${outcome}" popovertarget="${id}" aria-label="${word} in ${source}">${sign}</button><div popover id="${id}"><h4>${word} in ${source}</h4><p class="quiet">${assertion}</p><p>${toSingleLine(reason, MAX_TEXT)}</p>${
    quote && html`<blockquote>${toSingleLine(quote, MAX_TEXT)}</blockquote>`
  }${day !== null && html`<code>skill-health show ${shortId(execution)}</code>`}</div>`;
}

function row(id: string, assertion: AssessedAssertion, sample: readonly Column[]): Html {
  const { critical, verdict, met, unmet, evidence } = assertion;
  const text = toSingleLine(assertion.text, MAX_TEXT);
  const cells =
    evidence[0]?.execution === FROM_TRIAGE
      ? html`<td colspan="${Math.max(1, sample.length)}">${evidence.map((each, index) => cell(`${id}-${index}`, text, each, null))}</td>`
      : sample.map(({ execution, day }, index) => {
          const graded = evidence.find((each) => each.execution === execution);
          return html`<td>${graded && cell(`${id}-${index}`, text, graded, day)}</td>`;
        });
  const score = verdict !== 'untestable' && ` ${met}/${met + unmet}`;
  return html`<tr><th scope="row">${text}<small><b class="${verdict}">${verdict}${score}</b>${critical && ' · critical'}</small></th>${cells}</tr>`;
}

/** A table of assertions by sampled runs, oldest on the left as in the chart. `id` is the skill's element id. */
export function assertionGrid(id: string, { assertions, sample, passRate }: Assessment): Html {
  if (sample.length === 0 && passRate === null) return html`<p class="quiet">No run of it can be graded.</p>`;
  const runs = sample.map((run) => ({ ...run, day: formatLocalDate(run.at) })).reverse();
  const faulty = assertions.filter(({ unmet }) => unmet > 0);
  const shown = assertions.length > MAX_ROWS ? [...new Set([...faulty, ...assertions])].slice(0, MAX_ROWS) : assertions;
  const days = runs.map(({ at }) => html`<th scope="col">${formatShortDate(at)}</th>`);
  return html`<table class="grid"><thead><tr><th scope="col">Assertion</th>${days.length > 0 ? days : html`<th scope="col">Triage</th>`}</tr></thead>
    <tbody>${shown.map((assertion, index) => row(`${id}-${index}`, assertion, runs))}</tbody></table>${
      shown.length < assertions.length &&
      html`<p class="quiet">The JSON report has ${pluralize(assertions.length - shown.length, 'more assertion')}.</p>`
    }`;
}
