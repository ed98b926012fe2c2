import type { Fact } from "./policy.ts";
import { hashWords } from "./words.ts";

/** Added to every count of words, so that a two-word line is never all news. */
const SMALL_TALK = 2;

/** The words of the packet so far. A status line or a repeat is known by adding few, whatever its words are. */
export class Vocabulary {
  /** For each word, the last text that had it. */
  readonly #said = new Map<number, string>();
  /** A fact is weighed each time it reaches the head of the queue, but split only once. */
  readonly #ofFact = new Map<Fact, number[]>();

  add(text: string): void {
    for (const word of hashWords(text)) this.#said.set(word, text);
  }

  /** From 0 to 1: how much of a fact the packet doesn't say yet. */
  novelty(fact: Fact): number {
    const { kind, speaker, text } = fact;
    let words = this.#ofFact.get(fact);
    if (!words) {
      words = hashWords(text);
      this.#ofFact.set(fact, words);
    }
    if (kind === "name") return words.some((word) => this.#said.get(word)?.includes(text)) ? 0 : 1;

    let fresh = 0;
    for (const word of words) if (!this.#said.has(word)) fresh++;
    const all = words.length + (speaker === "user" ? 0 : SMALL_TALK);
    if (all === 0) return 1;
    // One small word can reverse what the user said, and a computed line is news by its figures.
    const floor = speaker === "user" ? 0.3 : speaker === "tool" && kind !== "tool-output" ? 0.6 : 0.1;
    // Square roots are exact in every runtime, where other powers may differ in the last bit.
    const root = Math.sqrt(Math.sqrt(fresh / all));
    return floor + (1 - floor) * root * Math.sqrt(root);
  }
}
