/**
 * The build packs js-tiktoken's o200k_base ranks as ASCII, in groups, so that an engine unpacks only those that a text
 * needs. The groups follow one another, each with its tokens sorted. Single bytes are all tokens, and are left out.
 *
 *   group   | the length of the rest: a number | tokens
 *   token   | rank: a number | bytes shared with the one before: a digit | further bytes: a digit | those bytes
 *   number  three digits of six bits, the highest first
 *   digit   the character `zero + value`
 *   byte    itself if it is printable and below `escape`, or else `escape + (byte >> 6)` and a digit for the rest
 */
export const Packing = {
  zero: 0x30,
  escape: 0x7b,
  digitBits: 6,
  numberLength: 3,
  groupBits: 12,
  groupMultiplier: 0x61c88647,
} as const;

/** A hash of the first three bytes, given as one character per byte. A third that is missing counts as zero. */
export function groupOf(bytes: string): number {
  const start = bytes.charCodeAt(0) | (bytes.charCodeAt(1) << 8) | (bytes.length > 2 ? bytes.charCodeAt(2) << 16 : 0);
  return Math.imul(start, Packing.groupMultiplier) >>> (32 - Packing.groupBits);
}
