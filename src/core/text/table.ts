import { colorize, type Terminal, toSingleLine } from './terminal.ts';
import { displayWidth, truncateToWidth } from './width.ts';

export interface TableColumn {
  readonly title: string;
  readonly align?: 'right';
  /** Left out, last first, when the terminal is too narrow for every column. */
  readonly optional?: boolean;
}

const GAP = 2;
const MIN_COLUMN_WIDTH = 12;

function fitCell(text: string, width: number, { align }: TableColumn): string {
  const cell = truncateToWidth(text, width);
  const padding = ' '.repeat(Math.max(0, width - displayWidth(cell)));
  return ' '.repeat(GAP) + (align === 'right' ? padding + cell : cell + padding);
}

/** An indented table that fits the terminal. Cells are users' text and stay text. */
export function formatTable(
  terminal: Terminal,
  columns: readonly TableColumn[],
  rows: readonly (readonly string[])[],
): string {
  const cells = [columns.map((column) => column.title), ...rows.map((row) => row.map((cell) => toSingleLine(cell)))];
  let visible = columns.map((column, index) => ({
    column,
    index,
    width: cells.reduce((widest, row) => Math.max(widest, displayWidth(row[index] ?? '')), 0),
  }));
  const excess = (): number => visible.reduce((sum, { width }) => sum + width + GAP, 0) - terminal.width;

  while (excess() > 0) {
    const widest = visible.reduce((a, b) => (b.width > a.width ? b : a));
    const droppable = visible.findLast(({ column }) => column.optional);
    if (droppable && widest.width <= 3 * MIN_COLUMN_WIDTH) visible = visible.filter((entry) => entry !== droppable);
    else if (widest.width > MIN_COLUMN_WIDTH) widest.width = Math.min(widest.width - 1, terminal.width);
    else break;
  }
  const [head = '', ...body] = cells.map((row) =>
    visible
      .map(({ column, index, width }) => fitCell(row[index] ?? '', width, column))
      .join('')
      .trimEnd(),
  );
  return [colorize(terminal, 'dim', head), ...body].join('\n');
}
