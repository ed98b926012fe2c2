import type { Span } from "../../span.ts";

/** One line of output. */
export interface Line {
  /** The whole line, without its line break. */
  readonly extent: Span;
  /** The text without colours, indentation or a CI log's timestamp. */
  readonly plain: string;
  /** The same without the label that a task runner puts before each line. */
  readonly bare: string;
}

/** Rules look no further into a line, which bounds the cost of every pattern. */
const MATCHED_CHARACTERS = 400;

// `gh run view --log` loses the escape character itself, and writes a caret and a bracket.
const ESCAPE = String.raw`(?:\x1b|\^\[)\[[\d;?]{0,24}[A-Za-z]`;
const ESCAPES = new RegExp(ESCAPE, "g");
const TIMESTAMP = String.raw`(?:[^\t]{1,120}\t[^\t]{1,120}\t)?\uFEFF?\[?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z\]?(?: |$)(?:##\[error\])?`;
const LEAD = new RegExp(String.raw`^(?:${TIMESTAMP})?(?:\s|${ESCAPE})*`);
const LAST_ESCAPE = new RegExp(`${ESCAPE}$`);

const LABELS = [
  /\[[\w@/:. -]{1,60}\]/, // mise, concurrently, Maven, sbt
  /[\w@/.-]{1,60}:[a-z][\w:-]{0,40}:/, // Turborepo
  /(?:[\w@.-]{1,40}\/[\w/.-]{1,60}|\.) [a-z][\w:-]{0,40}:/, // pnpm, Bun
  /@[\w.-]{1,40}\/[\w.-]{1,60}:/, // Lerna
  /[a-z][\w.-]{0,60}[-_]\d{1,3} {1,40}\|/, // Docker Compose
  /#\d{1,4} \d{1,5}\.\d{1,3}/, // BuildKit
];
const LABEL = new RegExp(`^(?:${LABELS.map((label) => label.source).join("|")})(?:\\s+|$)`);

export function lineAt(text: string, offset: number): Line {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const lineBreak = text.indexOf("\n", offset);
  const end = lineBreak < 0 ? text.length : lineBreak;
  const shown = text.slice(visibleStart(text, { start, end }), end).slice(0, MATCHED_CHARACTERS);
  const plain = (shown.includes("[") ? shown.replace(ESCAPES, "") : shown).trimEnd();
  return { extent: { start, end }, plain, bare: plain.replace(LABEL, "") };
}

function visibleStart(text: string, { start, end }: Span): number {
  // A progress bar redraws its line after a carriage return.
  const line = text.slice(start, end).trimEnd();
  const redrawn = line.includes("\r") ? line.lastIndexOf("\r") + 1 : 0;
  return start + redrawn + (LEAD.exec(line.slice(redrawn, redrawn + MATCHED_CHARACTERS))?.[0].length ?? 0);
}

/** The part of a line that is worth quoting. Colours go only from its ends, so that the quote stays exact. */
export function quotable(text: string, { extent }: Line): Span {
  const start = visibleStart(text, extent);
  let quote = text.slice(start, extent.end).trimEnd();
  for (let last = LAST_ESCAPE.exec(quote.slice(-32)); last; last = LAST_ESCAPE.exec(quote.slice(-32)))
    quote = quote.slice(0, -last[0].length).trimEnd();
  return { start, end: start + quote.length };
}

/** Up to `most` lines after this one that begin before `limit`. */
export function linesAfter(text: string, line: Line, limit: number, most: number): Line[] {
  const lines: Line[] = [];
  for (let last = line; lines.length < most && last.extent.end + 1 < limit; lines.push(last))
    last = lineAt(text, last.extent.end + 1);
  return lines;
}

/** Up to `most` lines before this one that end after `limit`, nearest first. */
export function linesBefore(text: string, line: Line, limit: number, most: number): Line[] {
  const lines: Line[] = [];
  for (let last = line; lines.length < most && last.extent.start - 1 > limit; lines.push(last))
    last = lineAt(text, last.extent.start - 1);
  return lines;
}
