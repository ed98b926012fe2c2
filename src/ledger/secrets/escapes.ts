import type { Span } from "../../span.ts";

const ESCAPE_CHARACTER = "\u001b";
/** JSON's, and a terminal's colour codes. */
const ESCAPE = new RegExp(String.raw`\\[nrt"\\]|(?:${ESCAPE_CHARACTER}|\\u001b)\[[\d;]{0,20}m`, "g");
const MEANINGS: Readonly<Record<string, string>> = { "\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\" };

/** Undoing an escape takes many times its length in memory, so a long text is searched in pieces. */
const PIECE = 65_536;
const OVERLAP = 8192;

/** Gives sorted, disjoint spans. */
type Finder = (plain: string) => Span[];

function findInPiece(text: string, pieceStart: number, find: Finder): Span[] {
  if (!text.includes("\\") && !text.includes(ESCAPE_CHARACTER)) return [];
  /** For each escape: where it stands in the plain text, and how much longer the text is up to its end. */
  const [places, shifts]: [number[], number[]] = [[], []];
  const plain = text.replace(ESCAPE, (found, at: number) => {
    const [meaning, shift] = [MEANINGS[found] ?? "", shifts.at(-1) ?? 0];
    places.push(at - shift);
    shifts.push(shift + found.length - meaning.length);
    return meaning;
  });
  let passed = 0;
  function inText(offset: number): number {
    while ((places[passed] ?? offset) < offset) passed++;
    return pieceStart + offset + (shifts[passed - 1] ?? 0);
  }
  return places.length === 0 ? [] : find(plain).map(({ start, end }) => ({ start: inText(start), end: inText(end) }));
}

/** Searches a text with its escapes undone, since they hide the line breaks and quotes that mark a secret. */
export function findUnescaped(text: string, find: Finder): Span[] {
  const found: Span[] = [];
  for (let start = 0; start < text.length; start += PIECE)
    for (const secret of findInPiece(text.slice(start, start + PIECE + OVERLAP), start, find)) found.push(secret);
  return found;
}
