// What the ledger holds, in the memory that one statement takes: about 1 KB. A caller can bound the sum.
import { ContextLedgerError } from "../errors.ts";
import type { Intent } from "./tools/action.ts";

export const MESSAGE_WEIGHT = 3;
const CALL_WEIGHT = 3;
const WORDS_PER_STATEMENT = 16;

/** A few bytes of shell can be a whole command or a file, so the size of a call says little. */
export function weightOf({ effects, reads, writes }: Intent): number {
  let weight = CALL_WEIGHT + effects.length + reads.length + writes.length;
  // The effects of one command share its words.
  effects.forEach(({ words }, at) => {
    if (at === 0 || words !== effects[at - 1]?.words) weight += words.length / WORDS_PER_STATEMENT;
  });
  return weight;
}

export function tooHeavy(what: string, most: number): ContextLedgerError {
  return new ContextLedgerError("limit-exceeded", `The request's ${what} are over the limit of ${most} statements`);
}
