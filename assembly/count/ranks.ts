import { Packing } from "../generated/constants";
import { allocate, allocateZeroed } from "../memory/arena";
import { hashOf, loadPrefix } from "../memory/hash";
import { byteAt } from "../text";

export const NO_RANK: u32 = u32.MAX_VALUE;

// packed   the ranks in the form that src/bindings/ranks.ts describes. A group is unpacked when it is first asked about
// waiting  u32 per group: the address of its packed tokens, or zero once they are unpacked
// records  one per unpacked token:  | u32: its rank << 8, and its length | its bytes |
// slots    u32 each, zero when free:  | 10 bits of the hash | the offset of a token's bytes in the records: 22 bits |
const HEAD_BYTES = 4;
const OFFSET_BITS = 22;
const OFFSET_MASK: u32 = (1 << OFFSET_BITS) - 1;
const SLOT_BITS = 19;
const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;
/** WebAssembly has no prefetch, and a load that nothing uses would be dropped. */
const PREFETCHED = memory.data(1);

let packed: usize = 0;
let waiting: usize = 0;
let records: usize = 0;
let recordsEnd: usize = 0;
let slots: usize = 0;

export function allocateRanks(packedBytes: u32, tokens: u32, tokenBytes: u32): void {
  const recordBytes = tokens * HEAD_BYTES + tokenBytes;
  if (recordBytes > OFFSET_MASK || tokens > SLOT_MASK / 2) abort("too many tokens");
  packed = allocate(packedBytes);
  waiting = allocate(4 << Packing.groupBits);
  records = recordsEnd = allocate(recordBytes);
  slots = allocateZeroed(4 << SLOT_BITS);
}

/** Where the host is to write the packed ranks. */
export function packedRanks(): usize {
  return packed;
}


@inline
function digitAt(address: usize): u32 {
  return byteAt(address) - Packing.zero;
}


@inline
function numberAt(address: usize): u32 {
  return (((digitAt(address) << Packing.digitBits) | digitAt(address + 1)) << Packing.digitBits) | digitAt(address + 2);
}

/** Once the host has written the packed ranks. */
export function findGroups(): void {
  let at = packed;
  for (let group = 0; group < 1 << Packing.groupBits; group++) {
    store<u32>(waiting + group * 4, at + Packing.numberLength);
    at += Packing.numberLength + numberAt(at);
  }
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
  return (<u32>hash) & ~OFFSET_MASK;
}

/** Adds one record, whose first bytes are those at `before`. Returns the end of the packed token. */
function unpackToken(at: usize, before: usize): usize {
  const rank = numberAt(at);
  const shared = digitAt(at + Packing.numberLength);
  const length = shared + digitAt(at + Packing.numberLength + 1);
  const token = recordsEnd + HEAD_BYTES;
  if (shared <= 16) v128.store(token, v128.load(before));
  else memory.copy(token, before, shared);
  at += Packing.numberLength + 2;
  for (let index = shared; index < length; index++) {
    let byte = byteAt(at++);
    if (byte >= <u32>Packing.escape) byte = ((byte - Packing.escape) << Packing.digitBits) | digitAt(at++);
    store<u8>(token + index, byte);
  }
  store<u32>(recordsEnd, (rank << 8) | length);
  recordsEnd = token + length;

  const hash = hashOf(token, recordsEnd);
  let index = firstIndex(hash);
  while (load<u32>(slotAt(index))) index++;
  store<u32>(slotAt(index), tagOf(hash) | (<u32>(token - records)));
  return at;
}

function unpackGroup(at: usize): void {
  const end = at + numberAt(at - Packing.numberLength);
  for (let before = recordsEnd; at < end;) {
    const token = recordsEnd + HEAD_BYTES;
    at = unpackToken(at, before);
    before = token;
  }
}


@inline
function sameBytes(token: usize, start: usize, length: usize): bool {
  if (length > 16) return memory.compare(token, start, length) == 0;
  return !v128.any_true(v128.xor(loadPrefix(token, length), loadPrefix(start, length)));
}


@inline
function groupOf(start: usize, end: usize): u32 {
  const firstBytes = load<u32>(start) & (end - start > 2 ? 0xffffff : 0xffff);
  return (firstBytes * <u32>Packing.groupMultiplier) >> (32 - Packing.groupBits);
}

/** Reads where `rankOf` will look first. With no branch on what is read, the waits of many such calls overlap. */
@inline
export function prefetchRank(start: usize, end: usize): void {
  const slot = load<u32>(slotAt(firstIndex(hashOf(start, end))));
  store<u8>(PREFETCHED, byteAt(records + (slot & OFFSET_MASK)));
}

/** The rank of two bytes or more. */
export function rankOf(start: usize, end: usize): u32 {
  const group = waiting + groupOf(start, end) * 4;
  if (load<u32>(group)) {
    unpackGroup(load<u32>(group));
    store<u32>(group, 0);
  }
  const hash = hashOf(start, end);
  for (let index = firstIndex(hash); load<u32>(slotAt(index)); index++) {
    const slot = load<u32>(slotAt(index));
    if ((slot & ~OFFSET_MASK) != tagOf(hash)) continue;
    const token = records + (slot & OFFSET_MASK);
    const head = load<u32>(token - HEAD_BYTES);
    if (<usize>(head & 0xff) == end - start && sameBytes(token, start, end - start)) return head >> 8;
  }
  return NO_RANK;
}
