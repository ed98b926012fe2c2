import { allocateZeroed, keep, releaseScratch } from "../memory/arena";
import { hashOf, loadPrefix } from "../memory/hash";
import { openText, textEnd, textStart } from "../text";
import { countMerged } from "./merge";
import { allocateCategories, categories, pieceEnd } from "./pieces";
import { allocateRanks, NO_RANK, prefetchRank, rankOf } from "./ranks";
import { obstacle, startsAfter } from "./window";

// Most pieces are short and come again, so a direct-mapped cache answers them with one vector comparison.
// An entry:  | the piece, padded with zeros: 14 bytes | its length | its tokens |
const LONGEST_CACHED: usize = 14;
const LENGTH_LANE: u8 = 14;
const TOKENS_LANE: u8 = 15;
const KEY_LANES = 0x7fff;
const CACHE_BITS = 15;
/** Where one of the next four bytes is not ASCII, a window would settle nothing. */
const WIDE_BYTES: u32 = 0x80808080;

// Rules and borders are long pieces that come again too, and are the slowest to merge. They have a cache of their own.
// An entry:  | its length | its tokens | the piece |
const LONG_ENTRY_BYTES: usize = 256;
const LONG_HEAD_BYTES: usize = 2;
const LONG_CACHE_BITS = 8;

// A piece that the cache lacks waits for others, since looking it up is mostly waiting for memory.
// An entry:  | its start: u32 | its end: u32 |
const MISS_BYTES: usize = 8;
const MOST_MISSES: usize = 64;
const MISSES = memory.data(<i32>(MOST_MISSES * MISS_BYTES), 8);

let missesEnd: usize = MISSES;
let cache: usize = 0;
let longCache: usize = 0;

/** Sets the counter's tables aside for good. Returns where the host is to write the categories. */
export function openCounter(packedBytes: u32, tokens: u32, tokenBytes: u32): usize {
  releaseScratch();
  allocateCategories();
  allocateRanks(packedBytes, tokens, tokenBytes);
  cache = allocateZeroed(16 << CACHE_BITS);
  longCache = allocateZeroed(LONG_ENTRY_BYTES << LONG_CACHE_BITS);
  keep();
  return categories;
}

function countPiece(start: usize, end: usize): u32 {
  return end - start == 1 || rankOf(start, end) != NO_RANK ? 1 : countMerged(start, <u32>(end - start));
}


@inline
function keyOf(start: usize, end: usize): v128 {
  return i8x16.replace_lane(loadPrefix(start, end - start), LENGTH_LANE, <i8>(end - start));
}


@inline
function entryFor(key: v128): usize {
  const mixed = <u64>(i64x2.extract_lane(key, 0) ^ rotl(i64x2.extract_lane(key, 1), 5)) * 0x9e3779b97f4a7c15;
  return cache + ((<usize>(mixed >> (64 - CACHE_BITS))) << 4);
}


@inline
function holds(entry: usize, key: v128): bool {
  return (i8x16.bitmask(i8x16.eq(v128.load(entry), key)) & KEY_LANES) == KEY_LANES;
}

function countMisses(): u32 {
  for (let miss = MISSES; miss < missesEnd; miss += MISS_BYTES) prefetchRank(load<u32>(miss), load<u32>(miss, 4));
  let tokens: u32 = 0;
  for (let miss = MISSES; miss < missesEnd; miss += MISS_BYTES) {
    const start = <usize>load<u32>(miss);
    const end = <usize>load<u32>(miss, 4);
    const key = keyOf(start, end);
    const entry = entryFor(key);
    if (!holds(entry, key)) v128.store(entry, i8x16.replace_lane(key, TOKENS_LANE, <i8>countPiece(start, end)));
    tokens += load<u8>(entry, TOKENS_LANE);
  }
  missesEnd = MISSES;
  return tokens;
}

function countLong(start: usize, end: usize): u32 {
  const length = end - start;
  if (length > LONG_ENTRY_BYTES - LONG_HEAD_BYTES) return countPiece(start, end);
  const entry = longCache + <usize>(hashOf(start, end) >> (64 - LONG_CACHE_BITS)) * LONG_ENTRY_BYTES;
  if (<usize>load<u8>(entry) != length || memory.compare(entry + LONG_HEAD_BYTES, start, length) != 0) {
    store<u8>(entry, countPiece(start, end), 1);
    store<u8>(entry, length);
    memory.copy(entry + LONG_HEAD_BYTES, start, length);
  }
  return load<u8>(entry, 1);
}

/** Zero for a piece that has to wait, and then the tokens of all that waited with it. */
function countLater(start: usize, end: usize): u32 {
  store<u32>(missesEnd, start);
  store<u32>(missesEnd, end, 4);
  missesEnd += MISS_BYTES;
  return missesEnd == MISSES + MOST_MISSES * MISS_BYTES ? countMisses() : 0;
}


@inline
function countAny(start: usize, end: usize): u32 {
  if (end - start > LONGEST_CACHED) return countLong(start, end);
  const key = keyOf(start, end);
  const entry = entryFor(key);
  return holds(entry, key) ? load<u8>(entry, TOKENS_LANE) : countLater(start, end);
}

/** The o200k_base tokens of the text in the text buffer. */
export function countTokens(bytes: u32): u32 {
  releaseScratch();
  openText(bytes);
  let tokens: u32 = 0;
  for (let start = textStart; start < textEnd;) {
    const window = start;
    for (let starts = startsAfter(window); starts; starts &= starts - 1) {
      const end = window + <usize>ctz(starts);
      tokens += countAny(start, end);
      start = end;
    }
    if (start > window && !obstacle) continue;
    do {
      const end = pieceEnd(start);
      tokens += countAny(start, end);
      start = end;
    } while (start < textEnd && (start <= obstacle || load<u32>(start) & WIDE_BYTES));
  }
  return tokens + countMisses();
}
