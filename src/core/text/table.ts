import Table from 'cli-table3';
import { oneLine, paint, type Terminal } from './terminal.ts';

export interface Column {
  readonly title: string;
  readonly align?: 'right';
  /** Left out, last first, when the terminal is too narrow for every column. */
  readonly optional?: boolean;
}

const GAP = 2;
const NARROWEST = 12;
const BORDERS = ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right'];
const RULES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid', 'middle'];
const NO_LINES = Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, '']));

/** Wide letters, as in Chinese, take two cells. */
function cellsFor(text: string): number {
  return (
    text.length + (text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g)?.length ?? 0)
  );
}

function layOut(columns: readonly Column[], rows: readonly string[][], widths: readonly number[]): string[] {
  // cli-table3 takes time that grows with the square of the rows, and plain letters need none of its care.
  return rows.map((row) => {
    if (row.every((cell, index) => /^[ -~]*$/.test(cell) && cell.length <= (widths[index] ?? 0))) {
      const padded = row.map((cell, index) =>
        columns[index]?.align === 'right' ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0),
      );
      return ['', ...padded].join(' '.repeat(GAP)).trimEnd();
    }
    const line = new Table({
      chars: NO_LINES,
      colWidths: widths.map((width) => width + GAP),
      colAligns: columns.map((column) => column.align ?? 'left'),
      style: { 'padding-left': GAP, 'padding-right': 0, head: [], border: [] },
    });
    line.push(row);
    return line.toString().trimEnd();
  });
}

/** An indented table that fits the terminal. Cells are users' text and stay text. */
export function table(terminal: Terminal, columns: readonly Column[], rows: readonly (readonly string[])[]): string {
  const cells = [columns.map((column) => column.title), ...rows.map((row) => row.map((cell) => oneLine(cell)))];
  let shown = columns.map((column, index) => ({
    column,
    index,
    width: cells.reduce((widest, row) => Math.max(widest, cellsFor(row[index] ?? '')), 0),
  }));
  const excess = (): number => shown.reduce((sum, { width }) => sum + width + GAP, 0) - terminal.width;

  while (excess() > 0) {
    const widest = shown.reduce((a, b) => (b.width > a.width ? b : a));
    const spare = shown.findLast(({ column }) => column.optional);
    if (spare && widest.width <= 3 * NARROWEST) shown = shown.filter((entry) => entry !== spare);
    else if (widest.width > NARROWEST) widest.width = Math.min(widest.width - 1, terminal.width);
    else break;
  }
  const [head = '', ...body] = layOut(
    shown.map(({ column }) => column),
    cells.map((row) => shown.map(({ index }) => row[index] ?? '')),
    shown.map(({ width }) => width),
  );
  return [paint(terminal, 'dim', head), ...body].join('\n');
}
