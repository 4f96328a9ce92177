import { counted } from '../../../core/base/wording.ts';
import { paint, type Style, type Terminal, wrap } from '../../../core/text/terminal.ts';
import type { Diagnosis } from '../diagnosis.ts';

const MARKS: Readonly<Record<Diagnosis['status'], readonly [string, Style]>> = {
  ok: ['ok', 'green'],
  skipped: ['skip', 'dim'],
  warning: ['WARN', 'yellow'],
  failed: ['FAIL', 'red'],
};
const MARK_WIDTH = 6;
const NAME_WIDTH = 14;

function renderDiagnosis(terminal: Terminal, { check, status, message, fix }: Diagnosis): string {
  const [mark, style] = MARKS[status];
  const hanging = ' '.repeat(MARK_WIDTH + NAME_WIDTH);
  const full = fix === null ? message : `${message}\nFix: ${fix}`;
  const short = terminal.home.length > 1 ? full.replaceAll(` ${terminal.home}/`, ' ~/') : full;
  const text = short.startsWith(`${terminal.home}/`) ? `~${short.slice(terminal.home.length)}` : short;
  const body = wrap(terminal, text, hanging).slice(hanging.length);
  return `${paint(terminal, style, mark.padEnd(MARK_WIDTH))}${check.padEnd(NAME_WIDTH)}${body}`;
}

export function renderDiagnoses(terminal: Terminal, diagnoses: readonly Diagnosis[]): string {
  const count = (status: Diagnosis['status']): number => diagnoses.filter((one) => one.status === status).length;
  const [failures, warnings] = [count('failed'), count('warning')];
  const summary =
    failures + warnings === 0 ? 'All is well.' : `${counted(failures, 'failure')}, ${counted(warnings, 'warning')}.`;
  return [...diagnoses.map((one) => renderDiagnosis(terminal, one)), '', paint(terminal, 'bold', summary)].join('\n');
}
