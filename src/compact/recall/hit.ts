import type { Origin } from "../../ledger/origin.ts";
import type { Source } from "../../packet/receipt.ts";
import { characterBoundary, type Span } from "../../span.ts";
import { pointerAt } from "../../transcript/pointer.ts";
import type { SearchableHistory } from "./searchable.ts";

export interface RecallHit {
  /** Recalling this pointer gives the text from the same place on. */
  readonly pointer: string;
  /** A page or an excerpt of the original, with its secrets masked. */
  readonly text: string;
  readonly source: Source;
  /** The pointer of the text that follows, where there is more. */
  readonly next?: string;
}

export const PAGE_CHARACTERS = 8000;

/** At most `characters` from `start` on, ending after a line where one ends in the last quarter. */
export function pageFrom(text: string, start: number, characters: number): Span {
  const limit = start + characters;
  if (limit >= text.length) return { start, end: text.length };
  const lineEnd = text.slice(start, limit).lastIndexOf("\n") + 1;
  return { start, end: lineEnd > characters * 0.75 ? start + lineEnd : characterBoundary(text, limit) };
}

export function hitFor(history: SearchableHistory, origin: Origin, span: Span): RecallHit {
  return {
    pointer: pointerAt(origin.pointer, span.start),
    text: history.quote(origin, span),
    source: history.sourceOf(origin, span),
    ...(span.end < origin.text.length && { next: pointerAt(origin.pointer, span.end) }),
  };
}
