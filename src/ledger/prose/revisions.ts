import { type LedgerEvent, textOf } from "../event.ts";
import { RETRACTS } from "./phrasing.ts";

/** Only among the last so many statements is a retraction matched with what it takes back. */
const REACH = 60;
const LONGEST_RETRACTED = 120;
const WORD = /(?<![\p{L}\p{N}_.-])[\p{L}\p{N}_.-]*[\p{L}\p{N}]/gu;
/** Too common to show that two instructions are about the same thing. */
const FILLER = new Set("a an the to of in on for and or it is please let s we i you this that do not don t".split(" "));

function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).filter((word) => !FILLER.has(word));
}

/** Follows what the user says, and notes where later words repeat or revise earlier ones. */
export class Revisions {
  readonly #byText = new Map<string, LedgerEvent>();
  readonly #said: LedgerEvent[] = [];

  note(event: LedgerEvent): void {
    // An answer, or an item of a list, means something new each time.
    if (event.dependsOn.length > 0) return;
    const text = textOf(event);
    const repeated = this.#byText.get(text);
    if (repeated) repeated.supersededBy = event;
    this.#byText.set(text, event);
    if (RETRACTS.test(text) && !text.endsWith("?")) this.#revise(event, new Set(wordsOf(text)));
    this.#said.push(event);
  }

  /** The match is a guess, so the earlier words aren't struck out: they only never appear without the later ones. */
  #revise(later: LedgerEvent, words: ReadonlySet<string>): void {
    for (const earlier of this.#said.slice(-REACH)) {
      if (earlier.origin === later.origin || earlier.end - earlier.start > LONGEST_RETRACTED) continue;
      const own = wordsOf(textOf(earlier));
      if (own.length > 0 && own.filter((word) => words.has(word)).length * 2 >= own.length)
        earlier.dependsOn.push(later);
    }
  }
}
