import { Byte, isDigit, skipDigits } from "../ascii";
import { Trait } from "../generated/constants";
import { byteAt, contains, skipByte } from "../text";

// Three bytes of UTF-8 each, as little-endian numbers.
const BULLET: u32 = 0xa280e2;
const FULLWIDTH_COLON: u32 = 0x9abcef;
const FULLWIDTH_QUESTION_MARK: u32 = 0x9fbcef;

let openFenceMark: u32 = 0;
let openFenceLength: usize = 0;

export function leaveFence(): void {
  openFenceLength = 0;
}


@inline
function threeBytesAt(address: usize): u32 {
  return load<u32>(address) & 0xffffff;
}

/** The trait, if a space inside the line follows the marker. */
@inline
function ifSpaced(markerEnd: usize, end: usize, trait: u32): u32 {
  return markerEnd < end && byteAt(markerEnd) == Byte.SPACE ? trait : 0;
}


@inline
function opening(start: usize, end: usize): u32 {
  const first = byteAt(start);
  if (first == Byte.HASH) {
    const markerEnd = skipByte(start, Byte.HASH);
    return markerEnd - start <= 6 ? ifSpaced(markerEnd, end, Trait.heading) : 0;
  }
  if (first == Byte.PIPE) return byteAt(end - 1) == Byte.PIPE ? Trait.tableRow : 0;
  if (first == Byte.HYPHEN || first == Byte.STAR || first == Byte.PLUS) return ifSpaced(start + 1, end, Trait.listItem);
  if (threeBytesAt(start) == BULLET) return ifSpaced(start + 3, end, Trait.listItem);
  if (!isDigit(start)) return 0;
  const numberEnd = skipDigits(start);
  const isNumbered = byteAt(numberEnd) == Byte.DOT || byteAt(numberEnd) == Byte.CLOSE_PAREN;
  return isNumbered && numberEnd - start <= 3 ? ifSpaced(numberEnd + 1, end, Trait.listItem) : 0;
}


@inline
function ending(end: usize): u32 {
  if (byteAt(end - 1) == Byte.STAR && byteAt(end - 2) == Byte.STAR) end -= 2;
  const last = byteAt(end - 1);
  const wide = threeBytesAt(end - 3);
  if (last == Byte.COLON || wide == FULLWIDTH_COLON) return Trait.leadIn;
  return last == Byte.QUESTION_MARK || wide == FULLWIDTH_QUESTION_MARK ? Trait.question : 0;
}

/** Reads the Markdown shape of one passage's trimmed lines, in order. */
export function shapeOf(start: usize, end: usize): u32 {
  const mark = byteAt(start);
  const fenceEnd = mark == Byte.BACKTICK || mark == Byte.TILDE ? skipByte(start, mark) : start;
  if (openFenceLength) {
    if (fenceEnd != end || mark != openFenceMark || end - start < openFenceLength) return Trait.code;
    leaveFence();
    return Trait.fence;
  }
  // A later backtick makes it inline code, as in ```npm test```.
  if (fenceEnd - start < 3 || contains(fenceEnd, end, Byte.BACKTICK)) return opening(start, end) | ending(end);
  openFenceMark = mark;
  openFenceLength = fenceEnd - start;
  return Trait.fence;
}
