import { buildVocabulary, HINTS } from "../vocabulary.ts";
import { meaningOf } from "./lexicon.ts";

/** For the low five bits of three units, bit `n` is set if a hint of `n` units may start with them. */
let openings: Uint16Array | undefined;

function shiftIn(opening: number, unit: number): number {
  return ((opening << 5) | (unit & 31)) & 0x7fff;
}

function buildOpenings(): Uint16Array {
  const table = new Uint16Array(0x8000);
  for (const [word, meaning] of buildVocabulary()) {
    if (!(meaning & HINTS)) continue;
    const pair = shiftIn(shiftIn(0, word.charCodeAt(0)), word.charCodeAt(1));
    for (const third of word.length > 2 ? [word.charCodeAt(2)] : Array(32).keys()) {
      const opening = shiftIn(pair, third);
      table[opening] = (table[opening] as number) | (1 << word.length);
    }
  }
  return table;
}

/** A hint may stand anywhere, even inside a word. */
export function hintsOf(folded: string): number {
  openings ??= buildOpenings();
  let hints = 0;
  for (let start = -2, opening = 0; start < folded.length - 1; start++) {
    opening = shiftIn(opening, start + 2 < folded.length ? folded.charCodeAt(start + 2) : 0);
    for (let lengths = start < 0 ? 0 : (openings[opening] as number); lengths !== 0; lengths &= lengths - 1) {
      hints |= meaningOf(folded.slice(start, start + 31 - Math.clz32(lengths & -lengths)));
    }
  }
  return hints & HINTS;
}
