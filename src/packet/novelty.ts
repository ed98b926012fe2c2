import type { Fact } from "./policy.ts";

const WORD = /[\p{L}\p{N}_]{4,}/gu;
const ASCII_WORD = /\w{4,}/g;
const BEYOND_ASCII = /[^ -~\s]/;
/** Scripts without spaces run whole clauses together, so a run of them counts as several words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff]/;
/** Added to every count of words, so that a two-word line is never all news. */
const SMALL_TALK = 2;

/** The user's remark can be news in old words, and one so short costs next to nothing. */
const BRIEF_REMARK = 40;

interface Word {
  readonly weight: number;
  said: boolean;
}

/** The words of the packet so far. A status line or a repeat is known by adding few, whatever its words are. */
export class Vocabulary {
  readonly #words = new Map<string, Word>();
  /** A fact is weighed each time it reaches the head of the queue, but split only once. */
  readonly #ofFact = new Map<Fact, Word[]>();
  readonly #texts: string[] = [];

  add(text: string): void {
    this.#texts.push(text);
    for (const word of this.#split(text)) word.said = true;
  }

  /** From 0 to 1: how much of a fact the packet doesn't say yet. */
  novelty(fact: Fact): number {
    const { kind, speaker, text } = fact;
    let words = this.#ofFact.get(fact);
    if (!words) {
      words = this.#split(text);
      this.#ofFact.set(fact, words);
    }
    if (kind === "name")
      return words.every(({ said }) => said) && this.#texts.some((said) => said.includes(text)) ? 0 : 1;

    let all = speaker === "user" ? 0 : SMALL_TALK;
    let fresh = 0;
    for (const { weight, said } of words) {
      all += weight;
      if (!said) fresh += weight;
    }
    if (all === 0 || (speaker === "user" && text.length <= BRIEF_REMARK)) return 1;
    // One small word can reverse what the user said, and a computed line is news by its figures.
    const floor = speaker === "user" ? 0.3 : speaker === "tool" && kind !== "tool-output" ? 0.6 : 0.1;
    // Square roots are exact in every runtime, where other powers may differ in the last bit.
    const root = Math.sqrt(Math.sqrt(fresh / all));
    return floor + (1 - floor) * root * Math.sqrt(root);
  }

  #split(text: string): Word[] {
    const spellings = text.toLowerCase().match(BEYOND_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
    return spellings.map((spelling) => {
      let word = this.#words.get(spelling);
      if (!word) {
        word = { weight: UNSPACED.test(spelling) ? spelling.length / 2 : 1, said: false };
        this.#words.set(spelling, word);
      }
      return word;
    });
  }
}
