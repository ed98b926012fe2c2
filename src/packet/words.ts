/** Shorter words are grammar. */
const SHORTEST_WORD = 4;
/** Hashes stay small integers, which engines keep without allocating. */
const HASH_BITS = 0x3fffffff;

function isLetter(code: number): boolean {
  if (code < 0x80)
    return ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f;
  return code >= 0xc0 && !(code >= 0x2000 && code < 0x3040) && code < 0xd800;
}

/** Thai, kana and Han run whole clauses together. */
function isUnspaced(code: number): boolean {
  return (code >= 0x0e00 && code < 0x0e80) || (code >= 0x3040 && code < 0xa000);
}

/**
 * A hash for each word of a text. Splitting into strings would cost a tenth of a whole compaction, and a collision
 * only makes one word look familiar.
 */
export function hashWords(text: string): number[] {
  const hashes: number[] = [];
  let hash = 0;
  let length = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const inWord = isLetter(code);
    if (inWord) {
      hash = Math.imul(hash ^ code, 0x01000193);
      length++;
    }
    if (inWord && !(length >= SHORTEST_WORD && isUnspaced(code))) continue;
    if (length >= SHORTEST_WORD) hashes.push(hash & HASH_BITS);
    hash = 0;
    length = 0;
  }
  return hashes;
}
