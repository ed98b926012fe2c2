import { Byte, CASE_BIT } from "../ascii";
import { Category, CODE_POINTS } from "../generated/constants";
import { allocateZeroed } from "../memory/arena";
import { byteAt, lanesEqual, lanesInRange, textEnd } from "../text";

const CASED: u32 = Category.upper | Category.lower;
const NOT_PUNCTUATION: u32 = Category.letter | Category.number | Category.space;

// Two small letters each, as little-endian numbers.
const RE: u32 = 0x6572;
const VE: u32 = 0x6576;
const LL: u32 = 0x6c6c;

/** One byte per code point, which the host fills in. */
export let categories: usize = 0;

export function allocateCategories(): void {
  categories = allocateZeroed(CODE_POINTS);
}

function decodeWide(address: usize): u32 {
  const width = clz(~(byteAt(address) << 24));
  let codePoint = byteAt(address) & (0x7f >> width);
  for (let index: u32 = 1; index < width; index++) codePoint = (codePoint << 6) | (byteAt(address + index) & 0x3f);
  return codePoint;
}


@inline
function categoryAt(address: usize): u32 {
  const byte = byteAt(address);
  return byteAt(categories + (byte < 0x80 ? byte : decodeWide(address)));
}


@inline
function after(address: usize): usize {
  const byte = byteAt(address);
  return address + (byte < 0x80 ? 1 : clz(~(byte << 24)));
}

/** How many lanes pass before the first that fails. The plain loop after each use takes over from there. */
@inline
function leadingLanes(lanes: v128): usize {
  return ctz(~i8x16.bitmask(lanes));
}

function contractionEnd(apostrophe: usize): usize {
  const one = byteAt(apostrophe + 1) | CASE_BIT;
  if (one == Byte.LOWER_S || one == Byte.LOWER_T || one == Byte.LOWER_M || one == Byte.LOWER_D) return apostrophe + 2;
  const two = one | ((byteAt(apostrophe + 2) | CASE_BIT) << 8);
  return two == RE || two == VE || two == LL ? apostrophe + 3 : apostrophe;
}

/** Capitals, then small letters. Without small letters it ends at the last uncased one, if there is any. */
@inline
function wordEnd(start: usize): usize {
  let end = start;
  let uncasedEnd: usize = 0;
  for (let category = categoryAt(end); category & Category.upper; category = categoryAt(end)) {
    end = after(end);
    if (category & Category.lower) uncasedEnd = end;
  }
  const capitalsEnd = end;
  end += leadingLanes(lanesInRange(v128.load(end), Byte.LOWER_A, Byte.LOWER_Z));
  while (categoryAt(end) & Category.lower) end = after(end);
  if (uncasedEnd && end == capitalsEnd) end = uncasedEnd;
  return byteAt(end) == Byte.APOSTROPHE ? contractionEnd(end) : end;
}


@inline
function numberEnd(end: usize): usize {
  for (let digits = 0; digits < 3 && categoryAt(end) & Category.number; digits++) end = after(end);
  return end;
}


@inline
function isPunctuation(address: usize): bool {
  return !(categoryAt(address) & NOT_PUNCTUATION) && address < textEnd;
}


@inline
function isLineBreak(address: usize): bool {
  return byteAt(address) == Byte.LINE_FEED || byteAt(address) == Byte.CARRIAGE_RETURN;
}


@inline
function punctuationEnd(end: usize): usize {
  while (isPunctuation(end)) end = after(end);
  while (isLineBreak(end) || byteAt(end) == Byte.SLASH) end++;
  return end;
}

/** Up to the last line break. Without one, the last space is left to lead the next piece. */
@inline
function spaceEnd(start: usize): usize {
  let end = start + leadingLanes(lanesEqual(v128.load(start), Byte.SPACE));
  let last = end - 1;
  let breakEnd: usize = 0;
  for (let category = categoryAt(end); category & Category.space; category = categoryAt(end)) {
    last = end;
    end = after(end);
    if (category & Category.newline) breakEnd = end;
  }
  if (breakEnd) return breakEnd;
  return end == textEnd || last == start ? end : last;
}

/** Where o200k's splitting pattern ends the piece that begins at `start`. No token spans two pieces. */
@inline
export function pieceEnd(start: usize): usize {
  const category = categoryAt(start);
  if (category & Category.number) return numberEnd(start);
  const second = after(start);
  const word = category & (CASED | Category.newline) ? start : second;
  if (categoryAt(word) & CASED) return wordEnd(word);
  const isSpaced = byteAt(start) == Byte.SPACE && isPunctuation(second);
  return isSpaced || !(category & Category.space) ? punctuationEnd(second) : spaceEnd(start);
}
