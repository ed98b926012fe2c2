import { table } from "./table.ts";

/** A table as text cells, so that a terminal and a Markdown page can show the same one. */
export interface Grid {
  readonly titles: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const WIDE_ENOUGH = 400;

function holdsFigures({ rows }: Grid, column: number): boolean {
  return column > 0 && rows.every((row) => /^[-+\d]/.test(row[column] ?? ""));
}

export function plainGrid(grid: Grid): string {
  const columns = grid.titles.map((title, at) => ({
    title,
    cell: (row: readonly string[]) => row[at] ?? "",
    alignRight: holdsFigures(grid, at),
  }));
  return table(columns, grid.rows, WIDE_ENOUGH);
}

export function markdownGrid(grid: Grid): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const rule = grid.titles.map((_, at) => (holdsFigures(grid, at) ? "--:" : "---"));
  return [grid.titles, rule, ...grid.rows].map(line).join("\n");
}

export function percent(share: number | null, digits = 1): string {
  return share === null ? "-" : `${(share * 100).toFixed(digits)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
