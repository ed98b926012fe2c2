import { matchesOf } from "../../matches.ts";
import { characterBoundary, type Span, trimmed } from "../../span.ts";

/** No statement is longer, so that a tight budget can still take part of a wall of text. */
const LONGEST_STATEMENT = 600;
const SHORTEST_SENTENCE = 12;

const SENTENCE_END = /[.!?]["'”)*`]{0,3}\s+(?=[^\p{Ll}\s])|[。！？]/gu;
const CLAUSE_END = /[.!?]["'”)*`]{0,3}\s+(?=[^\p{Ll}\s])|[。！？；]|; /gu;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|cf|approx)|^\W{0,4}\d{1,3})\.$/;

function pushBounded(pieces: Span[], text: string, start: number, end: number): void {
  while (end - start > LONGEST_STATEMENT) {
    const space = text.slice(start, start + LONGEST_STATEMENT).lastIndexOf(" ");
    const cut = space > LONGEST_STATEMENT / 2 ? start + space : characterBoundary(text, start + LONGEST_STATEMENT);
    pieces.push(trimmed(text, start, cut));
    start = cut;
  }
  pieces.push(trimmed(text, start, end));
}

/** A line's sentences, or with `clauses` also what semicolons divide. */
export function sentencesOf(text: string, line: Span, clauses: boolean): Span[] {
  const pieces: Span[] = [];
  let start = line.start;
  for (const { 0: mark, index } of matchesOf(clauses ? CLAUSE_END : SENTENCE_END, text.slice(line.start, line.end))) {
    const stop = line.start + index;
    if (stop - start < SHORTEST_SENTENCE || ABBREVIATION.test(text.slice(Math.max(start, stop - 8), stop + 1)))
      continue;
    pushBounded(pieces, text, start, stop + mark.length);
    start = stop + mark.length;
  }
  pushBounded(pieces, text, start, line.end);
  return pieces.filter((piece) => piece.start < piece.end);
}

/** A line in pieces of bounded length, for text that has no sentences. */
export function chunksOf(text: string, line: Span): Span[] {
  const pieces: Span[] = [];
  pushBounded(pieces, text, line.start, line.end);
  return pieces.filter((piece) => piece.start < piece.end);
}
