import { allocate, allocateFilled, releaseTo, scratchMark } from "../memory/arena";
import { NO_RANK, rankOf } from "./ranks";

// The parts of a piece form a linked list, each known by the offset of its first byte. A tournament tree keeps the
// lowest rank among their pairs at its root, so that a merge costs log n rather than n.
//
//   next, previous  u32 per byte
//   tree            u32 per node: node 1 is the root, and node `leaves + n` is the pair that starts at part n
let next: usize = 0;
let previous: usize = 0;
let tree: usize = 0;
let leaves: u32 = 0;


@inline
function read(list: usize, index: u32): u32 {
  return load<u32>(list + index * 4);
}


@inline
function write(list: usize, index: u32, value: u32): void {
  store<u32>(list + index * 4, value);
}


@inline
function setRank(part: u32, rank: u32): void {
  for (let node = leaves + part; node; node >>= 1) {
    write(tree, node, rank);
    rank = min(rank, read(tree, node ^ 1));
  }
}

/** The leftmost pair of the lowest rank. */
@inline
function winner(): u32 {
  const lowest = read(tree, 1);
  let node: u32 = 1;
  while (node < leaves) node = node * 2 + <u32>(read(tree, node * 2) != lowest);
  return node - leaves;
}

function rankPair(piece: usize, size: u32, part: u32): void {
  const second = read(next, part);
  setRank(part, second == size ? NO_RANK : rankOf(piece + part, piece + read(next, second)));
}

function splitIntoBytes(piece: usize, size: u32): void {
  leaves = 1 << (32 - clz(size - 1));
  next = allocate(<u64>size * 4);
  previous = allocate(<u64>size * 4 + 4);
  tree = allocateFilled(<u64>leaves * 8, 0xff);
  for (let part: u32 = 0; part < size; part++) {
    write(next, part, part + 1);
    write(previous, part + 1, part);
    if (part + 1 < size) write(tree, leaves + part, rankOf(piece + part, piece + part + 2));
  }
  for (let node = leaves - 1; node; node--) write(tree, node, min(read(tree, node * 2), read(tree, node * 2 + 1)));
}

/** Byte-pair merging of a piece of two bytes or more. Returns how many tokens are left. */
export function countMerged(piece: usize, size: u32): u32 {
  const mark = scratchMark();
  splitIntoBytes(piece, size);
  let tokens = size;
  for (; read(tree, 1) != NO_RANK; tokens--) {
    const part = winner();
    const absorbed = read(next, part);
    const following = read(next, absorbed);
    write(next, part, following);
    write(previous, following, part);
    setRank(absorbed, NO_RANK);
    rankPair(piece, size, part);
    if (part > 0) rankPair(piece, size, read(previous, part));
  }
  releaseTo(mark);
  return tokens;
}
