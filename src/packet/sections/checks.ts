import { textOf } from "../../ledger/event.ts";
import type { Findings } from "../../ledger/state/output-events.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Block } from "../block.ts";
import { checkPieces } from "./describe.ts";
import type { Page } from "./page.ts";

const MOST_FAILURES = 8;

export function addFailures(page: Page, parent: Block, failures: Findings["failures"]): void {
  failures.slice(0, MOST_FAILURES).forEach((lines, at) => {
    page.addOutput(parent, lines, "validation-result", 1.2 / (1 + at / 2));
  });
}

/** @param told The actions that the goal section has told of. */
export function draftChecks(page: Page, told: ReadonlySet<Action | undefined>): void {
  const { checks, actions } = page.ledger;
  const section = page.section("checks");
  const kindsSeen = new Set<string>();
  for (const check of checks) {
    const { action, command, categories, verdict, findings, overtaken } = check;
    const failing = verdict === "failed" && !overtaken;
    const newestOfKind = categories.some((category) => category !== "format" && !kindsSeen.has(category));
    for (const category of categories) kindsSeen.add(category);
    if (told.has(action)) continue;
    const prominence = failing ? 1.5 : overtaken ? 0.25 : newestOfKind ? 2 : 0.5;
    const fact = page.computed(
      "validation-result",
      action,
      action.target.slice(command.start, command.end),
      prominence,
    );
    const block = page.draft.add(section, {
      head: checkPieces(page, check),
      layout: "indented",
      reports: [action.call],
      fact,
    });
    if (failing) addFailures(page, block, findings.failures);
    page.addOutput(block, findings.summary.slice(-1), "validation-result", prominence / 4);
  }

  for (const note of page.carriedNotes("checks")) {
    const rerun = checks.find(({ action, command }) =>
      textOf(note).includes(`\`${action.target.slice(command.start, command.end)}\``),
    );
    note.supersededBy = rerun?.action.call;
    page.addNote(section, note, "validation-result", 1, actions.all.length > 0 ? "Earlier: " : "");
  }
}
