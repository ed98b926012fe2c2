import { markdownGrid } from "../src/cli/grid.ts";
import { figure } from "../src/cli/terminal.ts";

type Cell = string | number;

/** A Markdown table with its numbers rounded, and then whether each target was met. A miss fails the run. */
export function results(titles: string[], rows: readonly Cell[][], targets: Readonly<Record<string, boolean>>): string {
  if (Object.values(targets).includes(false)) process.exitCode = 1;
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? figure(Math.round(cell)) : cell)));
  const verdicts = Object.entries(targets).map(([target, isMet]) => `- ${isMet ? "Met" : "**Missed**"}: ${target}.`);
  return `${markdownGrid({ titles, rows: cells })}\n\n${verdicts.join("\n")}`;
}
