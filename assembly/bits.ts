import { lanesEqual, lanesInRange } from "./text";

// Questions about 64 bytes at once. The answer has a bit for each byte, the first byte's lowest.

@inline
export function bitsOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = (<u32>i8x16.bitmask(a)) | ((<u32>i8x16.bitmask(b)) << 16);
  const high = (<u32>i8x16.bitmask(c)) | ((<u32>i8x16.bitmask(d)) << 16);
  return (<u64>low) | ((<u64>high) << 32);
}


@inline
export function bitsEqual(window: usize, byte: u32): u64 {
  return bitsOf(
    lanesEqual(v128.load(window), byte),
    lanesEqual(v128.load(window, 16), byte),
    lanesEqual(v128.load(window, 32), byte),
    lanesEqual(v128.load(window, 48), byte),
  );
}


@inline
export function bitsInRange(window: usize, first: u32, last: u32): u64 {
  return bitsOf(
    lanesInRange(v128.load(window), first, last),
    lanesInRange(v128.load(window, 16), first, last),
    lanesInRange(v128.load(window, 32), first, last),
    lanesInRange(v128.load(window, 48), first, last),
  );
}
