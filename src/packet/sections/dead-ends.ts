import { textOf } from "../../ledger/event.ts";
import type { Action } from "../../ledger/tools/action.ts";
import { wholeOf } from "../../span.ts";
import { excerptOf, type Piece } from "../block.ts";
import { commandPieces, pointerPiece } from "./describe.ts";
import type { Page } from "./page.ts";

const LONGEST_ERROR = 160;

/** The `cd` that opens a command is usually left off, but here it may be all that differs. */
function workaroundPieces(failed: Action, workaround: Action): Piece[] {
  return commandPieces(workaround, failed.directory === workaround.directory ? undefined : wholeOf(workaround.target));
}

export function draftDeadEnds(page: Page): void {
  const section = page.section("deadEnds");
  for (const note of page.carriedNotes("deadEnds")) page.addNote(section, note, "dead-end");
  for (const { failed, error, workaround } of page.ledger.deadEnds.toReversed()) {
    const head = [
      ...commandPieces(failed),
      `${pointerPiece(failed)} failed: "`,
      excerptOf(error, LONGEST_ERROR),
      '"',
      ...(workaround ? ["; then ", ...workaroundPieces(failed, workaround), " worked"] : []),
    ];
    const reports = workaround ? [failed.call, error, workaround.call] : [failed.call, error];
    const fact = page.computed("dead-end", failed, textOf(error).slice(0, LONGEST_ERROR), workaround ? 1 : 0.7);
    page.draft.add(section, { head, reports, fact });
  }
}
