import { textOf } from "../../ledger/event.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import type { Findings } from "../../ledger/state/output-events.ts";
import { type Block, excerpt } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { checkPieces } from "./describe.ts";

const MOST_FAILURES = 8;
const FRESHNESS = /, (?:no edits since|stale: \d+ edits? since(?:, to docs only)?)/;
const CARRIED_FAILURE = /\] (?:→ )?failed(?!, but)/;

function commandOf({ action, command }: Check): string {
  return action.target.slice(command.start, command.end);
}

export function addFailures(page: Page, parent: Block, failures: Findings["failures"]): void {
  failures.slice(0, MOST_FAILURES).forEach((lines, place) => {
    page.addOutput(parent, lines, "check", { unresolved: true, place }, "record");
  });
}

function draftChecks(page: Page, section: Block): void {
  const { checks: all, actions } = page.ledger;
  const kindsSeen = new Set<string>();
  for (const check of all) {
    const { action, categories, verdict, findings, overtaken, runs } = check;
    const failing = stillFails(check);
    const newestOfKind = categories.some((category) => category !== "format" && !kindsSeen.has(category));
    for (const category of categories) kindsSeen.add(category);
    if (page.told.has(action)) continue;
    // A failure stays news until it is fixed, and a check that is run often is how the project verifies its work.
    const marks = { unresolved: failing, minor: overtaken || !(failing || newestOfKind), times: runs };
    const block = page.add(section, {
      head: checkPieces(page, check),
      layout: "indented",
      reports: [action.call],
      subject: page.computed("check", action, commandOf(check), marks),
      tier: marks.minor ? undefined : "record",
    });
    if (failing) addFailures(page, block, findings.failures);
    const summary = findings.summary.filter((line) => verdict === undefined || !textOf(line).includes("\tpending\t"));
    page.addOutput(block, summary.slice(-1), "check", { minor: true });
  }

  for (const carriedLine of page.carried("checks")) {
    const rerun = all.find((check) => textOf(carriedLine).includes(`\`${commandOf(check)}\``));
    carriedLine.supersededBy = rerun?.action.call;
    const fails = CARRIED_FAILURE.test(textOf(carriedLine));
    const subject = rerun ? undefined : page.computed("check", carriedLine, textOf(carriedLine), { unresolved: fails });
    // How fresh it was then says nothing of now.
    const aged = textOf(carriedLine)
      .replace(/^(?:Earlier: )?/, "Earlier: ")
      .replace(FRESHNESS, "");
    const head = [excerpt(actions.all.length > 0 ? aged : textOf(carriedLine))];
    page.add(section, { head, reports: [carriedLine], subject, tier: subject && "record" });
  }
}

export const checks: Section = { name: "checks", heading: "## Checks", draft: draftChecks };
