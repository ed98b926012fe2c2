import { Byte, CASE_BIT } from "../ascii";
import { bitsOf } from "../bits";
import { BLOCK, byteAt, inRange, lanesEqual } from "../text";

// Unescapes JSON strings to UTF-8, 64 bytes at a time.

export const FAILED: usize = 0;

/** Where the next string is written. */
export let stringsEnd: usize = 0;

export function writeStringsAt(address: usize): void {
  stringsEnd = address;
}

/** Above 0xffff unless there are four hex digits. */
function hexAt(address: usize): u32 {
  let value: u32 = 0;
  for (let index: usize = 0; index < 4; index++) {
    const byte = byteAt(address + index);
    if (inRange(byte, Byte.ZERO, Byte.NINE)) value = (value << 4) | (byte - Byte.ZERO);
    else if (inRange(byte | CASE_BIT, Byte.LOWER_A, Byte.LOWER_F)) value = (value << 4) | ((byte & 7) + 9);
    else return u32.MAX_VALUE;
  }
  return value;
}

function writeCodePoint(point: u32): void {
  const trailing = <u32>(point > 0x7f) + <u32>(point > 0x7ff) + <u32>(point > 0xffff);
  store<u8>(stringsEnd++, trailing ? (0xff80 >> trailing) | (point >> (6 * trailing)) : point);
  for (let left = trailing; left > 0; left--) store<u8>(stringsEnd++, 0x80 | ((point >> (6 * left - 6)) & 0x3f));
}

/** Returns the escape's end. A lone surrogate fails, as UTF-8 can't hold it. */
function unescapeUnicode(backslash: usize): usize {
  const unit = hexAt(backslash + 2);
  if (unit > 0xffff) return FAILED;
  if (!inRange(unit, 0xd800, 0xdfff)) {
    writeCodePoint(unit);
    return backslash + 6;
  }
  const isEscape = byteAt(backslash + 6) == Byte.BACKSLASH && byteAt(backslash + 7) == Byte.LOWER_U;
  const low = isEscape ? hexAt(backslash + 8) : 0;
  if (unit >= 0xdc00 || !inRange(low, 0xdc00, 0xdfff)) return FAILED;
  writeCodePoint(0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff));
  return backslash + 12;
}

/** By the letter after a backslash, the byte that it stands for, or zero. */
const ESCAPED = memory.data(256);
const ESCAPES = '""\\\\//b\bf\fn\nr\rt\t';
for (let at = 0; at < ESCAPES.length; at += 2) store<u8>(ESCAPED + ESCAPES.charCodeAt(at), ESCAPES.charCodeAt(at + 1));


@inline
function stopsIn(address: usize): v128 {
  const bytes = v128.load(address);
  const marks = v128.or(lanesEqual(bytes, Byte.QUOTE), lanesEqual(bytes, Byte.BACKSLASH));
  return v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>Byte.SPACE)));
}

/** Always a whole block, since a branch on the length would cost more. What is too much is written over. */
@inline
function copyBlock(target: usize, source: usize): void {
  v128.store(target, v128.load(source));
  v128.store(target, v128.load(source, 16), 16);
  v128.store(target, v128.load(source, 32), 32);
  v128.store(target, v128.load(source, 48), 48);
}

/** The first quote, backslash or control character among the next 32 bytes, or the byte after them. */
@inline
export function nearStop(at: usize): usize {
  return at + ctz(i8x16.bitmask(stopsIn(at)) | (i8x16.bitmask(stopsIn(at + 16)) << 16));
}

/** Appends a string's content, and returns its closing quote. The zeros after the text fail as controls. */
export function unescape(at: usize): usize {
  for (let end = stringsEnd; at != FAILED;) {
    const block = at;
    let stops = bitsOf(stopsIn(block), stopsIn(block + 16), stopsIn(block + 32), stopsIn(block + 48));
    copyBlock(end, at);
    for (; stops; stops &= ~((<u64>3) << ctz(stops))) {
      const stop = block + <usize>ctz(stops);
      const escaped = byteAt(ESCAPED + byteAt(stop + 1));
      end += stop - at;
      at = stop;
      if (byteAt(stop) != Byte.BACKSLASH || !escaped) break;
      store<u8>(end++, escaped);
      copyBlock(end, (at += 2));
    }
    if (!stops) {
      const rest = max(at, block + BLOCK) - at;
      at += rest;
      end += rest;
      continue;
    }
    stringsEnd = end;
    if (byteAt(at) == Byte.QUOTE) return at;
    at = byteAt(at) == Byte.BACKSLASH && byteAt(at + 1) == Byte.LOWER_U ? unescapeUnicode(at) : FAILED;
    end = stringsEnd;
  }
  return FAILED;
}
