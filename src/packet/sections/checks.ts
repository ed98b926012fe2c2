import { textOf } from "../../ledger/event.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { readShell } from "../../ledger/shell/read-shell.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import { covers, type Run, runsOf } from "../../ledger/state/covers.ts";
import { countsPasses, type Findings } from "../../ledger/state/verdict.ts";
import { type Block, excerpt } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { checkPieces, EARLIER, FRESH, STALE, UNLESS_HELPER } from "./describe.ts";

const MOST_FAILURES = 8;
const RECENT_EDITS = 10;
const FRESHNESS = new RegExp(`${FRESH}(?:${UNLESS_HELPER})?`);
const STALENESS = new RegExp(`${STALE}(?:\\d+ edit|a git ).*`);
/** A command that was cut may have had more checks. */
const CARRIED_COMMAND = /^[^`]*`([^`…]+)`(?: in ([^[]+?))?(?: outside the sandbox)? \[\w{7}\]/;
const CARRIED_FAILURE = /\] (?:→ )?failed(?!, but)/;

function commandOf({ action, command }: Check): string {
  return action.target.slice(command.start, command.end);
}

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

/** The check since that has run an earlier packet's command again, or with the same program all that it ran. */
function findRerun({ ledger: { checks: all, root } }: Page, line: string): Check | undefined {
  const same = all.find((check) => line.includes(`\`${commandOf(check)}\``));
  const [, command, place = "."] = CARRIED_COMMAND.exec(line) ?? [];
  if (same || command === undefined) return same;
  const effects = readShell(command).filter((effect) => effect.type === "check");
  const earlier = runsOf({ checks: effects, directory: resolvePath(root, place) });
  const coverAll = (runs: readonly Run[]): boolean =>
    earlier.every((run) => runs.some((later) => later.effect.program === run.effect.program && covers(later, run)));
  if (earlier.length === 0) return undefined;
  return all.find(({ action, verdict }) => verdict !== undefined && coverAll(runsOf(action)));
}

/** The failures that stand, the newest run of each kind, and the commands that the project is verified with. */
function draftChecks(page: Page, section: Block): void {
  const { checks: all, actions } = page.ledger;
  const kindsSeen = new Set<string>(["format"]);
  for (const check of all) {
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

  for (const carriedLine of page.carried("checks")) {
    const rerun = findRerun(page, textOf(carriedLine));
    carriedLine.supersededBy = rerun?.action.call;
    const fails = CARRIED_FAILURE.test(textOf(carriedLine));
    const subject = rerun ? undefined : page.computed("check", carriedLine, textOf(carriedLine), { unresolved: fails });
    // What was fresh then may not be now, and what was stale may be more so.
    const aged =
      EARLIER +
      textOf(carriedLine).replace(EARLIER, "").replace(FRESHNESS, "").replace(STALENESS, `${STALE}changes since`);
    const head = [excerpt(actions.all.length > 0 ? aged : textOf(carriedLine))];
    page.add(section, { head, reports: [carriedLine], subject, tier: subject && "record" });
  }
}

export const checks: Section = { name: "checks", heading: "## Checks", draft: draftChecks };
