import type { LedgerEvent } from "../../ledger/event.ts";
import { DETAILED_AGE } from "../../ledger/scan.ts";
import { verdictOf } from "../../ledger/state/verdict.ts";
import { type Action, isCheck, type Output, onlyLooks, stoppedShort } from "../../ledger/tools/action.ts";
import { linesOf } from "../../span.ts";
import type { Block } from "../block.ts";
import type { Page } from "../page.ts";
import { actionPieces } from "./describe.ts";
import { addGist } from "./edit-gist.ts";
import { addFindings } from "./step-output.ts";

/** Older steps than this could never win a place. */
const OLDEST_STEP_AGE = 120;
const MOST_GISTS = 3;
const SHORT_ANSWER = 200;
const BOOKKEEPING: readonly Action["role"][] = ["todo", "ignore", "poll", "stop"];

/** Reading a file on the way to editing it is no news, and nor is looking around for an earlier request. */
function isNews(action: Action, isNewestTurn: boolean): boolean {
  if (action.outcome === "refused") return true;
  if (BOOKKEEPING.includes(action.role)) return false;
  return !onlyLooks(action) || (isNewestTurn && !action.call.supersededBy);
}

/** Of older steps, only a command that no other section tells of may hold a value that is hard to find again. */
export function isWorthTelling(page: Page, action: Action, isNewestTurn: boolean): boolean {
  const age = page.ageOf(action);
  const isRoutine = action.role !== "run" || onlyLooks(action) || isCheck(action) || action.call.kind === "effect";
  return isNews(action, isNewestTurn) && age <= (isRoutine ? DETAILED_AGE : OLDEST_STEP_AGE);
}

/** An unknown program may have had an effect that must not be repeated, and its short answer may be an id. */
function opaqueAnswer({ role, outcome, effects, outputs, target }: Action): Output | undefined {
  const output = outputs.at(-1);
  const isOpaque = role === "run" && outcome === "ok" && effects.at(-1)?.type === "other" && !target.includes("\n");
  return isOpaque && output && output.body.end - output.body.start <= SHORT_ANSWER ? output : undefined;
}

/** Whether two actions in a row are edits of one file, which read better as one step. */
export function continuesEdit(first: Action, second: Action): boolean {
  const edits = ({ role, outcome, writes }: Action): boolean =>
    role === "edit" && outcome === "ok" && writes.length === 1;
  return edits(first) && edits(second) && first.writes[0]?.path === second.writes[0]?.path;
}

/**
 * One line of the timeline.
 * @param run One action, or several edits of one file.
 * @param evidence The lines of its output that some decision rests on.
 */
export function addStep(
  page: Page,
  parent: Block,
  run: readonly Action[],
  evidence: readonly LedgerEvent[],
  isNewestTurn: boolean,
): void {
  const { ledger, draft } = page;
  const action = run.at(-1) as Action;
  const bids = isNews(action, isNewestTurn);
  const marks = { minor: onlyLooks(action), unresolved: action.outcome !== "ok" };
  const subject = page.computed("step", action, action.target.slice(0, 200), marks);
  const ended = action.outcome === "ok" || action.outcome === "failed";
  // The whole line is shown, so a verdict would seem to speak of the commands that never ran too.
  const verdict =
    ended && isCheck(action) && !stoppedShort(action) ? verdictOf(action, ledger.outputs.findings(action)) : undefined;
  const answer = opaqueAnswer(action);
  const block = page.add(parent, {
    head: actionPieces(page, action, verdict, run.length),
    layout: "indented",
    reports: run.map(({ call }) => call),
    subject: bids ? subject : undefined,
    tier: answer && "record",
    leavesGap: isNewestTurn && bids && subject.age <= DETAILED_AGE,
  });
  draft.standFor(action.call, block);
  for (const line of evidence) page.addOutput(block, [line], "output");
  if (answer) {
    const lines = linesOf(answer.text, answer.body).map((span) => ledger.outputs.line(action, answer, span));
    page.addOutput(block, lines, "output", {}, "record");
  }
  if (answer || subject.age > DETAILED_AGE || !bids || !ended || action.call.supersededBy) return;

  const output = action.outputs.findLast(({ body }) => body.start < body.end);
  const isReceipt = action.call.kind === "effect" && action.outcome === "ok";
  if (action.outcome === "ok" && action.writes.some(({ added, removed }) => added + removed !== "")) {
    for (const edit of run.slice(-MOST_GISTS)) {
      for (const write of edit.writes.slice(0, MOST_GISTS)) addGist(page, block, edit, write);
    }
  } else if (output && ledger.scan.passageOf.has(output) && !isReceipt) addFindings(page, block, action, output);
}
