import { type Run, valuesIn } from "../compact/bytes/entry-list.ts";
import { findMarks } from "./conversation.ts";

/** The densest real requests have about so many bytes to a JSON value. */
const BYTES_PER_VALUE = 80;
/** A recall takes a pass over the history, but is worked out again only where its answer has been lost. */
const RECALL_SHARE = 1 / 8;

/** The work on a request was not begun, because it would hold the thread for too long. */
export class TooHeavy extends Error {}

/**
 * The size of an ordinary conversation that would take as long from cold. It only grows as a conversation does, so one
 * that has moved to another thread stays with its cache there.
 */
export function weightOf(bytes: number, runs: readonly Run[]): number {
  return Math.max(bytes, valuesIn(runs) * BYTES_PER_VALUE) * (1 + findMarks(runs).length * RECALL_SHARE);
}
