import { characterBoundary, type Span, trimmed } from "../../span.ts";

/** No statement is longer, so that a tight budget can still take part of a wall of text. */
const LONGEST_STATEMENT = 600;
const SHORTEST_SENTENCE = 12;

const SENTENCE_END = /[.!?]["'”)*`]{0,3}\s+(?=[^\p{Ll}\s])|[。！？]/gu;
const CLAUSE_END = /[.!?]["'”)*`]{0,3}\s+(?=[^\p{Ll}\s])|[。！？；]|; /gu;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|cf|approx)|^\W{0,4}\d{1,3})\.$/;

function pushBounded(pieces: Span[], text: string, start: number, end: number): void {
  while (start < end) {
    let cut = end;
    if (end - start > LONGEST_STATEMENT) {
      const space = text.slice(start, start + LONGEST_STATEMENT).lastIndexOf(" ");
      cut = space > LONGEST_STATEMENT / 2 ? start + space : characterBoundary(text, start + LONGEST_STATEMENT);
    }
    const piece = trimmed(text, start, cut);
    if (piece.start < piece.end) pieces.push(piece);
    start = cut;
  }
}

/** A line's sentences, or with `clauses` also what semicolons divide. */
export function sentencesOf(text: string, line: Span, clauses: boolean): Span[] {
  const pieces: Span[] = [];
  const ending = clauses ? CLAUSE_END : SENTENCE_END;
  const words = text.slice(line.start, line.end);
  let start = line.start;
  for (let mark = ending.exec(words); mark; mark = ending.exec(words)) {
    const stop = line.start + mark.index;
    if (stop - start < SHORTEST_SENTENCE || ABBREVIATION.test(text.slice(stop - 8, stop + 1))) continue;
    pushBounded(pieces, text, start, line.start + ending.lastIndex);
    start = line.start + ending.lastIndex;
  }
  pushBounded(pieces, text, start, line.end);
  return pieces;
}

/** A trimmed line in pieces of bounded length, for text that has no sentences. */
export function chunksOf(text: string, line: Span): Span[] {
  if (line.start < line.end && line.end - line.start <= LONGEST_STATEMENT) return [line];
  const pieces: Span[] = [];
  pushBounded(pieces, text, line.start, line.end);
  return pieces;
}
