import { lastWordsOf } from "../ledger/goal.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Turn } from "../ledger/turns.ts";
import { SPEAKER_OF } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import { hashWords, WORD_SLOTS } from "./words.ts";

const STEPS_AT_HAND = 8;
/** Of a command or a long request, the opening says what it is about. */
const LONGEST_TARGET = 200;
const LONGEST_REQUEST = 1500;

/** Each is a share of a text's words, from 0 to 1, with rare words counting for more. */
export interface Echo {
  /** Said again in a later message. */
  readonly later: number;
  /** Not said before. */
  readonly first: number;
  /** In the task, the newest message, the agent's last words or its last steps. */
  readonly atHand: number;
}

/** Who comes back to which words. That tells what a conversation is about in any language, and with no list of words. */
export class Topics {
  readonly #messages = new Uint16Array(WORD_SLOTS);
  /** Where in the history each word was first and last said, from 1. */
  readonly #first = new Uint32Array(WORD_SLOTS);
  readonly #last = new Uint32Array(WORD_SLOTS);
  readonly #atHand = new Uint8Array(WORD_SLOTS);
  readonly #words = new Map<object, number[]>();
  readonly #places = new Map<Utterance, number>();

  constructor({ utterances, turns, goal, actions }: Ledger) {
    for (const utterance of utterances) {
      const speaker = SPEAKER_OF[utterance.form];
      const place = this.#places.set(utterance, this.#places.size + 1).size;
      if (speaker === "injected" || speaker === "system") continue;
      for (const event of utterance.statements) {
        const words = hashWords(event.origin.text, event.start, event.end);
        this.#words.set(event, words);
        for (const word of words) this.#see(word, place);
      }
    }
    const newest = turns.at(-1) as Turn;
    const said = [...(turns[goal] as Turn).request, ...newest.request, lastWordsOf(newest) ?? []].flat();
    const atHand = [
      ...said.map(({ origin, start, end }) => hashWords(origin.text, start, Math.min(end, start + LONGEST_REQUEST))),
      ...actions.all.slice(-STEPS_AT_HAND).map(({ target }) => hashWords(target.slice(0, LONGEST_TARGET))),
    ];
    for (const words of atHand) for (const word of words) this.#atHand[word] = 1;
  }

  #see(word: number, place: number): void {
    if (this.#last[word] === place) return;
    this.#messages[word] = Math.min(0xffff, (this.#messages[word] as number) + 1);
    this.#first[word] ||= place;
    this.#last[word] = place;
  }

  /** The words of a statement, where they have been split already. */
  wordsOf(event: object | undefined): number[] | undefined {
    return event && this.#words.get(event);
  }

  /** @param utterance Where the words were said. Without one, they are taken to come before all that was. */
  echoOf(words: readonly number[], utterance?: Utterance): Echo {
    const place = (utterance && this.#places.get(utterance)) ?? 0;
    let all = 1;
    let later = 0;
    let first = 0;
    let atHand = 0;
    for (const word of words) {
      // Square roots are exact in every runtime, where a logarithm may differ in the last bit.
      const rarity = 1 / Math.sqrt(this.#messages[word] || 1);
      all += rarity;
      if ((this.#last[word] as number) > place) later += rarity;
      if (this.#first[word] === place) first += rarity;
      if (this.#atHand[word]) atHand += rarity;
    }
    return { later: later / all, first: first / all, atHand: atHand / all };
  }
}
