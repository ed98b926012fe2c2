import { rankOf } from "./ranks.ts";

const NO_RANK = 0x7fffffff;

/** Keeps the lowest of many ranks at its root, so that a merge costs log n rather than n. */
class Tournament {
  readonly #leaves: number;
  readonly #nodes: Int32Array;

  constructor(size: number) {
    this.#leaves = 1 << (32 - Math.clz32(size - 1));
    this.#nodes = new Int32Array(this.#leaves * 2).fill(NO_RANK);
  }

  set(leaf: number, rank: number): void {
    const nodes = this.#nodes;
    let lowest = rank;
    for (let node = this.#leaves + leaf; node > 0 && nodes[node] !== lowest; node >>= 1) {
      nodes[node] = lowest;
      lowest = Math.min(lowest, nodes[node ^ 1] as number);
    }
  }

  /** The leftmost leaf of the lowest rank, or -1 if none has a rank. */
  winner(): number {
    const nodes = this.#nodes;
    if (nodes[1] === NO_RANK) return -1;
    let node = 1;
    while (node < this.#leaves) node = nodes[node * 2] === nodes[node] ? node * 2 : node * 2 + 1;
    return node - this.#leaves;
  }
}

/** Byte-pair merging of a piece, given as one character per byte. Returns how many tokens are left. */
export function countMerged(bytes: string): number {
  const size = bytes.length;
  // Parts form a linked list, each known by the offset of its first byte.
  const next = new Int32Array(size + 1).map((_, part) => part + 1);
  const previous = new Int32Array(size + 1).map((_, part) => part - 1);
  const pairs = new Tournament(size);
  const rankPair = (part: number): void => {
    const end = next[next[part] as number] as number;
    pairs.set(part, end > size ? NO_RANK : (rankOf(bytes.slice(part, end)) ?? NO_RANK));
  };
  for (let part = 0; part < size - 1; part++) rankPair(part);
  let tokens = size;
  for (let part = pairs.winner(); part >= 0; part = pairs.winner()) {
    const absorbed = next[part] as number;
    const following = next[absorbed] as number;
    next[part] = following;
    previous[following] = part;
    pairs.set(absorbed, NO_RANK);
    rankPair(part);
    if (part > 0) rankPair(previous[part] as number);
    tokens--;
  }
  return tokens;
}
