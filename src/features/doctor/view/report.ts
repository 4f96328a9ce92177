import { pluralize } from '../../../core/base/strings.ts';
import { colorize, shortenHomePaths, type Terminal, type TextStyle, wrapText } from '../../../core/text/terminal.ts';
import type { DoctorResult } from '../result.ts';

const MARKS: Readonly<Record<DoctorResult['status'], readonly [string, TextStyle]>> = {
  ok: ['ok', 'green'],
  skipped: ['skip', 'dim'],
  warning: ['WARN', 'yellow'],
  failed: ['FAIL', 'red'],
};
const MARK_WIDTH = 6;
const NAME_WIDTH = 14;

function renderResult(terminal: Terminal, { check, status, message, fix }: DoctorResult): string {
  const [mark, style] = MARKS[status];
  const hanging = ' '.repeat(MARK_WIDTH + NAME_WIDTH);
  const text = shortenHomePaths(terminal, fix === null ? message : `${message}\nFix: ${fix}`);
  const body = wrapText(terminal, text, hanging).slice(hanging.length);
  return `${colorize(terminal, style, mark.padEnd(MARK_WIDTH))}${check.padEnd(NAME_WIDTH)}${body}`;
}

export function renderDoctorReport(terminal: Terminal, results: readonly DoctorResult[]): string {
  const count = (status: DoctorResult['status']): number => results.filter((one) => one.status === status).length;
  const [failures, warnings] = [count('failed'), count('warning')];
  const counts = `${pluralize(failures, 'failure')}, ${pluralize(warnings, 'warning')}.`;
  const summary = failures + warnings === 0 ? 'No problems found.' : counts;
  return [...results.map((one) => renderResult(terminal, one)), '', colorize(terminal, 'bold', summary)].join('\n');
}
