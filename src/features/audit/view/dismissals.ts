import { pluralize } from '../../../core/base/strings.ts';
import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatTable } from '../../../core/text/table.ts';
import { type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { Dismissal } from '../../../engine/store/findings.ts';

export type DismissalChange = 'listed' | 'dismissed' | 'restored';

const COLUMNS = ['Key', 'Finding', 'Skill', 'Dismissed'].map((title) => ({ title }));
const SUMMARIES: Readonly<Record<DismissalChange, (count: string) => string>> = {
  listed: (count) => `${count} dismissed. To bring one back: skill-health dismiss --undo <key>`,
  dismissed: (count) =>
    `Dismissed ${count} from later audits, until the evidence gets worse. To undo: skill-health dismiss --undo <key>`,
  restored: (count) => `Brought back ${count} for the next audit.`,
};

export function renderDismissals(
  terminal: Terminal,
  dismissals: readonly Dismissal[],
  change: DismissalChange,
): string {
  if (dismissals.length === 0) return 'No finding is dismissed.';
  const rows = dismissals.map(({ key, kind, skill, dismissedAt }) => [
    shortId(key),
    kind ?? '-',
    toSingleLine(skill ?? '-'),
    formatLocalDate(dismissedAt),
  ]);
  const summary = SUMMARIES[change](pluralize(dismissals.length, 'finding'));
  return `${formatTable(terminal, COLUMNS, rows)}\n\n${wrapText(terminal, summary)}`;
}

export function dismissalToJson({ key, kind, skill = null, path = null, dismissedAt }: Dismissal): object {
  return { key, kind, skill, path, dismissedAt: formatIsoTime(dismissedAt) };
}
