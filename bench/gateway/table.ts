/** A Markdown table whose first row is its heading. Numbers are rounded. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const [heading = [], ...body] = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? cell.toFixed(0) : cell)),
  );
  const rule = heading.map((_cell, column) => (column === 0 ? "---" : "---:"));
  return [heading, rule, ...body].map((row) => `| ${row.join(" | ")} |\n`).join("");
}

/** A target that is missed fails the run. */
export function verdict(target: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return `\n${isMet ? "Met" : "MISSED"}: ${target}`;
}
