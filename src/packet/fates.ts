import type { LedgerEvent } from "../ledger/event.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { recoverabilityOf } from "../ledger/provenance.ts";
import type { Choice } from "../rank/selection.ts";
import { isRequired } from "../rank/tiers.ts";
import { type Block, piecesOf } from "./block.ts";
import type { Fate } from "./receipt.ts";

export interface Judgement {
  readonly fate: Fate;
  readonly reason: string;
  readonly supersededBy?: LedgerEvent;
}

/** A chosen block that shows an event. */
export interface Showing {
  readonly block: Block;
  readonly choice: Choice<Block>;
  readonly quoted: boolean;
}

function isWhole(event: LedgerEvent, { block, choice, quoted }: Showing): boolean {
  const isClipped = piecesOf(block).some(
    (piece) =>
      typeof piece !== "string" && piece.start === event.start && piece.end - piece.start > (piece.most ?? piece.end),
  );
  return (quoted || block.tier === "pin") && !choice.shortened && !isClipped;
}

export function judgeShown(event: LedgerEvent, showings: readonly Showing[]): Judgement {
  const whole = showings.find((showing) => isWhole(event, showing));
  if (!whole) {
    if (showings.some(({ choice }) => choice.shortened))
      return { fate: "shortened", reason: "must be preserved, but too long for the budget" };
    return {
      fate: "shortened",
      reason: showings.some(({ quoted }) => quoted) ? "a long line, cut" : "told in a computed line",
    };
  }
  const { block, choice } = whole;
  if (choice.takenFor !== block) return { fate: "kept", reason: "a kept fact depends on it" };
  if (block.tier === "pin") return { fate: "kept", reason: "pinned" };
  if (isRequired(block.tier)) return { fate: "kept", reason: "must be preserved" };
  return { fate: "kept", reason: choice.reserved ? "within the share reserved for its kind" : "worth its tokens" };
}

function supersession(event: LedgerEvent, by: LedgerEvent): string {
  if (by.line >= 0 && event.speaker === "user") return "said again later";
  if (by.line >= 0 && by.speaker === "user") return "the user chose another option";
  if (event.kind === "narration") return "announces a call that was then made";
  if (by.speaker === "agent" && event.speaker === "agent" && by.kind === "plan") return "the agent wrote a newer note";
  if (by.line >= 0 && event.line >= 0) return "the agent took it back";
  if (by.kind === "task") return "a later update of the task list";
  return by.kind === "file-reference" ? "the file was read or changed again" : "the check was run again";
}

function omission(ledger: Ledger, event: LedgerEvent): string {
  if (event.mustPreserve) return "must be preserved, but the budget is too small";
  if (event.kind === "thinking") return "thinking is not carried on";
  if (event.kind === "attachment") return "not text";
  if (event.line < 0 && ledger.unread.has(event.origin)) return "past the limit on prose";
  if (event.speaker === "injected" || event.speaker === "system") return "injected by the harness, and outranked";
  const recoverability = recoverabilityOf(ledger, event);
  if (recoverability === "reread") return "the file can be read again";
  if (recoverability === "rerun") return "the command can be run again";
  if (!event.standsAlone && event.speaker !== "tool") return "markup, or the lead-in of a list that was left out";
  return "outranked within the budget";
}

export function judgeOmitted(ledger: Ledger, event: LedgerEvent): Judgement {
  const isOutput = event.speaker === "tool";
  const by =
    event.supersededBy ?? (isOutput ? ledger.actions.byOrigin.get(event.origin)?.call.supersededBy : undefined);
  return by
    ? { fate: "superseded", reason: supersession(event, by), supersededBy: by }
    : { fate: "dropped", reason: omission(ledger, event) };
}
