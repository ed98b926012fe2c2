import type { Transcript } from "../transcript/transcript.ts";

/** Something that an agent needs after the cut. */
export interface RequiredFact {
  /** Such as goal, rule, decision, state or name. */
  readonly kind: string;
  /** What reports call it. */
  readonly fact: string;
  /** Alternatives. A text that holds every span of one of them keeps the fact. */
  readonly evidence: readonly (readonly string[])[];
  readonly mustPreserve: boolean;
}

/**
 * Cases that may be averaged together. `needs` takes its facts from what the agent did next, and `facts` from a
 * facts file. The last two are cut where the log's harness compacted, and held to the size of its summary.
 */
export const SUITES = ["fixtures", "needs", "facts", "needs-at-summary", "facts-at-summary"] as const;
export type Suite = (typeof SUITES)[number];

/** One cut of a conversation. */
export interface Case {
  readonly id: string;
  readonly suite: Suite;
  /** All that came before the cut, without the leading system messages, which no method has to carry. */
  readonly history: Transcript;
  readonly facts: readonly RequiredFact[];
  readonly budget: number;
  /** What the harness itself carried on from. */
  readonly ownSummary?: string;
  /** How many things of the facts' own sort a text holds that aren't needed, where that can be known. */
  readonly countNoise?: (text: string) => number;
}

export interface Conversation {
  readonly name: string;
  /** A fixture's scenario family, or a log's project. */
  readonly group: string;
  readonly isFixture: boolean;
  readonly transcript: Transcript;
  readonly cases: readonly Case[];
  /** Where the loop compacts when the whole conversation is replayed for its cost. */
  readonly trigger: number;
}

export function historyBefore({ format, messages }: Transcript, cut: number): Transcript {
  const first = messages.findIndex(({ role }) => role !== "system");
  return { format, messages: first < 0 ? [] : messages.slice(first, cut), warnings: [] };
}
