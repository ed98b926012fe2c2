import type { FileHint } from "./event.ts";

const LINE_RANGE = /(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/;

/** Reads a path with its line range, as in `src/a.ts:40-88` or `src/a.ts#L40`. */
export function parseFileHint(mention: string): FileHint {
  const range = LINE_RANGE.exec(mention);
  if (!range) return { path: mention };
  const first = Number(range[1]);
  return { path: mention.slice(0, range.index), lines: { first, last: Number(range[2] ?? first) } };
}
