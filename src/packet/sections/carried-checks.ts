import { rootBehind } from "../../ledger/carried/left-off.ts";
import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { readShell } from "../../ledger/shell/read-shell.ts";
import { operands } from "../../ledger/shell/words.ts";
import { type Changes, type Check, LONG_AGO } from "../../ledger/state/checks.ts";
import { covers, isRemote, type Run, runsOf } from "../../ledger/state/covers.ts";
import { type Block, excerpt } from "../block.ts";
import type { Page } from "../page.ts";
import { CUT } from "../print.ts";
import { rebased, withRootSpelledOut } from "../rebase.ts";
import {
  commandOf,
  DOCS_ONLY,
  EARLIER,
  FRESH,
  PERHAPS_STALE,
  placeOf,
  SAME_FAILURE,
  STALE,
  UNLESS_HELPER,
} from "./describe.ts";

const CHECK_LINE = /^[^`]{0,40}`(.{1,2000}?)`(?: in ([^[\n]{1,200}?))?(?: outside the sandbox)? \[\w{7}\]/s;
const FAILURE = /\] (?:→ )?failed(?!, but)/;
const FRESHNESS = new RegExp([`${FRESH}(?:${UNLESS_HELPER})?`, ...Object.values(PERHAPS_STALE)].join("|"));
const STALENESS = new RegExp(`${STALE}((?:\\d+ (?:edit|script)|a git |at least \\d+ changes|changes since).*)`);
const FAILED_STEP = /^.*\] → failed/;
/** The status gave it, of a failure that was then the newest. */
const OPEN_MARK = new RegExp(`\\n.*: ${SAME_FAILURE}$`, "m");

/** A check of an earlier packet, as far as its line tells. */
interface CarriedCheck {
  readonly command: string;
  /** It may have had more checks than are shown. */
  readonly isCut: boolean;
  readonly directory: string;
  readonly runs: readonly Run[];
}

function readCheck({ ledger: { earlier } }: Page, line: LedgerEvent): CarriedCheck | undefined {
  const [, shown, place = "."] = CHECK_LINE.exec(textOf(line)) ?? [];
  if (shown === undefined) return undefined;
  const whole = withRootSpelledOut(shown, rootBehind(earlier, line));
  const isCut = whole.endsWith(CUT);
  const command = isCut ? whole.slice(0, -CUT.length) : whole;
  const directory = resolvePath(rootBehind(earlier, line), place);
  const checks = readShell(command).filter((effect) => effect.type === "check");
  return { command, isCut, directory, runs: runsOf({ checks, directory }) };
}

/** The check since that has run the command again, or the newest of those that ran all that it did. */
function findRerun(
  { ledger: { checks, changes, root } }: Page,
  earlier: CarriedCheck,
  fails: boolean,
): Check | undefined {
  const { command, isCut, directory, runs } = earlier;
  // What was cut from a command may be what failed.
  if (isCut && fails) return undefined;
  const same = checks.find((check) => {
    const isHere = check.isRemote || resolvePath(root, placeOf(check.action, check.command) ?? ".") === directory;
    // A second look at the same code that gives no verdict leaves a failure standing.
    const isNews = !fails || check.verdict !== undefined || check.isRemote || check.editsSince < changes.edits;
    return isHere && isNews && (isCut ? commandOf(check).startsWith(command) : commandOf(check) === command);
  });
  if (same || isCut) return same;
  const decided = checks.filter(({ verdict }) => verdict !== undefined);
  const reruns = runs
    .filter(({ effect }) => effect.category !== "format")
    .map((run) => decided.find(({ action }) => runsOf(action).some((later) => covers(later, run))));
  return reruns.includes(undefined) ? undefined : checks.find((check) => reruns.includes(check));
}

/** Whether both look at one thing in CI. Without a target, that is the current branch's. */
function looksAtSame({ effect: one }: Run, { effect: other }: Run): boolean {
  const [named, otherNamed] = [operands(one.words), operands(other.words)];
  return isRemote(other) && named.slice(0, 3).every((word, at) => word === (otherNamed[at] ?? word));
}

/** A push outdates a look at CI, and so does the next look. */
function isOldLookAtRemote({ ledger: { checks, changes } }: Page, { runs }: CarriedCheck): boolean {
  if (runs.length === 0 || !runs.every(({ effect }) => isRemote(effect))) return false;
  const since = checks.flatMap(({ action }) => runsOf(action));
  return changes.werePushed || runs.every((run) => since.some((later) => looksAtSame(run, later)));
}

/** How many changes the line says have come since, at the least. */
function changesTold(line: string): number {
  const [, told] = STALENESS.exec(line) ?? [];
  if (told === undefined) return 0;
  const counts = told.match(/\d{1,9}|a git /g) ?? [];
  return counts.reduce((sum, count) => sum + (Number(count) || 1), 0) || 1;
}

/** What was fresh then may not be now, and what was stale may be more so. */
function aged(line: string, { edits, byHelper, unseen }: Changes): string {
  if (edits === 0 && unseen) return line.replace(FRESHNESS, PERHAPS_STALE[unseen]).replace(DOCS_ONLY, "");
  if (edits === 0) return byHelper && line.includes(FRESH) ? line.replace(FRESHNESS, FRESH + UNLESS_HELPER) : line;
  const count = changesTold(line) + edits;
  const stale = `${STALE}${count > 1 ? `at least ${count} ` : ""}changes since`;
  return line.replace(STALENESS, stale).replace(FRESHNESS, stale);
}

/** An earlier packet's checks, each until it is overtaken as one of this history would be. */
export function addCarriedChecks(page: Page, section: Block, name: string): void {
  const { checks, changes, actions } = page.ledger;
  for (const line of page.carried(name)) {
    const text = textOf(line);
    const check = readCheck(page, line);
    const fails = FAILURE.test(text);
    const rerun = check && findRerun(page, check, fails);
    line.supersededBy = rerun?.action.call;
    const isOvertaken =
      rerun ||
      (check && isOldLookAtRemote(page, check)) ||
      (FAILED_STEP.test(text) && actions.all.length > 0) ||
      (fails && checks.length > 0 && changesTold(text) + changes.edits >= LONG_AGO);
    const subject = isOvertaken ? undefined : page.computed("check", line, text, { unresolved: fails });
    const told = rebased(page.ledger, text, line, name).replace(OPEN_MARK, "");
    const head = [excerpt(aged(actions.all.length > 0 ? EARLIER + told.replace(EARLIER, "") : told, changes))];
    page.add(section, { head, reports: [line], subject, tier: subject && "record" });
  }
}
