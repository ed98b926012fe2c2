import truncate from "cli-truncate";
import stringWidth from "string-width";
import { characterBoundary } from "../span.ts";
import { oneLine } from "./terminal.ts";

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => string;
  readonly alignRight?: boolean;
  /** The most that it may take of the table's width. The last column takes what is left. */
  readonly share?: number;
}

const GAP = "  ";
const NARROWEST_LAST_COLUMN = 20;
const PLAIN_ASCII = /^[ -~]*$/;

// Measuring by grapheme is slow, and a receipt has tens of thousands of cells.
function widthOf(text: string): number {
  return PLAIN_ASCII.test(text) ? text.length : stringWidth(text);
}

function clip(text: string, width: number): string {
  if (!PLAIN_ASCII.test(text)) return truncate(text, width);
  return text.length <= width ? text : `${text.slice(0, width - 1)}…`;
}

function layOut<Row>(column: Column<Row>, rows: readonly Row[], mostWidth: number): { cells: string[]; width: number } {
  const texts = [column.title, ...rows.map(column.cell)];
  const clipped = texts.map((text) => clip(oneLine(text.slice(0, characterBoundary(text, mostWidth * 4))), mostWidth));
  const widths = clipped.map(widthOf);
  const width = widths.reduce((widest, each) => Math.max(widest, each), 0);
  const cells = clipped.map((text, at) => {
    const padding = " ".repeat(width - (widths[at] ?? 0));
    return column.alignRight ? padding + text : text + padding;
  });
  return { cells, width };
}

/** One line a row, in aligned columns. Cells may hold any text: it is made safe, and cut to fit. */
export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[], width: number): string {
  let left = width;
  const laidOut = columns.map((column, at) => {
    const isLast = at === columns.length - 1;
    const mostWidth = isLast ? Math.max(left, NARROWEST_LAST_COLUMN) : Math.floor(width * (column.share ?? 1));
    const { cells, width: taken } = layOut(column, rows, mostWidth);
    left -= taken + GAP.length;
    return cells;
  });
  const line = (_: unknown, row: number): string =>
    laidOut
      .map((cells) => cells[row])
      .join(GAP)
      .trimEnd();
  return Array.from({ length: rows.length + 1 }, line).join("\n");
}
