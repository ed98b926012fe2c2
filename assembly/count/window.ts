import { Byte } from "../ascii";
import { bitsEqual, bitsInRange, bitsOf } from "../bits";
import { textEnd } from "../text";

// Splits plain ASCII 64 bytes at a time, with a bit for each byte and no branch for each piece. It stops short of
// whatever needs a longer look, and leaves that to `pieceEnd`, whose rules these are.

/** The first byte that the last window couldn't settle, or zero if it merely ran out. */
export let obstacle: usize = 0;

/** Given the start of a piece, a bit for each later start that is certain. Shifting left asks about the byte before. */
@inline
export function startsAfter(window: usize): u64 {
  const upper = bitsInRange(window, Byte.UPPER_A, Byte.UPPER_Z);
  const lower = bitsInRange(window, Byte.LOWER_A, Byte.LOWER_Z);
  const digit = bitsInRange(window, Byte.ZERO, Byte.NINE);
  const space = bitsEqual(window, Byte.SPACE);
  const lineBreak = bitsEqual(window, Byte.LINE_FEED) | bitsEqual(window, Byte.CARRIAGE_RETURN);
  const white = space | bitsInRange(window, Byte.TAB, Byte.CARRIAGE_RETURN);
  const letter = upper | lower;
  const blank = white & ~lineBreak;
  const punctuation = ~(letter | digit | white);

  // Punctuation takes along the line breaks and slashes after it. Adding a run's first bit carries through the run.
  const trailing = lineBreak | bitsEqual(window, Byte.SLASH);
  const firstBreak = lineBreak & (punctuation << 1);
  const tail = (((trailing + firstBreak) ^ trailing) & trailing) | firstBreak;
  const marks = punctuation & ~tail;
  const markStarts = marks & ~((marks | space) << 1);
  // A word takes along one blank or one lone mark before it.
  const wordStarts = (letter & ~((letter | blank | markStarts) << 1)) | (upper & (lower << 1));
  const gap = white & ~tail;
  const gapStarts = (gap & ~(gap << 1)) | (blank & ((lineBreak << 1) | ~(white >> 1)));
  const starts = markStarts | wordStarts | gapStarts | (digit & ~(digit << 1));

  const wide = bitsOf(v128.load(window), v128.load(window, 16), v128.load(window, 32), v128.load(window, 48));
  const contraction = bitsEqual(window, Byte.APOSTROPHE) & (letter << 1);
  const longNumber = digit & (digit << 1) & (digit << 2) & (digit << 3);
  let unsettled = wide | contraction | longNumber | (blank & (lineBreak >> 1));
  if (textEnd - window < 64) unsettled |= (<u64>1) << (textEnd - window);
  obstacle = unsettled ? window + <usize>ctz(unsettled) : 0;
  // How white space splits depends on what ends it, so certainty stops at the last other byte before the obstacle.
  const settled = ~white & ~unsettled & (unsettled - 1);
  return settled ? starts & ~1 & (u64.MAX_VALUE >> clz(settled)) : 0;
}
