import { linesOf, type Span, wholeOf } from "../../span.ts";
import type { Excerpt, Piece } from "../block.ts";

/** The white space before a label: a line break with any markup after it, or a space in a note that runs on. */
function gapBefore(label: string): RegExp {
  const atLineStart = String.raw`[ \t\r]*\n[ \t\r\n]*(?=[-*_#>\d. ]{0,10}${label}(?: \w{1,12})?[*_]{0,2}(?:[:：]|\r?\n))`;
  return new RegExp(String.raw`(?<=\S)(?:${atLineStart}| (?=[*_]{0,2}${label}:)(?<=[^\n]{60}))`, "g");
}

const LABEL_GAPS = [gapBefore("(?:Open|OPEN)"), gapBefore("(?:Next|NEXT)")];
const ANY_LABEL = /^[*_#> ]{0,6}\p{L}[\p{L}\p{M} ]{0,24}[*_]{0,2}[:：]/u;
/** The printer tidies control characters and rare spaces by what stands around them, so it has to see such a note whole. */
const UNTIDY = /[^\P{Cc}\t\r\n]|^\s|\s$/u;

/** A label's word may also open a line in another field, so both its first and its last use count. */
function labelGaps(note: string): Span[] {
  return LABEL_GAPS.flatMap((pattern) =>
    [...note.matchAll(pattern)]
      .filter((_, at, all) => at === 0 || at === all.length - 1)
      .map(({ 0: gap, index }) => ({ start: index, end: index + gap.length })),
  ).sort((a, b) => a.start - b.start);
}

/** Labels in another language keep their order, so the last two are taken. A note with none keeps its last two lines. */
function endingGaps(note: string): Span[] {
  const lines = linesOf(note, wholeOf(note));
  const gaps = lines.slice(1).map(({ start }, at) => ({ start: (lines[at] as Span).end, end: start }));
  const labelled = gaps.filter(({ end }) => ANY_LABEL.test(note.slice(end, end + 40)));
  return (labelled.length > 0 ? labelled : gaps).slice(-2);
}

/**
 * The note in pieces that print just as the whole does. Where room is short, each excerpt is cut to one length, so
 * "Open" and "Next" are excerpts of their own: they stay whole while the long stretch before them gives way.
 */
export function noteParts(whole: Excerpt): Piece[] {
  const note = whole.text.slice(whole.start, whole.end);
  const labelled = labelGaps(note);
  const pieces: Piece[] = [];
  let { start } = whole;
  for (const gap of labelled.length > 0 ? labelled : endingGaps(note)) {
    pieces.push(
      { ...whole, start, end: whole.start + gap.start },
      note.slice(gap.start, gap.end) === " " ? " " : "\n ",
    );
    start = whole.start + gap.end;
  }
  pieces.push({ ...whole, start });
  const texts = pieces.flatMap((piece) => (typeof piece === "string" ? [] : whole.text.slice(piece.start, piece.end)));
  return [note, ...texts].some((text) => UNTIDY.test(text)) ? [whole] : pieces;
}
