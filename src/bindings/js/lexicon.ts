import { buildVocabulary } from "../vocabulary.ts";

let vocabulary: Map<string, number> | undefined;

/** A word's `Role` and cue bits. */
export function meaningOf(word: string): number {
  vocabulary ??= buildVocabulary();
  return vocabulary.get(word) ?? 0;
}
