import { pluralize } from '../../../core/base/strings.ts';
import { formatIsoTime, formatLocalTime } from '../../../core/base/time.ts';
import { type Invocation, shortId } from '../../../core/domain/invocation.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, wrapText } from '../../../core/text/terminal.ts';

export type InvocationJson = Omit<Invocation, 'at' | 'stamp' | 'folder'> & { readonly at: string };

export function toInvocationJson(invocation: Invocation): InvocationJson {
  const { id, skill, route, at, session, project, revision, captured, model, clientVersion } = invocation;
  return { id, skill, route, at: formatIsoTime(at), session, project, revision, captured, model, clientVersion };
}

/** The latest `limit` of the invocations, which come newest first. */
export function renderHistory(terminal: Terminal, invocations: readonly Invocation[], limit: number): string {
  const shown = invocations.slice(0, limit);
  const rows = shown.map(({ id, at, skill, route, captured, revision, project }) => [
    shortId(id),
    formatLocalTime(at),
    skill,
    route,
    captured ? 'yes' : 'no',
    revision ?? '',
    project === null ? '' : (displayPath(terminal, project).split(/[/\\]/).at(-1) ?? ''),
  ]);
  const optional = ['STORED', 'REVISION', 'PROJECT'].map((title) => ({ title, optional: true }));
  const all = pluralize(invocations.length, 'invocation');
  const count =
    shown.length < invocations.length ? `The latest ${shown.length} of ${all}; --limit shows more.` : `${all}.`;
  return [
    formatTable(
      terminal,
      [{ title: 'ID' }, { title: 'WHEN' }, { title: 'SKILL' }, { title: 'ROUTE' }, ...optional],
      rows,
    ),
    '',
    colorize(terminal, 'dim', wrapText(terminal, `${count} To read one: skill-health show <id>`)),
  ].join('\n');
}
