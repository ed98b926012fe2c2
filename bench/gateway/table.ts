type Row = readonly (string | number)[];

/** A Markdown table whose first row is its heading. Numbers are rounded. */
export function table(rows: readonly Row[]): string {
  const [heading = [], ...body] = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? Math.round(cell).toLocaleString("en-US") : cell)),
  );
  const rule = heading.map((_cell, column) => (column === 0 ? "---" : "---:"));
  const line = (row: readonly string[]): string => `| ${row.join(" | ")} |\n`;
  return `${line(heading)}|${rule.join("|")}|\n${body.map(line).join("")}`;
}

/** A table, and then whether each target was met. A miss fails the run. */
export function results(titles: Row, rows: readonly Row[], targets: Readonly<Record<string, boolean>>): string {
  if (Object.values(targets).includes(false)) process.exitCode = 1;
  const verdicts = Object.entries(targets).map(([target, isMet]) => `- ${isMet ? "Met" : "**Missed**"}: ${target}.`);
  return `${table([titles, ...rows])}\n${verdicts.join("\n")}`;
}
