import type { LineRange, Span } from "../span.ts";
import type { Origin } from "./origin.ts";

export type EventKind =
  | "goal"
  | "constraint"
  | "request"
  | "answer"
  | "decision"
  | "finding"
  | "question"
  | "narration"
  | "plan"
  | "task"
  | "tool-call"
  | "file-reference"
  | "tool-output"
  | "validation-result"
  | "effect"
  | "summary-line"
  | "injected"
  | "thinking"
  | "attachment";

export type Speaker = "user" | "agent" | "tool" | "summary" | "system" | "injected" | "paste";

/** How an agent could get an event back without the history: read a file, run a command, or not at all. */
export type Recoverability = "reread" | "rerun" | "history-only";

export interface FileHint {
  readonly path: string;
  readonly lines?: LineRange;
}

/** One fact: a span of its origin's text. The passes that build the ledger refine the writable fields. */
export interface LedgerEvent extends Span {
  readonly origin: Origin;
  readonly speaker: Speaker;
  kind: EventKind;
  mustPreserve: boolean;
  /** Events without which this one would mislead. */
  readonly dependsOn: LedgerEvent[];
  supersededBy: LedgerEvent | undefined;
  /** The kernel's row for the line, or -1 where the event is no single scanned line. */
  line: number;
  traits: number;
  /** False for markup, and for a heading or a lead-in that says nothing without what it introduces. */
  standsAlone: boolean;
  /** Later words that seem to take this back. The match is a guess, so it is marked and not struck out. */
  revisedBy: LedgerEvent | undefined;
}

export function createEvent(origin: Origin, span: Span, kind: EventKind, speaker: Speaker): LedgerEvent {
  // Until V8 has optimised a function, a literal inside a literal is several times as slow to make.
  const dependsOn: LedgerEvent[] = [];
  return {
    origin,
    start: span.start,
    end: span.end,
    kind,
    speaker,
    mustPreserve: false,
    dependsOn,
    supersededBy: undefined,
    line: -1,
    traits: 0,
    standsAlone: true,
    revisedBy: undefined,
  };
}

export function textOf(event: LedgerEvent): string {
  return event.origin.text.slice(event.start, event.end);
}

export function has(event: LedgerEvent, traits: number): boolean {
  return (event.traits & traits) !== 0;
}

export function inOrder(a: LedgerEvent, b: LedgerEvent): number {
  return a.origin.sequence - b.origin.sequence || a.start - b.start;
}
