import { allocateZeroed, keep, releaseScratch } from "../memory/arena";
import { loadPrefix } from "../memory/hash";
import { openText, textEnd, textStart } from "../text";
import { countMerged } from "./merge";
import { allocateCategories, categories, pieceEnd } from "./pieces";
import { allocateRanks, NO_RANK, rankOf } from "./ranks";

// Most pieces are short and come again, so a direct-mapped cache answers them with one vector comparison.
// An entry:  | the piece, padded with zeros: 14 bytes | its length | its tokens |
const LONGEST_CACHED: usize = 14;
const LENGTH_LANE: u8 = 14;
const TOKENS_LANE = 15;
const KEY_LANES = 0x7fff;
const CACHE_BITS = 15;

let cache: usize = 0;

/** Sets the counter's tables aside for good. Returns where the host is to write the categories. */
export function openCounter(packedBytes: u32, tokens: u32, tokenBytes: u32): usize {
  releaseScratch();
  allocateCategories();
  allocateRanks(packedBytes, tokens, tokenBytes);
  cache = allocateZeroed(16 << CACHE_BITS);
  keep();
  return categories;
}

function countPiece(start: usize, end: usize): u32 {
  return end - start == 1 || rankOf(start, end) != NO_RANK ? 1 : countMerged(start, <u32>(end - start));
}


@inline
function countCached(start: usize, end: usize): u32 {
  const key = i8x16.replace_lane(loadPrefix(start, end - start), LENGTH_LANE, <i8>(end - start));
  const mixed = <u64>(i64x2.extract_lane(key, 0) ^ rotl(i64x2.extract_lane(key, 1), 5)) * 0x9e3779b97f4a7c15;
  const entry = cache + ((<usize>(mixed >> (64 - CACHE_BITS))) << 4);
  if ((i8x16.bitmask(i8x16.eq(v128.load(entry), key)) & KEY_LANES) != KEY_LANES) {
    v128.store(entry, key);
    store<u8>(entry, countPiece(start, end), TOKENS_LANE);
  }
  return load<u8>(entry, TOKENS_LANE);
}

/** The o200k_base tokens of the text in the text buffer. */
export function countTokens(bytes: u32): u32 {
  releaseScratch();
  openText(bytes);
  let tokens: u32 = 0;
  for (let start = textStart; start < textEnd;) {
    const end = pieceEnd(start);
    tokens += end - start <= LONGEST_CACHED ? countCached(start, end) : countPiece(start, end);
    start = end;
  }
  return tokens;
}
