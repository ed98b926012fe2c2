import { countMerged } from "./merge.ts";
import { pieceEnd } from "./pieces.ts";
import { rankOf } from "./ranks.ts";

const CACHED_PIECES = 50_000;
/** V8 copies a slice this short. A longer one would keep the whole text alive from inside the cache. */
const LONGEST_CACHED = 12;
const NON_ASCII = /[\u0080-\uffff]/;

/** UTF-8, one character per byte. */
function bytesOf(piece: string): string {
  if (!NON_ASCII.test(piece)) return piece;
  let bytes = "";
  for (const byte of new TextEncoder().encode(piece)) bytes += String.fromCharCode(byte);
  return bytes;
}

function countPiece(piece: string): number {
  const bytes = bytesOf(piece);
  return bytes.length === 1 || rankOf(bytes) !== undefined ? 1 : countMerged(bytes);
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
