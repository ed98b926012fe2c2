import { textOf } from "../../ledger/event.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import { countsPasses, type Findings } from "../../ledger/state/verdict.ts";
import type { Block } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { addCarriedChecks } from "./carried-checks.ts";
import { checkPieces, commandOf } from "./describe.ts";

const MOST_FAILURES = 8;
const RECENT_EDITS = 10;

export function addFailures(page: Page, parent: Block, failures: Findings["failures"]): void {
  failures.slice(0, MOST_FAILURES).forEach((lines, place) => {
    // Two commands often stop at the same fault.
    const words = lines.map(textOf).join("\n");
    if (!page.told.has(words)) page.addOutput(parent, lines, "check", { unresolved: true, place }, "record");
    page.told.add(words);
  });
}

/** Under a pass, only a count adds anything: the last of many packages' lines would pass for the whole. */
export function addTotals(page: Page, parent: Block, { verdict, findings: { summary } }: Check): void {
  const lines = verdict === "passed" ? summary.filter((line) => countsPasses(textOf(line))) : summary;
  // With no verdict, this line is all that tells how it went.
  page.addOutput(parent, lines.slice(-1), "check", { minor: true }, verdict === undefined ? "record" : undefined);
}

/** The failures that stand, the newest run of each kind, and the commands that the project is verified with. */
function draftChecks(page: Page, section: Block): void {
  const kindsSeen = new Set<string>(["format"]);
  for (const check of page.ledger.checks) {
    const { action, categories, verdict, findings, overtaken, runs, editsSince, isRemote } = check;
    const kinds = isRemote ? ["remote"] : categories;
    const newestOfKind = kinds.some((kind) => !kindsSeen.has(kind));
    if (verdict !== undefined) for (const kind of kinds) kindsSeen.add(kind);
    const failing = stillFails(check);
    const isCurrent =
      editsSince === 0 ? runs > 1 || !categories.includes("format") : runs > 2 && editsSince <= RECENT_EDITS;
    const isNews = failing || (verdict ? newestOfKind || isCurrent : newestOfKind && editsSince === 0);
    if (page.told.has(action) || overtaken || !isNews) continue;
    const marks = { unresolved: failing, minor: !(failing || newestOfKind), times: runs };
    const block = page.add(section, {
      head: checkPieces(page, check),
      layout: "indented",
      reports: [action.call],
      subject: page.computed("check", action, commandOf(check), marks),
      tier: marks.minor ? undefined : "record",
    });
    if (failing) addFailures(page, block, findings.failures.slice(0, editsSince === 0 ? undefined : 2));
    addTotals(page, block, check);
  }
  addCarriedChecks(page, section, checks.name);
}

export const checks: Section = { name: "checks", heading: "## Checks", draft: draftChecks };
