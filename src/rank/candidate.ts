import type { LedgerEvent } from "../ledger/event.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Tier } from "./tiers.ts";

/** Something that somebody said. */
export interface Statement {
  readonly event: LedgerEvent;
  readonly utterance: Utterance;
  /** Its index among the utterance's statements. */
  readonly place: number;
  /** The index of its turn. */
  readonly turn: number;
}

/** The kinds of line that are worked out from tool calls, each with the kind that a policy knows it by. */
export const COMPUTED_KINDS = {
  state: "state",
  check: "validation-result",
  task: "task",
  effect: "effect",
  deadEnd: "dead-end",
  outcome: "outcome",
  changedFile: "file-reference",
  readFile: "file-reference",
  declaration: "name",
  step: "tool-call",
  editLine: "tool-call",
  output: "tool-output",
  document: "tool-output",
} as const;
export type ComputedKind = keyof typeof COMPUTED_KINDS;

/** What a section knows of a computed line. These are facts about it; what they are worth is for the weights to say. */
export interface Marks {
  /** Still failing, open, uncommitted or running. */
  readonly unresolved?: boolean;
  /** A detail of the line above it, or something that newer work has passed by. */
  readonly minor?: boolean;
  /** How many like it come first. */
  readonly place?: number;
  /** How often it was done. */
  readonly times?: number;
  readonly turnsAgo?: number;
}

export interface Computed extends Required<Marks> {
  readonly kind: ComputedKind;
  readonly text: string;
  /** Steps between it and the end of the history. */
  readonly age: number;
}

export type Subject = Statement | Computed;

/** Something that a packet could say. Choosing it chooses its parent, and all that it needs. */
export interface Candidate {
  /** Its place among all candidates. */
  readonly index: number;
  /** Without one, it appears only above its children, or where another needs it. */
  readonly subject: Subject | undefined;
  readonly tier: Tier | undefined;
  readonly parent: this | undefined;
  readonly needs: this[];
  /** The events that it shows word for word. */
  readonly quotes: readonly LedgerEvent[];
  /** The events that it tells of in short. */
  readonly reports: readonly LedgerEvent[];
}
