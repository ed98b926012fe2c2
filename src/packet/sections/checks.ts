import { textOf } from "../../ledger/event.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import type { Findings } from "../../ledger/state/output-events.ts";
import type { Action } from "../../ledger/tools/action.ts";
import { type Block, excerpt } from "../block.ts";
import { checkPieces } from "./describe.ts";
import type { Page } from "./page.ts";

const MOST_FAILURES = 8;
/** A check that was run this often is how the project verifies its work. */
const HABIT = 3;
const FRESHNESS = /, (?:no edits since|stale: \d+ edits? since(?:, to docs only)?)/;
const CARRIED_FAILURE = /\] (?:→ )?failed(?!, but)/;

function commandOf({ action, command }: Check): string {
  return action.target.slice(command.start, command.end);
}

export function addFailures(page: Page, parent: Block, failures: Findings["failures"], editsSince = 0): void {
  failures.slice(0, MOST_FAILURES).forEach((lines, at) => {
    page.addOutput(parent, lines, "state", 0.7 / (1 + editsSince / 4) / (1 + at / 2));
  });
}

/** @param told The actions that the goal section has told of. */
export function draftChecks(page: Page, told: ReadonlySet<Action | undefined>): void {
  const { checks, actions } = page.ledger;
  const section = page.section("checks");
  let habits = 0;
  const commandsSeen = new Set<string>();
  const kindsSeen = new Set<string>();
  for (const check of checks) {
    const { action, categories, verdict, findings, overtaken, runs } = check;
    const failing = stillFails(check);
    const newestOfKind = categories.some((category) => category !== "format" && !kindsSeen.has(category));
    for (const category of categories) kindsSeen.add(category);
    if (told.has(action)) continue;
    const isHabit = runs >= HABIT && !commandsSeen.has(commandOf(check));
    commandsSeen.add(commandOf(check));
    const isOutdone = check.editsSince > (checks[0]?.editsSince ?? 0);
    const prominence = overtaken ? 0.1 : isHabit && habits++ < 2 ? 3 : newestOfKind ? (isOutdone ? 0.8 : 2) : 0.25;
    // A failure stays news until it is fixed, and only edits can have fixed it.
    const fact = failing
      ? page.computed("state", action, commandOf(check), 0.9 / (1 + check.editsSince / 4))
      : page.computed("validation-result", action, commandOf(check), prominence);
    const block = page.draft.add(section, {
      head: checkPieces(page, check),
      layout: "indented",
      reports: [action.call],
      fact,
    });
    if (failing) addFailures(page, block, findings.failures, check.editsSince);
    const summary = findings.summary.filter((line) => verdict === undefined || !textOf(line).includes("\tpending\t"));
    page.addOutput(block, summary.slice(-1), "validation-result", prominence / 3);
  }

  for (const note of page.carriedNotes("checks")) {
    const rerun = checks.find((check) => textOf(note).includes(`\`${commandOf(check)}\``));
    note.supersededBy = rerun?.action.call;
    const fails = CARRIED_FAILURE.test(textOf(note));
    const kind = fails ? "state" : "validation-result";
    const fact = { ...page.factOf(note, 0), kind, prominence: fails ? 0.5 : 1 } as const;
    // How fresh it was then says nothing of now.
    const aged = textOf(note)
      .replace(/^(?:Earlier: )?/, "Earlier: ")
      .replace(FRESHNESS, "");
    const head = [excerpt(actions.all.length > 0 ? aged : textOf(note))];
    page.draft.add(section, { head, reports: [note], fact: rerun ? undefined : fact });
  }
}
