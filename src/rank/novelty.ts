import { WORD_SLOTS } from "./words.ts";

/** The words of the packet so far. A status line or a repeat is known by adding few, whatever its words are. */
export class Novelty {
  readonly #said = new Uint8Array(WORD_SLOTS);

  add(words: readonly number[]): void {
    for (const word of words) this.#said[word] = 1;
  }

  /** Above 0 and up to 1: the share of these words that the packet lacks. One is thrown in, as "not" can turn a sentence. */
  of(words: readonly number[]): number {
    let fresh = 1;
    for (const word of words) if (!this.#said[word]) fresh++;
    return fresh / (words.length + 1);
  }
}
