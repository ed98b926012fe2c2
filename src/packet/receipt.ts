import type { EngineName } from "../bindings/engine.ts";
import type { Warning } from "../errors.ts";
import type { EventKind, FileHint, Recoverability, Speaker } from "../ledger/event.ts";
import type { FormatName, Position } from "../transcript/transcript.ts";

export type { EventKind, FileHint, Recoverability, Speaker };

export type Fate = "kept" | "shortened" | "superseded" | "dropped";

/** Where an event came from. `message` and `part` index the transcript; the offsets are into that part's text. */
export interface Source extends Position {
  readonly speaker: Speaker;
  readonly message: number;
  readonly part: number;
  readonly start: number;
  readonly end: number;
  readonly tool?: string;
}

export interface ReceiptEvent {
  readonly pointer: string;
  readonly kind: EventKind;
  readonly text: string;
  readonly source: Source;
  /** Without those of the events that lie inside it, so that a sum counts nothing twice. */
  readonly tokens: number;
  readonly recoverability: Recoverability;
  readonly mustPreserve: boolean;
  readonly files: readonly FileHint[];
  /** Pointers of the events without which this one would mislead. */
  readonly dependsOn: readonly string[];
  readonly fate: Fate;
  readonly reason: string;
  /** The newer event that replaced a superseded one. */
  readonly supersededBy?: string;
  /** Where it was ranked: the points that each feature gave it, the most telling first. 32 points double its worth. */
  readonly features?: Readonly<Record<string, number>>;
  /** The 0-based lines of the packet that show it. */
  readonly packetLines: readonly number[];
}

export interface Receipt {
  readonly engine: EngineName;
  readonly policy: string;
  readonly format: FormatName;
  readonly budget: number;
  readonly warnings: readonly Warning[];
  /** Whether the budget was too small to show every must-preserve event whole. */
  readonly mustPreserveShortened: boolean;
  /** Files whose contents the agent saw and no longer has. A host must not answer "unchanged" for these. */
  readonly droppedFiles: readonly string[];
  /** Every event in order. Built on first use. */
  readonly events: readonly ReceiptEvent[];
}

export interface Packet {
  readonly text: string;
  readonly tokens: number;
  readonly receipt: Receipt;
}
