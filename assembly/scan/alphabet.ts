import { Character } from "../generated/constants";
import { byteAt } from "../text";

export const LETTER: u32 = Character.lower | Character.upper;
export const ALPHANUMERIC: u32 = LETTER | Character.digit;
export const WORD: u32 = ALPHANUMERIC | Character.joiner;

/** The lead bytes of U+00C0 to U+07FF, which count as small letters. */
export const FIRST_LETTER_LEAD: u32 = 0xc3;
export const LAST_LETTER_LEAD: u32 = 0xdf;

/** The class of each ASCII character and each lead byte. */
const CLASSES = memory.data(256);
/** The joiners as a set for vectors: byte `n` has bit `m` set if the character `0xmn` is one. */
export const JOINER_ROWS = memory.data(16, 16);
/** For each class, the classes that may follow it only in a word that is worth a closer look. */
export const UNUSUAL_AFTER = memory.data(16, 16);

export function defineCharacter(byte: u32, characterClass: u32): void {
  store<u8>(CLASSES + byte, characterClass);
  const row = JOINER_ROWS + (byte & 15);
  if (characterClass == Character.joiner) store<u8>(row, byteAt(row) | (1 << (byte >> 4)));
}

export function defineUnusual(characterClass: u32, followers: u32): void {
  store<u8>(UNUSUAL_AFTER + characterClass, followers);
}

memory.fill(CLASSES + FIRST_LETTER_LEAD, <u8>Character.lower, LAST_LETTER_LEAD - FIRST_LETTER_LEAD + 1);

/** The plain twin of `classify` in bitmaps.ts. A continuation byte takes the class of the byte before it. */
@inline
export function classAt(address: usize): u32 {
  const byte = byteAt(address);
  return byteAt(CLASSES + ((byte & 0xc0) == 0x80 ? byteAt(address - 1) : byte));
}


@inline
export function isSpace(address: usize): bool {
  return byteAt(CLASSES + byteAt(address)) == Character.space;
}

/** The end of the run of `classes` that starts at `start`. */
@inline
export function skip(start: usize, classes: u32): usize {
  while (classAt(start) & classes) start++;
  return start;
}
