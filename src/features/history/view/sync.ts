import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { colorize, displayPath, stripControlChars, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import type { CatchUpResult } from '../../../engine/ingest/catch-up.ts';

export interface SyncReport {
  readonly transcripts: number;
  readonly changedFiles: number;
  /** Below zero when transcripts showed that attempts which a hook had logged failed. */
  readonly added: number;
  readonly invocations: number;
  readonly captured: number;
  readonly observed: { readonly from: string | null; readonly to: string | null; readonly sessions: number };
  readonly hooks: { readonly lastLineAt: string | null; readonly missed: number };
  readonly unreadable: readonly { readonly path: string; readonly lines: number }[];
  readonly problems: readonly string[];
  readonly places: { readonly transcripts: string; readonly telemetry: string; readonly database: string };
}

const day = (time: string): string => formatLocalDate(Date.parse(time));

function hookWarning({ hooks }: SyncReport): string[] {
  if (hooks.missed === 0) return [];
  const uses = pluralize(hooks.missed, 'use');
  return [
    hooks.lastLineAt === null
      ? `The hooks have seen nothing of the ${uses} in the transcripts. That is as expected for use from before ` +
        '`skill-health install`; for later use, run `skill-health doctor`.'
      : `The hooks have seen nothing since ${day(hooks.lastLineAt)}, but transcripts show ${uses} after that. ` +
        'They are counted all the same. Run `skill-health doctor` to find out why.',
  ];
}

export function renderSync(terminal: Terminal, report: SyncReport, folders: CatchUpResult['folders']): string {
  const { observed, places } = report;
  const [first, last] = [observed.from, observed.to].map((time) => time && day(time));
  const span = !first ? '' : first === last ? ` on ${first}` : ` from ${first} to ${last}`;
  const news =
    report.changedFiles === 0
      ? 'Nothing new.'
      : `Read ${pluralize(report.changedFiles, 'changed file')} and found ${pluralize(Math.max(0, report.added), 'new use')}.`;
  const stored = `Stored: ${pluralize(report.invocations, 'use')}, ${report.captured} with their steps, in ${pluralize(observed.sessions, 'session')}${span}.`;
  const locations = [
    ...folders.map(
      ({ folder, count }) => `  transcripts  ${displayPath(terminal, folder)} (${pluralize(count, 'file')})`,
    ),
    `  telemetry    ${displayPath(terminal, places.telemetry)}`,
    `  database     ${displayPath(terminal, places.database)}`,
  ];
  return [
    wrapText(terminal, `${news}\n${stored}`),
    ...locations.map((line) => colorize(terminal, 'dim', line)),
    ...hookWarning(report).map((text) => wrapText(terminal, text)),
    ...report.unreadable.map(
      ({ path, lines }) => `${pluralize(lines, 'unreadable line')} in ${displayPath(terminal, path)}`,
    ),
    ...report.problems.map(stripControlChars),
  ].join('\n');
}
