import { textOf } from "../../ledger/event.ts";
import { cureTest } from "../../ledger/state/dead-ends.ts";
import { type Action, leftSandbox } from "../../ledger/tools/action.ts";
import { wholeOf } from "../../span.ts";
import { type Block, excerptOf, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { commandPieces, pointerPiece } from "./describe.ts";

const LONGEST_ERROR = 160;
/** One with no way round after it. */
const BARE_ERROR = /\] failed: "(.{1,400})"$/;

/** The `cd` that opens a command is usually left off, but here it may be all that differs. */
function workaroundPieces(failed: Action, workaround: Action): Piece[] {
  return commandPieces(workaround, failed.directory === workaround.directory ? undefined : wholeOf(workaround.target));
}

function shown(pieces: readonly Piece[]): string {
  return pieces
    .map((piece) => (typeof piece === "string" ? piece : piece.text.slice(piece.start, piece.end).slice(0, piece.most)))
    .join("");
}

function draftDeadEnds(page: Page, section: Block): void {
  const isCured = cureTest(page.ledger.actions.all, page.ledger.outputs);
  for (const line of page.carried(deadEnds.name)) {
    const [, error = ""] = BARE_ERROR.exec(textOf(line)) ?? [];
    if (!isCured(error)) page.addCarried(section, line, "deadEnd", {}, "record");
  }
  for (const { failed, error, workaround, isOverride } of page.ledger.deadEnds.toReversed()) {
    // Where the two differ only in what is cut from the line, it would teach nothing.
    if (workaround && shown(commandPieces(failed)) === shown(workaroundPieces(failed, workaround))) continue;
    const head = [
      ...commandPieces(failed),
      `${pointerPiece(failed)} failed: "`,
      excerptOf(error, LONGEST_ERROR),
      '"',
      ...(workaround
        ? [
            "; then ",
            ...workaroundPieces(failed, workaround),
            leftSandbox(workaround) ? " worked outside the sandbox" : " worked",
            isOverride ? ", but only by overriding a safeguard" : "",
          ]
        : []),
    ];
    const reports = workaround ? [failed.call, error, workaround.call] : [failed.call, error];
    const subject = page.computed("deadEnd", failed, textOf(error).slice(0, LONGEST_ERROR), { minor: !workaround });
    page.add(section, { head, reports, subject, tier: "record" });
  }
}

export const deadEnds: Section = { name: "dead-ends", heading: "## Dead ends", draft: draftDeadEnds };
