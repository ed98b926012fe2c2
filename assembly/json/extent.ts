import { Byte, CASE_BIT } from "../ascii";
import { bitsEqual } from "../bits";
import { EXACT_DIGITS, ExtentSlot } from "../generated/constants";
import { byteAt, inRange, textStart } from "../text";

// Finds where one JSON value ends, 64 bytes at a time, as simdjson's first stage does. A bit stands for a byte. Only
// the bytes outside strings are looked at one by one. It checks nothing: the host parses what it has not seen before.

const EVEN_BITS: u64 = 0x5555555555555555;

/** i32 each, in the order of `ExtentSlot`. */
export const EXTENT: usize = memory.data(4 * ExtentSlot.count, 4);

let depth: i32 = 0;
/** What the previous block hands on: all ones inside a string, and 1 where its last byte escapes the next. */
let inString: u64 = 0;
let escapesNext: u64 = 0;
/** How many digits came last. A number may lie across two blocks. */
let digits: u32 = 0;

/** Returns where the extent will be reported. */
export function beginValue(): usize {
  depth = 0;
  inString = 0;
  escapesNext = 0;
  digits = 0;
  memory.fill(EXTENT, 0, 4 * ExtentSlot.count);
  return EXTENT;
}


@inline
function raise(slot: i32, value: i32): void {
  store<i32>(EXTENT + 4 * slot, max(load<i32>(EXTENT + 4 * slot), value));
}


@inline
function countValue(): void {
  store<i32>(EXTENT + 4 * ExtentSlot.values, load<i32>(EXTENT + 4 * ExtentSlot.values) + 1);
}

/** Takes the next byte outside strings, and says whether the value ended before it. */
@inline
export function endsValue(byte: u32): bool {
  const isExponent = digits > 0 && (byte | CASE_BIT) == Byte.LOWER_E;
  digits = inRange(byte, Byte.ZERO, Byte.NINE) || byte == Byte.DOT ? digits + 1 : 0;
  const closes = byte == Byte.CLOSE_BRACKET || byte == Byte.CLOSE_BRACE;
  if (depth == 0 && (closes || byte == Byte.COMMA || byte == Byte.COLON)) return true;
  if (closes) depth--;
  else if (byte == Byte.COMMA) countValue();
  else if (byte == Byte.OPEN_BRACKET || byte == Byte.OPEN_BRACE) {
    countValue();
    raise(ExtentSlot.depth, ++depth);
  } else if (isExponent || digits > EXACT_DIGITS) raise(ExtentSlot.hasLongNumber, 1);
  return false;
}

/** In a run of backslashes every other one escapes. Adding a run's first bit carries to its end, which tells its parity. */
@inline
function escapedBits(backslashes: u64): u64 {
  const unescaped = backslashes & ~escapesNext;
  const following = (unescaped << 1) | escapesNext;
  const sum = (unescaped & ~EVEN_BITS & ~following) + unescaped;
  escapesNext = <u64>(sum < unescaped);
  return (EVEN_BITS ^ (sum << 1)) & following;
}

/** Each bit becomes the parity of those up to it, so a pair of quotes turns into the string between them. */
@inline
function prefixXor(bits: u64): u64 {
  for (let shift: u64 = 1; shift < 64; shift <<= 1) bits ^= bits << shift;
  return bits;
}

/** Reads on through the text buffer, which holds whole blocks unless it is the last. Gives the value's end, or -1. */
export function scanValue(bytes: u32): i32 {
  for (let offset: u32 = 0; offset < bytes; offset += 64) {
    const block = textStart + offset;
    const quotes = bitsEqual(block, Byte.QUOTE) & ~escapedBits(bitsEqual(block, Byte.BACKSLASH));
    if (!quotes && inString) continue;
    const strings = prefixXor(quotes) ^ inString;
    inString = <u64>((<i64>strings) >> 63);
    let outside = ~(strings | quotes);
    if (bytes - offset < 64) outside &= ((<u64>1) << (bytes - offset)) - 1;
    for (; outside; outside &= outside - 1) {
      const at = <u32>ctz(outside);
      if (endsValue(byteAt(block + at))) return offset + at;
    }
  }
  return -1;
}
