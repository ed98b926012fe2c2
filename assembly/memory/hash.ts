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
  const spread = word * MULTIPLIER;
  return rotl(state ^ ((spread ^ (spread >> 32)) * MULTIPLIER), 29) * MULTIPLIER;
}

/** Stands in for the text, which is gone once the next passage arrives. Never zero. The high bits are the best. */
export function hashOf(start: usize, end: usize): u64 {
  let state = <u64>(end - start) * MULTIPLIER;
  for (; end - start > 16; start += 16) state = absorb(absorb(state, load<u64>(start)), load<u64>(start, 8));
  const tail = loadPrefix(start, end - start);
  return absorb(absorb(state, i64x2.extract_lane(tail, 0)), i64x2.extract_lane(tail, 1)) | 1;
}
