import type { Span } from "../../span.ts";

const ESCAPE_CHARACTER = "\u001b";
/** JSON's, and a terminal's colour codes. */
const ESCAPE = new RegExp(String.raw`\\[nrt"\\]|(?:${ESCAPE_CHARACTER}|\\u001b)\[[\d;]{0,20}m`, "g");
const MEANINGS: Readonly<Record<string, string>> = { "\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\" };

/**
 * Searches a text with its escapes undone, since they hide the line breaks and quotes that mark a secret.
 * @param find Gives sorted, disjoint spans.
 */
export function findUnescaped(text: string, find: (plain: string) => Span[]): Span[] {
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
    return offset + (shifts[passed - 1] ?? 0);
  }
  return places.length === 0 ? [] : find(plain).map(({ start, end }) => ({ start: inText(start), end: inText(end) }));
}
