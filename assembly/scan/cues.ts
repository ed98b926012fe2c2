import { Byte, CASE_BIT } from "../ascii";
import { CUE_TRAITS, HINTS, LONGEST_CUE_BYTES, Role } from "../generated/constants";
import { byteAt, lanesInRange } from "../text";
import { classAt, LETTER, skip, WORD } from "./alphabet";
import { nextWord, wordEnd } from "./bitmaps";
import { meaningOf, openingsAt, OPENS_CUE } from "./vocabulary";

const FOLDED = memory.data(LONGEST_CUE_BYTES + 32, 16);
/** The UTF-8 of a curly apostrophe, as a little-endian number. */
const CURLY_APOSTROPHE: u32 = 0x9980e2;

function foldedMeaningOf(start: usize, end: usize): u32 {
  const length = end - start;
  if (length > LONGEST_CUE_BYTES) return 0;
  for (let offset: usize = 0; offset < length; offset += 16) {
    const bytes = v128.load(start + offset);
    const capitals = lanesInRange(bytes, Byte.UPPER_A, Byte.UPPER_Z);
    v128.store(FOLDED + offset, v128.or(bytes, v128.and(capitals, i8x16.splat(<i8>CASE_BIT))));
  }
  return meaningOf(FOLDED, FOLDED + length);
}

/** The length of the apostrophe at an address, or zero. */
@inline
function apostropheAt(address: usize): usize {
  return (load<u32>(address) & 0xffffff) == CURLY_APOSTROPHE ? 3 : <usize>(byteAt(address) == Byte.APOSTROPHE);
}

/** The end of a run of letters, with the rest of a contraction such as "don't". */
@inline
function spokenEnd(start: usize): usize {
  const end = skip(start, LETTER);
  const rest = end + apostropheAt(end);
  return classAt(rest) & LETTER ? skip(rest, LETTER) : end;
}

/** False for the start of a longer name, as in `error_code` or `error.ts`. */
@inline
function standsAlone(end: usize): bool {
  const next = byteAt(end);
  return !(classAt(next == Byte.DOT || next == Byte.COLON ? end + 1 : end) & WORD);
}

export function cuesOf(lineStart: usize, lineEnd: usize): u32 {
  let cues: u32 = 0;
  for (let start = nextWord(lineStart, lineEnd), end: usize = 0; start < lineEnd; start = nextWord(end, lineEnd)) {
    end = wordEnd(start);
    if (!(openingsAt(start) & OPENS_CUE) && !apostropheAt(end)) continue;
    const spoken = spokenEnd(start);
    if (spoken > start && standsAlone(spoken)) {
      const meaning = foldedMeaningOf(start, spoken);
      cues |= meaning;
      if (meaning & Role.opensPhrase && byteAt(spoken) == Byte.SPACE)
        cues |= foldedMeaningOf(start, skip(spoken + 1, LETTER));
    }
    end = wordEnd(spoken);
  }
  return cues & CUE_TRAITS;
}

/** A hint may stand anywhere, even inside a word. None holds a line feed, so none reaches into the next line. */
export function hintsOf(start: usize, end: usize): u32 {
  let hints: u32 = 0;
  for (; start < end; start++) {
    for (let lengths = openingsAt(start) & ~OPENS_CUE; lengths; lengths &= lengths - 1) {
      hints |= foldedMeaningOf(start, start + ctz(lengths));
    }
  }
  return hints & HINTS;
}
