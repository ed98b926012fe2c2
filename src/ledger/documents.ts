import { matchesOf } from "../matches.ts";
import { afterLineNumber, linesOf, type Span } from "../span.ts";
import { holdsProse } from "./state/file-kinds.ts";
import { type Action, isCheck, type Output } from "./tools/action.ts";

const SHORTEST_DOCUMENT = 200;
const SAMPLE = 2000;
/** The share of letters and spaces in running text. In code and logs it is below 0.85. */
const PROSE_DENSITY = 0.88;
/** The lookahead spares ASCII letters the slow test of a Unicode class. */
const NO_LETTERS = /(?![a-zA-Z\s])\P{L}/gu;
const LONGEST_SENTENCE = 600;
/** Its advice to the user reads like prose. */
const GIT = /\bgit /;
const DOCUMENT_FILE = /\.(?:txt|pdf|docx?|html?|adoc|tex)$/i;
const HEADING =
  /^#{1,6} +(?=\S)|^(?=(?:(?:section|article|chapter|§) ?\d[\d.]{0,8}|\d{1,2}(?:\.\d{1,2}){1,3}\.?) \p{Lu}[^.!?]{2,70}$)/iu;
const PAGE_MARK = /^\W{0,6}page (\d{1,4})(?: of \d{1,4})?\W{0,6}$/i;
/** What opens a unit of its own, whatever the line before it ended in. */
const NEW_UNIT = /^(?:[-*•|>]|\/\/|\d{1,3}[.)] |```)/;
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|cf|No|Art|Sec|Mrs?|Dr)|^\d{1,3})[.!?]["'”)*]{0,3}(?= +[^\p{Ll}\s]|$)|[。！？]/gu;

/** A sentence of a document: a span for each line that it is wrapped over, and where in the document it stands. */
export interface Sentence {
  readonly lines: readonly Span[];
  readonly heading: Span | undefined;
  readonly page: number | undefined;
}

function isRunningText(text: string, { start, end }: Span): boolean {
  const opening = text.slice(start, Math.min(end, start + SAMPLE));
  if (!/[.。]\s/.test(opening)) return false;
  const sample = opening.replace(/^\s*\d+[→\t]/gm, "");
  return sample.replace(NO_LETTERS, "").length / sample.length >= PROSE_DENSITY;
}

const FETCHING: readonly Action["role"][] = ["read", "search", "script", "other"];

/** The output of a call that only fetched something, and got enough to be a document. */
export function fetchedBy(action: Action): Output | undefined {
  const { role, writes, outputs, outcome, target } = action;
  const output = outputs[0];
  if (!output || output.body.end - output.body.start < SHORTEST_DOCUMENT) return undefined;
  const onlyFetches = role === "run" ? !GIT.test(target) : FETCHING.includes(role);
  return outcome === "ok" && writes.length === 0 && !isCheck(action) && onlyFetches ? output : undefined;
}

/** Whether what a call fetched is a page, a PDF or a specification. */
export function isDocument({ reads }: Action, text: string, body: Span): boolean {
  if (reads.length === 0) return isRunningText(text, body);
  return reads.every(({ path }) => holdsProse(path) || DOCUMENT_FILE.test(path));
}

/** Splits prose into whole sentences, across the line breaks that a page's width put into them. */
export function sentencesIn(text: string, body: Span): Sentence[] {
  const sentences: Sentence[] = [];
  let lines: Span[] = [];
  let heading: Span | undefined;
  let page = text.slice(body.start, body.end).includes("\f") ? 1 : undefined;
  let previousEnd = body.start;

  function close(): void {
    const length = lines.reduce((sum, { start, end }) => sum + end - start, 0);
    if (length > 0 && length <= LONGEST_SENTENCE) sentences.push({ lines, heading, page });
    lines = [];
  }

  for (const span of linesOf(text, body)) {
    const start = afterLineNumber(text, span);
    const line = text.slice(start, span.end);
    const gap = text.slice(previousEnd, span.start);
    previousEnd = span.end;
    const marks = HEADING.exec(line.slice(0, 100))?.[0];
    const pageMark = line.length < 30 ? PAGE_MARK.exec(line)?.[1] : undefined;
    if (/^\d*→?$/.test(line) || /\n\s*\n/.test(gap) || marks !== undefined || NEW_UNIT.test(line)) close();
    if (page !== undefined) page += gap.split("\f").length - 1;
    if (pageMark !== undefined) page = Number(pageMark);
    else if (marks !== undefined) heading = { start: start + marks.length, end: span.end };
    else if (!/^\d*→?$/.test(line)) {
      let from = start;
      for (const { 0: mark, index } of matchesOf(SENTENCE_END, line)) {
        const end = start + index + mark.length;
        lines.push({ start: from, end });
        close();
        for (from = end; text[from] === " "; ) from++;
      }
      if (from < span.end) lines.push({ start: from, end: span.end });
    }
  }
  close();
  return sentences;
}
