/** What o200k's splitting pattern asks about a code point. Uncased letters and marks are both `upper` and `lower`. */
export const Category = { upper: 1, lower: 2, letter: 4, number: 8, space: 16, newline: 32 } as const;

export const CODE_POINTS = 0x110000;

/** Writes one byte per code point, into a table of zeros, from runs of `[length, category, length, category, …]`. */
export function fillCategories(table: Uint8Array, runs: readonly number[]): Uint8Array {
  let start = 0;
  for (let index = 0; index < runs.length; index += 2) {
    const end = start + (runs[index] as number);
    if (runs[index + 1] !== 0) table.fill(runs[index + 1] as number, start, end);
    start = end;
  }
  return table;
}
