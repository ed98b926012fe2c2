/**
 * The build packs js-tiktoken's o200k_base ranks as ASCII, so that an engine unpacks only the groups that a text needs.
 * A group holds the tokens that start with the same two bytes, in sorted order. Single bytes are all tokens, and left out.
 *
 *   group   | its first two bytes: a number | the length of its tokens: a number | tokens
 *   token   | rank: a number | bytes shared with the one before: a digit | further bytes: a digit | those bytes
 *   number  three digits of six bits, the highest first
 *   digit   the character `zero + value`
 *   byte    itself if it is printable and below `escape`, or else `escape + (byte >> 6)` and a digit for the rest
 */
export const Packing = { zero: 0x30, escape: 0x7b, digitBits: 6, numberLength: 3, prefixBytes: 2 } as const;
