import { Byte, CASE_BIT } from "../ascii";
import { SHORTEST_WORD, STEM } from "../generated/constants";
import { byteAt, inRange } from "../text";

const MULTIPLIER: u32 = 0x9e3779b1;

/** Rewrites UTF-8 as UTF-16, in which the host counts. No character beyond U+FFFF is part of a word, so it leaves zeros. */
export function widen(start: usize, end: usize, units: usize): void {
  while (start < end) {
    const bytes = v128.load(start);
    v128.store(units, i16x8.extend_low_i8x16_u(bytes));
    v128.store(units, i16x8.extend_high_i8x16_u(bytes), 16);
    const ascii = <usize>ctz(i8x16.bitmask(bytes) | 0x10000);
    start += ascii;
    units += 2 * ascii;
    if (ascii == 16) continue;
    const width = clz(~(byteAt(start) << 24));
    let unit = byteAt(start) & (0x7f >> width);
    for (let index: u32 = 1; index < width; index++) unit = (unit << 6) | (byteAt(start + index) & 0x3f);
    store<u32>(units, width == 4 ? 0 : unit);
    start += width;
    units += width == 4 ? 4 : 2;
  }
}

/** Thai, kana and Han run whole clauses together, so each pair of their characters counts as a word. */
@inline
function isUnspaced(unit: u32): bool {
  return inRange(unit, 0x0e00, 0x0e7f) || inRange(unit, 0x3040, 0x9fff);
}

/** Of the characters that aren't small ASCII letters, those that belong to a word. */
@inline
function isInWord(unit: u32): bool {
  if (unit >= 0x80) return inRange(unit, 0xc0, 0xd7ff) && !inRange(unit, 0x2000, 0x303f) && !isUnspaced(unit);
  return inRange(unit, Byte.UPPER_A, Byte.UPPER_Z) || inRange(unit, Byte.ZERO, Byte.NINE) || unit == Byte.UNDERSCORE;
}

/** Writes a u16 for each word in a stretch of UTF-16, and returns the end of them. There are no more than its units. */
export function hashWords(at: usize, end: usize, words: usize): usize {
  let hash: u32 = 0;
  let length: u32 = 0;
  let isName = false;
  for (; at <= end; at += 2) {
    const unit: u32 = at < end ? load<u16>(at) : 0;
    if (inRange(unit, Byte.LOWER_A, Byte.LOWER_Z)) {
      hash = select((hash ^ unit) * MULTIPLIER, hash, (<u32>(length++ < STEM)) | (<u32>isName));
    } else if (isInWord(unit)) {
      if (unit < <u32>Byte.LOWER_A && (length > 0 || unit <= <u32>Byte.NINE)) isName = true;
      if (length++ < STEM || isName) hash = (hash ^ (unit | CASE_BIT)) * MULTIPLIER;
    } else {
      if (isUnspaced(unit) && at + 2 < end && isUnspaced(load<u16>(at, 2))) {
        store<u16>(words, (((unit * MULTIPLIER) ^ load<u16>(at, 2)) * MULTIPLIER) >> 16);
        words += 2;
      }
      store<u16>(words, hash >> 16);
      words += 2 * ((<u32>(length >= SHORTEST_WORD)) | (<u32>isName));
      hash = length = 0;
      isName = false;
    }
  }
  return words;
}
