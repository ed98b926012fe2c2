import type { Weights } from "../bindings/engine.ts";
import type { EventKind, Speaker } from "../ledger/event.ts";

/** An event's kind, or one of the things that the ledger computes. */
export type FactKind = EventKind | "state" | "outcome" | "dead-end" | "name";

/** Something that could go into the packet, as a policy sees it. */
export interface Fact {
  readonly kind: FactKind;
  readonly speaker: Speaker;
  /** The source's words, unmasked. */
  readonly text: string;
  /** Steps and turns between it and the end of the history. */
  readonly age: number;
  readonly turnsAgo: number;
  /** The kernel's score for its line, or for a name its anchor's score. */
  readonly score: number;
  /** How much the shape of the conversation stresses it. 1 is ordinary. */
  readonly prominence: number;
}

export interface Policy {
  readonly name: string;
  /** A fact's worth per token. Facts are taken best first, with all that they depend on; at 0 or less, never. */
  worth(fact: Fact): number;
  /** What the kernel scores with. By default, the weights of `precision-frontier`. */
  readonly weights?: Weights;
  /** Whether must-preserve events are taken before any other. True by default. Pins always are. */
  readonly protects?: boolean;
  /** Whether a fact loses worth as the packet comes to hold its words, and gains it beside its neighbours. True by default. */
  readonly discountsRepeats?: boolean;
}
