import { rankedTokens } from "../ranks.ts";
import { countMerged } from "./merge.ts";
import { pieceEnd } from "./pieces.ts";

const CACHED_PIECES = 50_000;
/** V8 copies a slice this short. A longer one would keep the whole text alive from inside the cache. */
const LONGEST_CACHED = 12;
const NON_ASCII = /[\u0080-\uffff]/;

let ranks: Map<string, number> | undefined;

function loadRanks(): Map<string, number> {
  const loaded = new Map<string, number>();
  for (const token of rankedTokens().split(" ")) loaded.set(atob(token), loaded.size);
  return loaded;
}

/** UTF-8, one character per byte. */
function bytesOf(piece: string): string {
  if (!NON_ASCII.test(piece)) return piece;
  let bytes = "";
  for (const byte of new TextEncoder().encode(piece)) bytes += String.fromCharCode(byte);
  return bytes;
}

function countPiece(piece: string): number {
  ranks ??= loadRanks();
  const bytes = bytesOf(piece);
  return ranks.has(bytes) ? 1 : countMerged(bytes, ranks);
}

export function createCounter(): (text: string) => number {
  const cache = new Map<string, number>();
  return (text) => {
    let total = 0;
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = pieceEnd(text, start);
      const piece = text.slice(start, end);
      let tokens = cache.get(piece);
      if (tokens === undefined) {
        tokens = countPiece(piece);
        if (cache.size === CACHED_PIECES) cache.clear();
        if (piece.length <= LONGEST_CACHED) cache.set(piece, tokens);
      }
      total += tokens;
    }
    return total;
  };
}
