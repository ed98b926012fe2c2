import { AnchorKind } from "../bindings/engine.ts";
import type { FileHint, LedgerEvent, Recoverability } from "./event.ts";
import { parseFileHint } from "./file-hint.ts";
import type { Ledger } from "./ledger.ts";
import { cell, rowHolding } from "./scan.ts";
import { isCheck, onlyLooks } from "./tools/action.ts";

/** A huge line is many statements, and each may not search all of its anchors. */
const MOST_MENTIONS = 200;

/** The files that a statement names, or that an action read or wrote. */
export function filesOf({ scan, actions }: Ledger, event: LedgerEvent): FileHint[] {
  if (event.line < 0) {
    const action = actions.byOrigin.get(event.origin);
    return action ? [...action.reads, ...action.writes.map(({ path }) => ({ path }))] : [];
  }
  const { passages, firstLine, lines, mentions, anchors } = scan;
  const text = passages[rowHolding(firstLine, event.line)]?.text ?? "";
  const statement = event.origin.text.slice(event.start, event.end);
  const files: FileHint[] = [];
  const first = cell(lines.firstMention, event.line);
  for (let row = first; row < Math.min(cell(lines.firstMention, event.line + 1), first + MOST_MENTIONS); row++) {
    if (anchors.kind[cell(mentions.anchor, row)] !== AnchorKind.path) continue;
    const mention = text.slice(cell(mentions.start, row), cell(mentions.end, row));
    if (statement.includes(mention)) files.push(parseFileHint(mention));
  }
  return files;
}

/** A command that changes things can't be run again just to see its output. */
export function recoverabilityOf({ actions }: Ledger, { origin, speaker }: LedgerEvent): Recoverability {
  const action = actions.byOrigin.get(origin);
  if (!action || speaker === "user" || action.outcome === "refused") return "history-only";
  if (action.role === "read" || (action.role !== "run" && action.writes.length > 0 && action.outcome === "ok"))
    return "reread";
  if (onlyLooks(action)) return action.reads.length > 0 ? "reread" : "rerun";
  return isCheck(action) && action.effects.every(({ type }) => type !== "git" && type !== "outside")
    ? "rerun"
    : "history-only";
}
