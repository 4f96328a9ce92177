import { groupBy } from '../../../core/base/maps.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import type { PushResult, SharedRecord } from '../../../core/domain/team.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import { type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';

const WITHHELD = '(name withheld)';
const COLUMNS: readonly TableColumn[] = [
  { title: 'Skill' },
  { title: 'Invocations', align: 'right' },
  { title: 'Grades', align: 'right' },
  { title: 'Latest' },
  { title: 'Repository', optional: true },
];

function sumGrades(records: readonly SharedRecord[]): number {
  const lists = records.flatMap(({ met, unmet, not_applicable }) => [met, unmet, not_applicable]);
  return lists.flatMap((ids) => ids ?? []).length;
}

/** A dry run gives every row as it would be sent. */
export function pushJson({ skills, records, ...push }: PushResult): object {
  return { ...push, grades: sumGrades(records), rows: push.dryRun ? { skills, records } : null };
}

function describePush({ server, dryRun, added, updated, withdrawn, records }: PushResult): string {
  const where = server === null ? "a team's server" : toSingleLine(server);
  if (added + updated + withdrawn === 0) return `Nothing new to push to ${where}.`;
  const grades = sumGrades(records);
  const parts = [
    added > 0 && pluralize(added, 'new invocation'),
    updated > 0 && pluralize(updated, 'changed invocation'),
    grades > 0 && pluralize(grades, 'grade'),
    withdrawn > 0 && `${pluralize(withdrawn, 'correction')} (hook lines that failed, or that a transcript replaced)`,
  ];
  return `${dryRun ? 'Would push' : 'Pushed'} to ${where}: ${parts.filter(Boolean).join(', ')}.`;
}

function skillTable(terminal: Terminal, { skills, records }: PushResult): string {
  const bySkill = groupBy(records, ({ skill }) => skill);
  const rows = skills.map(({ id, name, history, remote }) => {
    const own: readonly SharedRecord[] = bySkill.get(id) ?? [];
    const lastAt = own.reduce((last, { at }) => Math.max(last, Number(at)), 0);
    const repository = (history ?? remote ?? '').slice(0, 8);
    return [name ?? WITHHELD, `${own.length}`, `${sumGrades(own)}`, formatLocalDate(lastAt), repository];
  });
  rows.sort(([a = ''], [b = '']) => a.localeCompare(b));
  return formatTable(terminal, COLUMNS, rows);
}

export function renderPush(terminal: Terminal, push: PushResult): string {
  const sentences = [
    push.createdTables && "Created the team's tables.",
    describePush(push),
    push.heldBack > 0 && `Left out ${pluralize(push.heldBack, 'hook line')} with the name of no installed skill.`,
  ];
  const summary = wrapText(terminal, sentences.filter(Boolean).join(' '));
  if (!push.dryRun || push.skills.length === 0) return summary;
  const fields =
    `Each invocation goes with its skill, revision, route, time, model, the outcome of each assertion and this ` +
    `machine's random id, ${push.machine}. Add --json to see every row. Nothing was sent` +
    (push.server === null ? ', and SKILL_HEALTH_TEAM_URL is not set.' : '.');
  return [summary, skillTable(terminal, push), wrapText(terminal, fields)].join('\n\n');
}
