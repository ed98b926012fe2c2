import { type Action, hidesCalls } from "../tools/action.ts";
import type { Checkout, UnseenSwitch } from "./checkout.ts";

function maySwitchUnseen(action: Action): boolean {
  return action.role === "delegate" || hidesCalls(action) || action.effects.some(({ type }) => type === "other");
}

/** Dates the switches of branch that no call shows. Git may tell of one long after it was made. */
export class UnseenSwitches {
  readonly #dated: { readonly made: UnseenSwitch; readonly before: number }[] = [];
  /** The sequence before which somebody last had the chance, if the branch has not been seen since. */
  #lastChance: number | undefined;
  #wasUsersTurn = false;

  /** The sequence before which the last one was made that may have changed the files. */
  get before(): number | undefined {
    return this.#dated.findLast(({ made }) => !made.keptCommit)?.before;
  }

  noteUsersTurn(): void {
    this.#wasUsersTurn = true;
  }

  /** To be given every action once it has been followed. */
  noteAction(checkout: Checkout, action: Action): void {
    const { sequence, message } = action.call.origin;
    const maySwitch = maySwitchUnseen(action);
    // A log that names the branch with every message tells at once.
    if (this.#wasUsersTurn || maySwitch || message.branch !== undefined) this.#lastChance = sequence;
    this.date(checkout, this.#lastChance ?? sequence);
    if (maySwitch) this.#lastChance = sequence + 1;
    else if (checkout.wasBranchSeen) this.#lastChance = undefined;
    this.#wasUsersTurn = checkout.wasBranchSeen = false;
  }

  date({ unseenSwitch: made }: Checkout, before: number): void {
    if (!made || made.isDated) return;
    made.isDated = true;
    this.#dated.push({ made, before });
  }
}
