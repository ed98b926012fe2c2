import o200k from "js-tiktoken/ranks/o200k_base";
import { Packing } from "../../src/bindings/ranks.ts";

const { zero, escape: firstEscape, digitBits, prefixBytes } = Packing;
const DIGIT_MASK = (1 << digitBits) - 1;
const LARGEST_DIGIT = 0x7e - zero;

function digit(value: number): string {
  if (value > LARGEST_DIGIT) throw new Error(`${value} is too large for a digit`);
  return String.fromCharCode(zero + value);
}

function number(value: number): string {
  if (value >> (3 * digitBits) > 0) throw new Error(`${value} is too large for a number`);
  return [2, 1, 0].map((place) => digit((value >> (place * digitBits)) & DIGIT_MASK)).join("");
}

function byte(value: number): string {
  if (value >= 0x20 && value < firstEscape) return String.fromCharCode(value);
  return String.fromCharCode(firstEscape + (value >> digitBits)) + digit(value & DIGIT_MASK);
}

/** The source of `#ranks`, in the form that src/bindings/ranks.ts describes. */
export function ranksModule(): string {
  // js-tiktoken writes a marker and the first rank ahead of the tokens, which are in base64.
  const tokens = o200k.bpe_ranks
    .split(" ")
    .slice(2)
    .map((token, rank) => ({ bytes: Buffer.from(token, "base64"), rank }))
    .filter(({ bytes }) => bytes.length >= prefixBytes)
    .sort((a, b) => Buffer.compare(a.bytes, b.bytes));

  const groups = new Map<number, string>();
  let before = Buffer.alloc(0);
  for (const { bytes, rank } of tokens) {
    let shared = 0;
    while (shared < Math.min(before.length, LARGEST_DIGIT) && before[shared] === bytes[shared]) shared++;
    shared = Math.max(shared, prefixBytes);
    const further = Array.from(bytes.subarray(shared), byte);
    const prefix = bytes.readUInt16LE();
    const token = number(rank) + digit(shared) + digit(further.length) + further.join("");
    groups.set(prefix, (groups.get(prefix) ?? "") + token);
    before = bytes;
  }
  const packed = Array.from(groups, ([prefix, group]) => number(prefix) + number(group.length) + group).join("");
  return `/*! The o200k_base ranks of OpenAI's tiktoken, from js-tiktoken. Both are under the MIT licence. */
export const TOKEN_COUNT = ${tokens.length};
export const TOKEN_BYTES = ${tokens.reduce((sum, { bytes }) => sum + bytes.length, 0)};
export const PACKED_RANKS = ${JSON.stringify(packed)};
`;
}
