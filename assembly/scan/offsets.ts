import { allocate } from "../memory/arena";
import { lanesInRange, textEnd, textStart } from "../text";

// The host slices its own strings, so results are in UTF-16 units. Each byte is one unit, except that a continuation
// byte is none and the lead of a four-byte character is two.

/** For each block of 16 bytes, the units before it, as a u32. */
let blockOffsets: usize = 0;
let isAscii = true;

export function openOffsets(textCapacity: u32): void {
  blockOffsets = allocate((textCapacity >> 2) + 4);
}

/** The units in those bytes of a block that `lanes` has a bit for. */
@inline
function unitsIn(block: usize, lanes: u32): u32 {
  const bytes = v128.load(block);
  if (!i8x16.bitmask(bytes)) return popcnt(lanes);
  const continuations = i8x16.bitmask(lanesInRange(bytes, 0x80, 0xbf));
  const pairs = i8x16.bitmask(lanesInRange(bytes, 0xf0, 0xf7));
  return popcnt(lanes & ~continuations) + popcnt(lanes & pairs);
}

export function fillOffsets(units: u32): void {
  isAscii = <usize>units == textEnd - textStart;
  if (isAscii) return;
  let offset: u32 = 0;
  for (let block = textStart, out = blockOffsets; block <= textEnd; block += 16, out += 4) {
    store<u32>(out, offset);
    offset += unitsIn(block, 0xffff);
  }
}


@inline
export function offsetOf(address: usize): u32 {
  const position = <u32>(address - textStart);
  if (isAscii) return position;
  const before = load<u32>(blockOffsets + ((position >> 4) << 2));
  return before + unitsIn(textStart + (position & ~15), (1 << (position & 15)) - 1);
}
