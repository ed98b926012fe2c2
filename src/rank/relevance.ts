import { WORD_SLOTS } from "../bindings/engine.ts";
import { hashWords } from "../bindings/js/words.ts";
import type { Sentence } from "../ledger/documents.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";

/** In words that the document has only once. Less is what any sentence shares with any question. */
const LEAST_MATCH = 1;
const LONGEST_QUERY = 1500;

export interface Match {
  readonly sentence: Sentence;
  /** How many sentences of the document match better. */
  readonly place: number;
}

/** Finds the sentences of documents that share the most telling words with what was asked and said. */
export class Relevance {
  /** For each word, the last query that had it, so that no table needs clearing. */
  readonly #asked = new Uint32Array(WORD_SLOTS);
  /** The task is part of every query. */
  readonly #words = new Map<Utterance, number[]>();
  #queries = 0;

  best(text: string, sentences: readonly Sentence[], query: readonly Utterance[], most: number): Match[] {
    const id = ++this.#queries;
    for (const said of query) for (const word of this.#wordsOf(said)) this.#asked[word] = id;
    const uses = new Map<number, number>();
    const sharing = sentences.map((sentence) => {
      const shared = new Set<number>();
      for (const { start, end } of sentence.lines)
        for (const word of hashWords(text, start, end)) if (this.#asked[word] === id) shared.add(word);
      for (const word of shared) uses.set(word, (uses.get(word) ?? 0) + 1);
      return { sentence, shared };
    });
    return sharing
      .filter(({ shared }) => shared.size > 0)
      .map(({ sentence, shared }) => ({
        sentence,
        match: [...shared].reduce((sum, word) => sum + 1 / Math.sqrt(uses.get(word) ?? 1), 0),
      }))
      .filter(({ match }) => match >= LEAST_MATCH)
      .sort((a, b) => b.match - a.match)
      .slice(0, most)
      .map(({ sentence }, place) => ({ sentence, place }));
  }

  #wordsOf(said: Utterance): number[] {
    const { origin, start, end } = said;
    const words = this.#words.get(said) ?? hashWords(origin.text, start, Math.min(end, start + LONGEST_QUERY));
    this.#words.set(said, words);
    return words;
  }
}
