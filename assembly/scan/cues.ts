import { Byte, CASE_BIT } from "../ascii";
import { CUE_TRAITS, LONGEST_CUE_BYTES, Role } from "../generated/constants";
import { byteAt, lanesInRange } from "../text";
import { classAt, LETTER, skip, WORD } from "./alphabet";
import { meaningOf } from "./vocabulary";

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

/** The end of a run of letters, with the rest of a contraction such as "don't". */
@inline
function spokenEnd(start: usize): usize {
  const end = skip(start, LETTER);
  const isCurly = (load<u32>(end) & 0xffffff) == CURLY_APOSTROPHE;
  if (!isCurly && byteAt(end) != Byte.APOSTROPHE) return end;
  const rest = end + (isCurly ? 3 : 1);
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
  for (let start = lineStart; start < lineEnd; start++) {
    if (!(classAt(start) & WORD)) continue;
    const end = spokenEnd(start);
    if (end > start && standsAlone(end)) {
      const meaning = foldedMeaningOf(start, end);
      cues |= meaning;
      if (meaning & Role.opensPhrase && byteAt(end) == Byte.SPACE)
        cues |= foldedMeaningOf(start, skip(end + 1, LETTER));
    }
    start = skip(end, WORD);
  }
  return cues & CUE_TRAITS;
}
