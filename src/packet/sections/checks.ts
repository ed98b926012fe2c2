import { textOf } from "../../ledger/event.ts";
import { checkPieces } from "./describe.ts";
import type { Page } from "./page.ts";

const MOST_FAILURES = 8;

export function draftChecks(page: Page): void {
  const { checks, actions } = page.ledger;
  const section = page.section("checks");
  const kindsSeen = new Set<string>();
  for (const check of checks) {
    const { action, command, categories, verdict, findings, overtaken } = check;
    const failing = verdict === "failed" && !overtaken;
    const newestOfKind = categories.some((category) => category !== "format" && !kindsSeen.has(category));
    for (const category of categories) kindsSeen.add(category);
    const prominence = failing ? 1.5 : overtaken ? 0.25 : newestOfKind ? 2 : 0.5;
    const fact = page.computed(
      "validation-result",
      action,
      action.target.slice(command.start, command.end),
      prominence,
    );
    // The goal has this one already, so it is here only for the sake of its further lines.
    const alone = page.draft.blocks.some(({ spec }) => spec.reports?.includes(action.call)) ? undefined : fact;
    const block = page.draft.add(section, {
      head: checkPieces(page, check),
      layout: "indented",
      reports: [action.call],
      fact: alone,
    });
    if (failing) {
      findings.failures.slice(0, MOST_FAILURES).forEach((lines, at) => {
        page.addOutput(block, lines, "validation-result", 1.2 / (1 + at / 2));
      });
    }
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
