import { allocate, keep, releaseScratch } from "./memory/arena";

// The host writes one text at a time, as well-formed UTF-8:
//
//   | 16 zeros | text | 32 zeros | unused
//              ^ textStart
//                     ^ textEnd
//
// The zeros belong to no class, so a run of letters, digits or spaces ends without a bounds check.
const MARGIN = 16;
/** So many bytes may be loaded at once, from the text's last on. */
export const BLOCK: u32 = 64;

export let textStart: usize = 0;
export let textEnd: usize = 0;

/** Replaces the text buffer. Only between calls, since it gives back the scratch. */
export function reserveText(capacity: u32): usize {
  releaseScratch();
  textStart = allocate(<u64>capacity + MARGIN + BLOCK) + MARGIN;
  v128.store(textStart - MARGIN, i8x16.splat(0));
  keep();
  return textStart;
}

export function openText(bytes: u32): void {
  textEnd = textStart + bytes;
  v128.store(textEnd, i8x16.splat(0));
  v128.store(textEnd, i8x16.splat(0), MARGIN);
}


@inline
export function byteAt(address: usize): u32 {
  return load<u8>(address);
}


@inline
export function inRange(byte: u32, first: u32, last: u32): bool {
  return byte - first <= last - first;
}

/** `inRange` for sixteen bytes: all ones in each lane that passes. */
@inline
export function lanesInRange(bytes: v128, first: u32, last: u32): v128 {
  const shifted = i8x16.add(bytes, i8x16.splat(<i8>(0x80 - first)));
  return i8x16.lt_s(shifted, i8x16.splat(<i8>(0x81 + last - first)));
}


@inline
export function lanesEqual(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}

/** The first `byte` from `start` on, or `end` if there is none before it. */
@inline
export function find(start: usize, end: usize, byte: u32): usize {
  for (; start < end; start += 16) {
    const hits = i8x16.bitmask(lanesEqual(v128.load(start), byte));
    if (hits) return min(start + ctz(hits), end);
  }
  return end;
}


@inline
export function contains(start: usize, end: usize, byte: u32): bool {
  return find(start, end, byte) < end;
}

/** Whether an ASCII literal stands at an address. */
export function startsWith(address: usize, literal: string): bool {
  for (let index = 0; index < literal.length; index++) {
    if (byteAt(address + index) != load<u16>(changetype<usize>(literal) + 2 * index)) return false;
  }
  return true;
}


@inline
export function skipByte(start: usize, byte: u32): usize {
  while (byteAt(start) == byte) start++;
  return start;
}
