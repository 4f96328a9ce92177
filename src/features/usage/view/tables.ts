import { describeUsesByAgent, nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { MAIN_AGENT } from '../../../core/domain/invocation.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import { displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import { displayWidth } from '../../../core/text/width.ts';
import { describeIndirectUse } from '../advice.ts';
import { type DeadSkill, type ListedSkill, type OrphanSkill, sumListingTokens, type UsedSkill } from '../types.ts';

/** A longer list is set in columns side by side. */
const SHORT_LIST = 12;

const SKILL: TableColumn = { title: 'Skill' };
const USES: TableColumn = { title: 'Uses', align: 'right' };
const MACHINES: TableColumn = { title: 'Machines', align: 'right' };
const LAST_USED: TableColumn = { title: 'Last used' };
const TOKENS: TableColumn = { title: '~Tokens', align: 'right' };
const FROM: TableColumn = { title: 'From', optional: true };

type MachineCount = Pick<OrphanSkill, 'machines'>;

/** Only a team's report has this column. */
const machinesColumn = (entries: readonly MachineCount[]): TableColumn[] =>
  entries[0]?.machines === undefined ? [] : [MACHINES];
const machinesCell = ({ machines }: MachineCount): string[] => (machines === undefined ? [] : [`${machines}`]);

type AgentCount = Pick<OrphanSkill, 'usedBy'>;

/** Only with more than one agent. Uses that are no invocations are Claude Code's. */
const usedByColumn = (entries: readonly AgentCount[]): TableColumn[] =>
  entries.some(({ usedBy }) => usedBy) ? [{ title: 'Used by' }] : [];
const usedByCell = ({ usedBy = { [MAIN_AGENT]: 1 } }: AgentCount, all: readonly AgentCount[]): string[] =>
  usedByColumn(all).map(() => describeUsesByAgent(usedBy));

const projectName = ({ owner }: Pick<ListedSkill, 'owner'>): string => owner.split(/[/\\]/).at(-1) ?? owner;

const shownName = ({ skill, qualifiedName }: ListedSkill): string => qualifiedName ?? skill;

function formatOrigin(entry: ListedSkill): string {
  const origin = entry.scope === 'project' ? `project ${projectName(entry)}` : entry.scope;
  return entry.agents ? `${origin}, in ${entry.agents.map(nameAgent).join(' and ')}` : origin;
}

/** A plugin's skill shows its origin in its name, so only a project's needs a mark. */
function formatName(entry: ListedSkill): string {
  return entry.qualifiedName ?? (entry.scope === 'project' ? `${entry.skill} (${projectName(entry)})` : entry.skill);
}

/** Fills as many copies of the columns as fit, reading down and then across. */
function sideBySide(terminal: Terminal, columns: readonly TableColumn[], rows: readonly string[][]): string {
  const width = columns.reduce(
    (sum, { title }, index) =>
      sum + 2 + rows.reduce((most, row) => Math.max(most, displayWidth(row[index] ?? '')), title.length),
    0,
  );
  const copies = rows.length > SHORT_LIST ? Math.max(1, Math.floor(terminal.width / width)) : 1;
  const height = Math.ceil(rows.length / copies);
  const stacks = Array.from({ length: Math.ceil(rows.length / height) }, (_, index) => index * height);
  return formatTable(
    terminal,
    stacks.flatMap(() => columns),
    rows.slice(0, height).map((_, line) => stacks.flatMap((start) => rows[start + line] ?? [])),
  );
}

function renderDeadDetail(terminal: Terminal, entry: DeadSkill): string {
  const detail =
    entry.reason === 'shadowed'
      ? `hidden by ${displayPath(terminal, entry.detail ?? '')}`
      : `${toSingleLine(entry.detail ?? '', 240)}${entry.listingTokens > 0 ? ` (~${entry.listingTokens} tokens)` : ''}`;
  const head = wrapText(terminal, `${toSingleLine(entry.skill)}  ${displayPath(terminal, entry.path)}`, '  ', '    ');
  return `${head}\n${wrapText(terminal, detail, '    ')}`;
}

/** Dead skills that share a reason, the costliest first. */
export function renderDeadTable(terminal: Terminal, entries: readonly DeadSkill[]): string {
  const sorted = entries.toSorted((a, b) => b.listingTokens - a.listingTokens);
  if (sorted.some(({ detail }) => detail !== null))
    return sorted.map((entry) => renderDeadDetail(terminal, entry)).join('\n');
  if (sorted.length > SHORT_LIST && sorted.every(({ reason }) => reason === 'too-new')) {
    // Nothing is to be done about these, so they take as few lines as they can.
    const names = entries.map((entry) => toSingleLine(formatName(entry))).join(', ');
    const text = `${names}. About ${pluralize(sumListingTokens(entries), 'token')} in all; --json has each.`;
    return wrapText(terminal, text, '  ', '  ');
  }
  if (sorted.length > SHORT_LIST) {
    const rows = sorted.map((entry) => [formatName(entry), `${entry.listingTokens}`]);
    return sideBySide(terminal, [SKILL, TOKENS], rows);
  }
  const rows = sorted.map((entry) => [shownName(entry), `${entry.listingTokens}`, formatOrigin(entry)]);
  return formatTable(terminal, [SKILL, TOKENS, FROM], rows);
}

export function renderUsedTable(terminal: Terminal, entries: readonly UsedSkill[]): string {
  const rows = entries.map((entry) => [
    shownName(entry),
    `${entry.count}${entry.source === 'counter' ? '*' : ''}`,
    ...machinesCell(entry),
    ...usedByCell(entry, entries),
    entry.ageDays === 0 ? 'within a day' : `${pluralize(entry.ageDays, 'day')} ago`,
    `${entry.listingTokens}`,
    formatOrigin(entry),
  ]);
  const shown = formatTable(
    terminal,
    [SKILL, USES, ...machinesColumn(entries), ...usedByColumn(entries), LAST_USED, TOKENS, FROM],
    rows,
  );
  const counted = entries.some(({ source }) => source === 'counter');
  const notes = [
    ...(counted ? ["* Last used before the history begins, by Claude Code's own rough count."] : []),
    ...entries.flatMap((entry) => {
      const ways = describeIndirectUse(entry.indirect).join(' and ');
      return ways ? `${toSingleLine(shownName(entry))} was ${entry.count > 0 ? 'also ' : ''}${ways}.` : [];
    }),
  ];
  return [shown, ...notes.map((note) => wrapText(terminal, note, '  '))].join('\n');
}

/** Names the dead skills whose files the model has read. */
export function renderOtherReads(terminal: Terminal, entries: readonly DeadSkill[]): string[] {
  const names = entries.filter(({ otherReads }) => otherReads > 0).map((entry) => toSingleLine(shownName(entry)));
  const note = `The model has read the file of ${names.join(', ')}. Check that nothing depends on that.`;
  return names.length > 0 ? [wrapText(terminal, note, '  ')] : [];
}

/** A project's skill is always marked, and any other only to tell it from a namesake. */
function formatOrphanName(entry: OrphanSkill, all: readonly OrphanSkill[]): string {
  const { skill, kind, project } = entry;
  if (kind !== 'project' && !all.some((other) => other !== entry && other.skill === skill)) return skill;
  if (project !== null) return `${skill} (${projectName({ owner: project })})`;
  return kind === 'unknown' ? skill : `${skill} (${kind})`;
}

export function renderOrphanTable(terminal: Terminal, entries: readonly OrphanSkill[]): string {
  const rows = entries.map((entry) => [
    formatOrphanName(entry, entries),
    `${entry.count}`,
    ...machinesCell(entry),
    ...usedByCell(entry, entries),
    formatLocalDate(entry.lastAt),
  ]);
  return sideBySide(terminal, [SKILL, USES, ...machinesColumn(entries), ...usedByColumn(entries), LAST_USED], rows);
}

export function renderExcludedTable(terminal: Terminal, entries: readonly (ListedSkill & { count: number })[]): string {
  const rows = entries.map((entry) => [formatName(entry), `${entry.count}`, `${entry.listingTokens}`]);
  return sideBySide(terminal, [SKILL, USES, TOKENS], rows);
}
