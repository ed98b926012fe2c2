import { PACKED_RANKS } from "#ranks";
import { Packing } from "../ranks.ts";

const { zero, escape: firstEscape, digitBits, numberLength, prefixBytes } = Packing;

const ranks = new Map<string, number>();
/** By a group's first two bytes: where its tokens start, or zero once they are unpacked or if there are none. */
let waiting: Uint32Array | undefined;

function digitAt(at: number): number {
  return PACKED_RANKS.charCodeAt(at) - zero;
}

function numberAt(at: number): number {
  return (((digitAt(at) << digitBits) | digitAt(at + 1)) << digitBits) | digitAt(at + 2);
}

function findGroups(): Uint32Array {
  const starts = new Uint32Array(1 << (8 * prefixBytes));
  for (let at = 0; at < PACKED_RANKS.length; at += 2 * numberLength + numberAt(at + numberLength)) {
    starts[numberAt(at)] = at + 2 * numberLength;
  }
  return starts;
}

function unpack(prefix: number, start: number): void {
  const end = start + numberAt(start - numberLength);
  const token = [prefix & 0xff, prefix >> 8];
  for (let at = start; at < end; ) {
    const rank = numberAt(at);
    token.length = digitAt(at + numberLength);
    let further = digitAt(at + numberLength + 1);
    for (at += numberLength + 2; further > 0; further--) {
      const character = PACKED_RANKS.charCodeAt(at++);
      token.push(character < firstEscape ? character : ((character - firstEscape) << digitBits) | digitAt(at++));
    }
    ranks.set(String.fromCharCode(...token), rank);
  }
}

/** The rank of two bytes or more, given as one character per byte. */
export function rankOf(bytes: string): number | undefined {
  waiting ??= findGroups();
  const prefix = bytes.charCodeAt(0) | (bytes.charCodeAt(1) << 8);
  const start = waiting[prefix];
  if (start) {
    unpack(prefix, start);
    waiting[prefix] = 0;
  }
  return ranks.get(bytes);
}
