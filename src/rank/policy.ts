import type { Weights } from "../bindings/engine.ts";
import type { EventKind, Speaker } from "../ledger/event.ts";
import type { FeatureName } from "./features.ts";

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
  /** The scan's score for its line, or 0 where it is computed. */
  readonly score: number;
  /** What its features are worth by the `ranking` weights. 1 is ordinary. */
  readonly prominence: number;
}

export interface Policy {
  readonly name: string;
  /** A fact's worth per token. Facts are taken best first, with all that they depend on; at 0 or less, never. */
  worth(fact: Fact): number;
  /** Points for each unit of a feature, as `npm run fit` gives them. By default, those of `precision-frontier`. */
  readonly ranking?: Readonly<Partial<Record<FeatureName, number>>>;
  /** What the scan scores lines and anchors with. By default, those of `precision-frontier`. */
  readonly weights?: Weights;
  /** A fact worth less than this is left out even where there is room. 0 by default. */
  readonly floor?: number;
  /** The floor where a note or a summary tells the story, and the packet need only bear it out. By default, `floor`. */
  readonly floorBesideNote?: number;
  /** Whether rules, the goal and the other tiers get their room first. True by default. Pins always do. */
  readonly protects?: boolean;
  /** Whether a fact loses worth as the packet comes to hold its words. True by default. */
  readonly discountsRepeats?: boolean;
}
