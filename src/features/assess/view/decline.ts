import { nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import type { ConditionChange, Decline } from '../../../core/domain/decline.ts';
import type { QuotedChange } from '../../../core/domain/file-change.ts';
import { MAIN_AGENT } from '../../../core/domain/invocation.ts';

const labelChanges = (agent: string): Readonly<Record<ConditionChange['what'], string>> => ({
  revision: "the skill's text",
  agent: 'the agent',
  model: 'the model',
  clientVersion: `${nameAgent(agent)}'s version`,
  project: 'the project',
});
const MAX_NAMED_FILES = 3;

function listSome(items: readonly string[], separator: string): string {
  const more = items.length - MAX_NAMED_FILES;
  return [...items.slice(0, MAX_NAMED_FILES), ...(more > 0 ? [pluralize(more, 'more file')] : [])].join(separator);
}

function describeEdit({ path, change, removed, added, more }: QuotedChange, quoting: boolean): string {
  if (change !== 'edited') return `${path} ${change}`;
  const quote = (verb: string, lines: readonly string[]): string[] =>
    quoting && lines.length > 0 ? [`${verb} ${lines.map((line) => `"${line}"`).join(', ')}`] : [];
  const parts = [...quote('lost', removed), ...quote('gained', added)];
  if (parts.length === 0) return `${path} edited`;
  return `${path} ${parts.join(' and ')}${more > 0 ? `, with ${pluralize(more, 'more changed line')}` : ''}`;
}

function describeCause({ changes, edits, modifiedFiles, agent = MAIN_AGENT }: Decline, isPrivate: boolean): string {
  const labels = labelChanges(agent);
  const named = changes.map(({ what, from, to }) => {
    if (what === 'project' && !isPrivate) return labels[what];
    if (what === 'agent') return `${labels[what]} (${nameAgent(from)} to ${nameAgent(to)})`;
    const files = what === 'revision' ? edits.map((edit) => describeEdit(edit, isPrivate)) : [];
    return `${labels[what]} (${files.length > 0 ? listSome(files, '; ') : `${from} to ${to}`})`;
  });
  if (modifiedFiles.length > 0)
    named.push(`perhaps ${listSome(modifiedFiles, ', ')} (modified then, with no earlier copy to compare)`);
  return named.length > 0
    ? `What changed then: ${named.join(' and ')}.`
    : `Nothing visible changed then: not the skill's files, the model, ${labels.clientVersion} or the project.`;
}

/**
 * Turn `showPaths` off for the log. It names no project and quotes no lines, since it is shared, and in SKILL.md the
 * model would read a removed instruction again.
 */
export function describeDecline(decline: Decline, { showPaths }: { readonly showPaths: boolean }): string {
  const { assertion, since, before, expect, beganAt, fromStart } = decline;
  const held = `held in ${since.met} of ${pluralize(since.graded, 'run')} since ${formatLocalDate(beganAt)}`;
  const expected = `(${Math.round(expect * 100)}% expected)`;
  if (fromStart)
    return `"${assertion}" is failing from the start: it has ${held} ${expected}. Either the skill does not get this done, or the assertion asks for the wrong thing.`;
  const earlier = before.graded > 0 ? `, after ${before.met} of ${before.graded} before` : '';
  return `"${assertion}" has ${held}${earlier} ${expected}. ${describeCause(decline, showPaths)}`;
}
