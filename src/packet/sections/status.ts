import type { CarriedEntry } from "../../ledger/carried/entries.ts";
import { lastWordsOf } from "../../ledger/goal.ts";
import { statusOf } from "../../ledger/status.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Turn } from "../../ledger/turns.ts";
import type { Block, Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { addQuote } from "../quote.ts";
import { Era, type Section } from "../section.ts";
import { addFailures, checks } from "./checks.ts";
import { actionPieces, checkPieces } from "./describe.ts";

const VERIFIED = "Last verified: ";
const OPEN = "Open: ";
const SAME_FAILURE = "that failure";

function progressOf(page: Page, { reply, actions, timeline, request }: Turn, asks: boolean): Piece[] {
  const last = timeline.at(-1);
  if (last && "form" in last && last.form === "interruption") return ["The user interrupted the agent's work on this."];
  if (reply) return [`The agent has replied${asks ? " with a question" : ""}, and the user has not written since.`];
  if (actions.length === 0 && timeline.length === request.length) return ["The agent has not started on this."];
  const step = actions.at(-1);
  return [
    `The agent has made ${plural(actions.length, "tool call")} since that message, and has not yet reported back.`,
    ...(step ? [" Last step: ", ...actionPieces(page, step)] : []),
  ];
}

function addVerified(page: Page, heading: Block, verified: Action): void {
  const check = page.ledger.checks.find(({ action }) => action === verified);
  const head = [VERIFIED, ...(check ? checkPieces(page, check) : actionPieces(page, verified))];
  const subject = page.computed("check", verified, "");
  const block = page.add(heading, { head, layout: "indented", reports: [verified.call], subject, tier: "status" });
  if (check) page.addOutput(block, check.findings.summary, "check", { minor: true });
}

function addFailure(page: Page, heading: Block, action: Action, told: readonly Piece[]): void {
  const subject = page.computed("check", action, "", { unresolved: true });
  const head = [OPEN, ...told];
  const block = page.add(heading, { head, layout: "indented", reports: [action.call], subject, tier: "status" });
  const [first = [], ...others] = page.ledger.outputs.findings(action).failures;
  for (const line of first) line.mustPreserve = true;
  page.addOutput(block, first, "check", { unresolved: true }, "status");
  addFailures(page, block, others);
}

/** Quotes carry on. The rest is worked out afresh, but a verdict stands nowhere else, and goes on as a check. */
export function readBackStatus(entries: readonly CarriedEntry[], text: string): CarriedEntry[] {
  const kept: CarriedEntry[] = [];
  for (const entry of entries) {
    const label = [VERIFIED, OPEN].find((opening) => text.startsWith(opening, entry.start));
    const continues = text.startsWith(OPEN + SAME_FAILURE, entry.start) && kept.at(-1)?.section === checks.name;
    if (entry.form !== "record") kept.push(entry);
    else if (continues) kept.push({ ...(kept.pop() as CarriedEntry), end: entry.end });
    else if (label) kept.push({ ...entry, section: checks.name, start: entry.start + label.length });
  }
  return kept;
}

/** How far the agent has got, its last words, the last verified fact and the one open question. */
export const status: Section = {
  name: "status",
  heading: "## Where it stands",
  era: Era.now,
  draft(page, heading): void {
    const { turns, checks: all, outputs } = page.ledger;
    const turn = turns.at(-1) as Turn;
    const { open, verified = all.find(({ verdict }) => verdict !== undefined)?.action } = statusOf(turn, all, outputs);
    // Beside newer messages, the progress and the last words would be out of date as they are read.
    if (!page.setting.later) {
      if (open?.type === "asked") open.question.mustPreserve = true;
      if (turn.request.some(({ carried }) => !carried)) {
        page.add(heading, { head: progressOf(page, turn, open?.type === "asked"), tier: "status" });
      }
      const lastWords = lastWordsOf(turn);
      if (lastWords) addQuote(page, heading, lastWords, turns.length - 1);
      page.told.add(lastWords);
    }

    if (verified) addVerified(page, heading, verified);
    const failing =
      open?.type === "failing"
        ? open.check
        : all.find(({ action, verdict }) => action === verified && verdict === "failed");
    page.told.add(verified).add(failing?.action);
    if (failing)
      addFailure(
        page,
        heading,
        failing.action,
        failing.action === verified ? [SAME_FAILURE] : checkPieces(page, failing),
      );
    else if (open?.type === "failed") addFailure(page, heading, open.action, actionPieces(page, open.action));
  },
  readBack: readBackStatus,
};
