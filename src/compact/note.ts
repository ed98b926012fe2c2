import { findNote } from "../ledger/prose/note.ts";
import type { Part } from "../transcript/transcript.ts";

/** The wrapper is the one in which models know a harness's voice. The ledger reads it as nobody's words. */
export const NOTE_REQUEST = `<system-reminder>
The older part of this conversation will soon be replaced by a short record. That keeps the user's main words, the git state and the results of checks. It loses file contents, tool output and your reasoning. So begin your next reply with a note to yourself, of 300 to 500 words after long work, with exact names, paths, commands and values:
<ledger-note>
Goal: the whole task, and where the user's newest message leaves it
Rules: the instructions still in force, and what must not be done again
Verified: what is done, and what you have seen to work or fail
Known: what you would otherwise have to find again: what the files that you read say, where things are, what was decided and why
Assumed: what you believe but have not checked
Open: the one question that matters most
Next: all remaining steps in order, the first in detail
</ledger-note>
The note is a side task, and no reason to stop, sum up or answer early. If the newest message is a tool's result, follow the note with your next tool call in the same reply, unless the work is wholly done: anything that you listed as assumed can still be checked. If it is the user's, respond as you would have. Don't mention the note.
</system-reminder>`;

/** How far below the trigger the note is asked for: shares of the way from the budget to the trigger. */
const LEAST_LEAD = 1 / 8;
const MOST_LEAD = 1 / 2;
/** Between those, the lead allows for a step this much larger than any since the cut moved. */
const STEP_ALLOWANCE = 1.5;
/** A new message from the user outdates a note, but a quick dialogue mustn't get one in every reply. */
const MOST_REQUESTS = 3;

export function holdsNote(part: Part): boolean {
  return part.type === "text" && findNote(part.text) !== undefined;
}

/** Decides which requests between two moves of the cut ask for a note. It sees each in turn, and none ahead. */
export class NoteSchedule {
  readonly #trigger: number;
  readonly #gap: number;
  #size: number | undefined;
  #largestStep = 0;
  #requests = 0;

  constructor(budget: number, trigger: number) {
    this.#trigger = trigger;
    this.#gap = trigger - budget;
  }

  isDue(size: number, userHasSpoken: boolean): boolean {
    this.#largestStep = Math.max(this.#largestStep, size - (this.#size ?? size));
    this.#size = size;
    const lead = Math.max(this.#gap * LEAST_LEAD, Math.min(this.#gap * MOST_LEAD, this.#largestStep * STEP_ALLOWANCE));
    const isWanted = this.#requests === 0 || (userHasSpoken && this.#requests < MOST_REQUESTS);
    if (!isWanted || size < this.#trigger - lead) return false;
    this.#requests++;
    return true;
  }
}
