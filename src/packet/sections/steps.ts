import type { LedgerEvent } from "../../ledger/event.ts";
import { verdictOf } from "../../ledger/state/checks.ts";
import { type Action, isCheck, onlyLooks } from "../../ledger/tools/action.ts";
import type { Block } from "../block.ts";
import { actionPieces } from "./describe.ts";
import { addGist } from "./edit-gist.ts";
import type { Page } from "./page.ts";
import { addFindings } from "./step-output.ts";

/** Only this many of the newest steps may show what they wrote or found. */
const DETAILED_AGE = 12;
const MOST_GISTS = 3;

function prominenceOf(action: Action, isLatest: boolean): number {
  if (action.outcome === "refused") return 2;
  if (action.role === "todo" || action.role === "ignore" || action.role === "poll" || action.role === "stop") return 0;
  if (!onlyLooks(action)) return isLatest ? 1 : 0.6;
  // Reading a file on the way to editing it is no news, and nor is looking around for an earlier request.
  return action.call.supersededBy || !isLatest ? 0 : 0.7;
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
  isLatest: boolean,
): void {
  const { ledger, draft } = page;
  const action = run.at(-1) as Action;
  const prominence = prominenceOf(action, isLatest);
  const fact = page.computed("tool-call", action, action.target.slice(0, 200), prominence);
  const ended = action.outcome === "ok" || action.outcome === "failed";
  const verdict = ended && isCheck(action) ? verdictOf(action, ledger.outputs.findings(action)) : undefined;
  const block = draft.add(parent, {
    head: actionPieces(page, action, verdict, run.length),
    layout: "indented",
    reports: run.map(({ call }) => call),
    fact: prominence > 0 ? fact : undefined,
    leavesGap: isLatest && prominence > 0,
  });
  draft.standFor(action.call, block);
  for (const line of evidence) page.addOutput(block, [line], "tool-output", 0);
  if (fact.age > DETAILED_AGE || prominence === 0 || !ended || action.call.supersededBy) return;

  const output = action.outputs.findLast(({ body }) => body.start < body.end);
  const isReceipt = action.call.kind === "effect" && action.outcome === "ok";
  if (action.outcome === "ok" && action.writes.some(({ added, removed }) => added + removed !== "")) {
    for (const edit of run.slice(-MOST_GISTS)) {
      for (const write of edit.writes.slice(0, MOST_GISTS)) addGist(page, block, edit, write);
    }
  } else if (output && ledger.survey.passageOf.has(output) && !isReceipt) addFindings(page, block, action, output);
}
