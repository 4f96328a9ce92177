import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import type { ConditionChange, Decline } from '../../../core/domain/decline.ts';

const CHANGE_LABELS: Readonly<Record<ConditionChange['what'], string>> = {
  revision: "the skill's text",
  model: 'the model',
  clientVersion: "Claude Code's version",
  project: 'the project',
};

function describeCause({ before, changes }: Decline, showPaths: boolean): string {
  if (before.graded === 0) return 'It has been so from the first graded run, so the assertion itself may be at fault.';
  if (changes.length === 0)
    return "Nothing visible changed then: not the text, model, Claude Code's version or project.";
  const named = changes.map(({ what, from, to }) =>
    what === 'project' && !showPaths ? CHANGE_LABELS[what] : `${CHANGE_LABELS[what]} (${from} to ${to})`,
  );
  return `What changed then: ${named.join(' and ')}.`;
}

/** Turn `showPaths` off for text that will be shared. */
export function describeDecline(decline: Decline, { showPaths }: { readonly showPaths: boolean }): string {
  const { assertion, since, before, expect, beganAt } = decline;
  const earlier = before.graded > 0 ? `, after ${before.met} of ${before.graded} before` : '';
  return (
    `"${assertion}" has held in ${since.met} of ${pluralize(since.graded, 'run')} since ${formatLocalDate(beganAt)}${earlier} ` +
    `(${Math.round(expect * 100)}% expected). ${describeCause(decline, showPaths)}`
  );
}
