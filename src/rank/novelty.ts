import { WORD_SLOTS } from "../bindings/engine.ts";

/** The words of the packet so far. A status line or a repeat is known by adding few, whatever its words are. */
export class Novelty {
  readonly #said = new Uint8Array(WORD_SLOTS);

  add(words: ArrayLike<number>, start = 0, end: number = words.length): void {
    for (let at = start; at < end; at++) this.#said[words[at] as number] = 1;
  }

  /** Above 0 and up to 1: the share of these words that the packet lacks. One is thrown in, as "not" can turn a sentence. */
  of(words: ArrayLike<number>, start = 0, end: number = words.length): number {
    let fresh = end - start + 1;
    for (let at = start; at < end; at++) fresh -= this.#said[words[at] as number] as number;
    return fresh / (end - start + 1);
  }
}
