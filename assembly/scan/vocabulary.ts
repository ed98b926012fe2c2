import { CUE_TRAITS, HINTS, Role } from "../generated/constants";
import { allocateZeroed, keep, releaseScratch } from "../memory/arena";
import { hashOf } from "../memory/hash";
import { ABSENT, Table, TABLE_BYTES } from "../memory/table";
import { textStart } from "../text";

const vocabulary = changetype<Table>(memory.data(TABLE_BYTES));

/**
 * What may start with three bytes, as a u16 under a hash of their low five bits, which are the same in either case.
 * Bit 0 stands for a cue, and bit `n` for a hint of `n` bytes. It spares most text a look-up in the vocabulary.
 */
let openings: usize = 0;
const OPENING_BITS = 14;
export const OPENS_CUE: u32 = 1;

export function openVocabulary(words: u32): void {
  releaseScratch();
  // Most look-ups miss, and they end sooner in a sparse table.
  vocabulary.open(words * 2);
  openings = allocateZeroed(2 << OPENING_BITS);
  keep();
}


@inline
function openingSlot(bytes: u32): usize {
  return openings + ((((bytes & 0x1f1f1f) * 0x9e3779b1) >> (32 - OPENING_BITS)) << 1);
}

function addOpening(bytes: u32, bit: u32): void {
  store<u16>(openingSlot(bytes), load<u16>(openingSlot(bytes)) | bit);
}


@inline
export function openingsAt(address: usize): u32 {
  return load<u16>(openingSlot(load<u32>(address)));
}

/** Gives the word in the text buffer its role, cue and hint bits. */
export function defineWord(bytes: u32, meaning: u32): void {
  vocabulary.putIfAbsent(hashOf(textStart, textStart + bytes), meaning);
  const opening = load<u32>(textStart);
  if (meaning & HINTS) addOpening(opening, 1 << bytes);
  if (!(meaning & (CUE_TRAITS | Role.opensPhrase))) return;
  if (bytes > 2) addOpening(opening, OPENS_CUE);
  else for (let third: u32 = 0; third < 32; third++) addOpening((opening & 0xffff) | (third << 16), OPENS_CUE);
}

export function meaningOf(start: usize, end: usize): u32 {
  const meaning = vocabulary.get(hashOf(start, end));
  return meaning == ABSENT ? 0 : meaning;
}


@inline
export function hasRole(start: usize, end: usize, role: u32): bool {
  return (meaningOf(start, end) & role) != 0;
}
