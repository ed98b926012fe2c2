const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

/** Sixteen bytes of ones, then sixteen of zeros. */
const PREFIX_MASKS = memory.data<i64>([-1, -1, 0, 0]);

/** The first `length` bytes at an address, up to 16, with zeros after them. */
@inline
export function loadPrefix(address: usize, length: usize): v128 {
  return v128.and(v128.load(address), v128.load(PREFIX_MASKS + 16 - length));
}


@inline
function absorb(state: u64, word: u64): u64 {
  let mixed = (state ^ word) * MULTIPLIER;
  mixed = (mixed ^ (mixed >> 32)) * MULTIPLIER;
  return mixed ^ (mixed >> 29);
}

/** Stands in for the text, which is gone once the next passage arrives. Never zero. */
export function hashOf(start: usize, end: usize): u64 {
  // Two chains, so that the multiplications of one run while the other waits.
  let low = <u64>(end - start) * MULTIPLIER;
  let high = MULTIPLIER;
  for (; end - start > 16; start += 16) {
    low = absorb(low, load<u64>(start));
    high = absorb(high, load<u64>(start, 8));
  }
  const tail = loadPrefix(start, end - start);
  low = absorb(low, i64x2.extract_lane(tail, 0));
  high = absorb(high, i64x2.extract_lane(tail, 1));
  return (low + rotl(high, 29)) | 1;
}
