import { buildVocabulary } from "../vocabulary.ts";

let vocabulary: Map<string, number> | undefined;

/** A word's `Role`, cue and `Hint` bits. */
export function meaningOf(word: string): number {
  vocabulary ??= buildVocabulary();
  return vocabulary.get(word) ?? 0;
}
