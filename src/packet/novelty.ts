import type { Fact } from "./policy.ts";

const WORD = /[\p{L}\p{N}_]{4,}/gu;
/** Scripts without spaces run whole clauses together, so a run of them counts as several words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff]/;
/** Added to every count of words, so that a two-word line is never all news. */
const SMALL_TALK = 2;

function weigh(word: string): number {
  return word.charCodeAt(word.length - 1) > 0xff && UNSPACED.test(word) ? word.length / 2 : 1;
}

/** The words of the packet so far. A status line or a repeat is known by adding few, whatever its words are. */
export class Vocabulary {
  readonly #words = new Set<string>();
  #text = "";

  add(text: string): void {
    this.#text += `\n${text}`;
    for (const word of text.toLowerCase().match(WORD) ?? []) this.#words.add(word);
  }

  /** From 0 to 1: how much of a fact the packet doesn't say yet. */
  novelty({ kind, speaker }: Fact, text: string): number {
    if (kind === "name") return this.#text.includes(text) ? 0 : 1;
    let all = speaker === "user" ? 0 : SMALL_TALK;
    let fresh = 0;
    for (const word of text.toLowerCase().match(WORD) ?? []) {
      all += weigh(word);
      if (!this.#words.has(word)) fresh += weigh(word);
    }
    if (all === 0) return 1;
    // One small word can reverse what the user said, and a computed line is news by its figures.
    const floor = speaker === "user" ? 0.3 : speaker === "tool" && kind !== "tool-output" ? 0.6 : 0.1;
    return floor + (1 - floor) * (fresh / all) ** 0.4;
  }
}
