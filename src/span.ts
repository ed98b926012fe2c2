/** A stretch of a string, in UTF-16 offsets. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a file, in 1-based lines. The last is inclusive. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}

/** Moves an offset back by one where it would split a surrogate pair. */
export function characterBoundary(text: string, offset: number): number {
  const unit = text.charCodeAt(offset);
  return offset > 0 && unit >= 0xdc00 && unit <= 0xdfff ? offset - 1 : offset;
}

/** A colour code without its escape character would pass for text. */
function isBlank(unit: number): boolean {
  return (unit <= 0x20 && unit !== 0x1b) || unit === 0xa0 || unit === 0x3000 || unit === 0xfeff;
}

export function wholeOf(text: string): Span {
  return { start: 0, end: text.length };
}

/** The span without the white space at its ends. It is empty where nothing else is left. */
export function trimmed(text: string, start: number, end: number): Span {
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (end > start && isBlank(text.charCodeAt(end - 1))) end--;
  return { start, end };
}

/** The non-blank lines within a span, trimmed. */
export function linesOf(text: string, span: Span): Span[] {
  const lines: Span[] = [];
  // The search for a line feed must not run on past the span.
  const upToEnd = text.slice(0, span.end);
  for (let start = span.start; start < span.end; ) {
    const newline = upToEnd.indexOf("\n", start);
    const end = newline < 0 ? span.end : newline;
    const line = trimmed(text, start, end);
    if (line.start < line.end) lines.push(line);
    start = end + 1;
  }
  return lines;
}

/** What is left of a span around others that lie within it, in order. */
export function between(whole: Span, others: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let covered = whole.start;
  for (const { start, end } of others) {
    if (covered < start) gaps.push({ start: covered, end: start });
    covered = Math.max(covered, end);
  }
  return covered < whole.end ? [...gaps, { start: covered, end: whole.end }] : gaps;
}

/** Those that overlap a span, among spans that are in order and don't overlap each other. */
export function overlapping<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  let first = 0;
  for (let high = items.length; first < high; ) {
    const middle = (first + high) >>> 1;
    if ((items[middle] as Item).end <= start) first = middle + 1;
    else high = middle;
  }
  let last = first;
  while ((items[last]?.start ?? end) < end) last++;
  return items.slice(first, last);
}

const LINE_NUMBER = /^\d{1,6}(?:→|\t|: |\| )\s*/;

/** Where a line of a file starts, behind the number and the indentation that a reading tool shows it with. */
export function afterLineNumber(text: string, { start, end }: Span): number {
  return start + (LINE_NUMBER.exec(text.slice(start, Math.min(end, start + 48)))?.[0].length ?? 0);
}
