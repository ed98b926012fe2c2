import { keep, releaseScratch } from "../memory/arena";
import { hashOf } from "../memory/hash";
import { ABSENT, Table, TABLE_BYTES } from "../memory/table";
import { textStart } from "../text";

const vocabulary = changetype<Table>(memory.data(TABLE_BYTES));

export function openVocabulary(words: u32): void {
  releaseScratch();
  // Most look-ups miss, and they end sooner in a sparse table.
  vocabulary.open(words * 2);
  keep();
}

/** Gives the word in the text buffer its role and cue bits. */
export function defineWord(bytes: u32, meaning: u32): void {
  vocabulary.putIfAbsent(hashOf(textStart, textStart + bytes), meaning);
}

export function meaningOf(start: usize, end: usize): u32 {
  const meaning = vocabulary.get(hashOf(start, end));
  return meaning == ABSENT ? 0 : meaning;
}


@inline
export function hasRole(start: usize, end: usize, role: u32): bool {
  return (meaningOf(start, end) & role) != 0;
}
