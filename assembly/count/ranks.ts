import { Byte } from "../ascii";
import { allocate, allocateFilled } from "../memory/arena";
import { hashOf, loadPrefix } from "../memory/hash";
import { byteAt, find } from "../text";

export const NO_RANK: u32 = u32.MAX_VALUE;

// tokenBytes   every token's bytes, in order of rank
// tokenStarts  u32 per rank: the address of its bytes, which end where those of the next rank start
// slots        u32 each, zero when free:  | 14 bits of the hash | rank + 1: 18 bits |
const RANK_BITS = 18;
const RANK_MASK: u32 = (1 << RANK_BITS) - 1;
const SLOT_BITS = 19;
const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;

let tokenBytes: usize = 0;
let tokenStarts: usize = 0;
let slots: usize = 0;
let tokenCount: u32 = 0;

const SEXTETS = memory.data(128);
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export function allocateRanks(encodedBytes: u32): void {
  tokenBytes = allocate((encodedBytes >> 2) * 3);
  tokenStarts = allocate(4 << RANK_BITS);
  slots = allocateFilled(4 << SLOT_BITS, 0);
  store<u32>(tokenStarts, tokenBytes);
  for (let index = 0; index < 64; index++) store<u8>(SEXTETS + load<u16>(changetype<usize>(BASE64) + 2 * index), index);
}


@inline
function slotAt(index: u32): usize {
  return slots + ((index & SLOT_MASK) << 2);
}


@inline
function firstIndex(hash: u64): u32 {
  return <u32>(hash >> (64 - SLOT_BITS));
}


@inline
function tagOf(hash: u64): u32 {
  return (<u32>hash) & ~RANK_MASK;
}


@inline
function sextet(address: usize): u32 {
  return byteAt(SEXTETS + byteAt(address));
}

/** Returns the end of what it wrote. */
@inline
function decodeBase64(start: usize, end: usize, out: usize): usize {
  for (; start < end; start += 4, out += 3) {
    const bits =
      (sextet(start) << 26) | (sextet(start + 1) << 20) | (sextet(start + 2) << 14) | (sextet(start + 3) << 8);
    store<u32>(out, bswap(bits));
  }
  return out - <usize>(byteAt(end - 1) == Byte.EQUALS) - <usize>(byteAt(end - 2) == Byte.EQUALS);
}

/** Adds the next tokens in order of rank: each in base64, with a space between one and the next. */
export function addRanks(start: usize, end: usize): void {
  let token = <usize>load<u32>(tokenStarts + tokenCount * 4);
  while (start < end) {
    if (++tokenCount == RANK_MASK) abort("too many tokens");
    const space = find(start, end, Byte.SPACE);
    const tokenEnd = decodeBase64(start, space, token);
    store<u32>(tokenStarts + tokenCount * 4, tokenEnd);
    const hash = hashOf(token, tokenEnd);
    let index = firstIndex(hash);
    while (load<u32>(slotAt(index))) index++;
    store<u32>(slotAt(index), tagOf(hash) | tokenCount);
    token = tokenEnd;
    start = space + 1;
  }
}


@inline
function spells(rank: u32, start: usize, length: usize): bool {
  const token = <usize>load<u32>(tokenStarts + rank * 4);
  if (<usize>load<u32>(tokenStarts + rank * 4, 4) - token != length) return false;
  if (length > 16) return memory.compare(token, start, length) == 0;
  return !v128.any_true(v128.xor(loadPrefix(token, length), loadPrefix(start, length)));
}

export function rankOf(start: usize, end: usize): u32 {
  const hash = hashOf(start, end);
  for (let index = firstIndex(hash); load<u32>(slotAt(index)); index++) {
    const slot = load<u32>(slotAt(index));
    const rank = (slot & RANK_MASK) - 1;
    if ((slot & ~RANK_MASK) == tagOf(hash) && spells(rank, start, end - start)) return rank;
  }
  return NO_RANK;
}
