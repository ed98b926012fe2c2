import type { Span } from "../../span.ts";

const BLANK_LINE = /\n\s*\n/;
/** People answer by number too, as in "1: yes". */
export const LIST_ITEM: RegExp = /^(?:[-*•]|\d{1,3}[.)]|[1-9]:) +\p{L}/u;

/** Empty past either end. */
export function lineReader(text: string, lines: readonly Span[]): (at: number) => string {
  return (at) => text.slice(lines[at]?.start ?? 0, lines[at]?.end ?? 0);
}

export function followsBlankLine(text: string, lines: readonly Span[], at: number): boolean {
  return BLANK_LINE.test(text.slice(lines[at - 1]?.end, lines[at]?.start));
}
