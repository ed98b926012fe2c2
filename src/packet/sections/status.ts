import { type CarriedEntry, opensWith, relabel } from "../../ledger/carried/entries.ts";
import { textOf } from "../../ledger/event.ts";
import { lastWordsOf } from "../../ledger/goal.ts";
import type { Check } from "../../ledger/state/checks.ts";
import { statusOf } from "../../ledger/status.ts";
import { type Action, isUsers } from "../../ledger/tools/action.ts";
import { isAction, type Turn } from "../../ledger/turns.ts";
import { SPEAKER_OF } from "../../ledger/voice/form.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import type { Block, Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { addQuote } from "../quote.ts";
import { Era, type ReadBack, type Section } from "../section.ts";
import { addFailures, addTotals, checks } from "./checks.ts";
import { actionPieces, checkPieces, SAME_FAILURE } from "./describe.ts";

const VERIFIED = "Last verified: ";
const OPEN = "Open: ";
/** Whether such a failure is the task or none of its business, the tool calls don't say. */
const INHERITED = "Not caused by the edits: ";
/** How the line of progress opens where the agent's last words were no reply. */
const AT_WORK = {
  counted: "The agent has made ",
  uncounted: "The agent was still at work.",
  silent: "The agent has not yet reported back.",
  interrupted: "The user interrupted the agent's work on this.",
} as const;

function progressOf(page: Page, { reply, actions, timeline, request }: Turn, asks: boolean): Piece[] {
  const last = timeline.at(-1);
  const news = timeline.findLast(
    (moment) => isAction(moment) || (moment.form !== "notice" && moment.form !== "interruption"),
  );
  // An interruption after such news stopped the work on the news, and the request has its answer.
  if (reply && news && !isAction(news) && SPEAKER_OF[news.form] === "tool")
    return [`The agent has replied, and has yet to act on the news that came after that [${news.origin.pointer}].`];
  if (last && !isAction(last) && last.form === "interruption") return [AT_WORK.interrupted];
  if (reply) return [`The agent has replied${asks ? " with a question" : ""}, and the user has not written since.`];
  const own = actions.filter((action) => !isUsers(action));
  const isCounted = request.some(({ carried }) => !carried);
  if (own.length === 0 && timeline.length === request.length + actions.length)
    return ["The agent has not started on this."];
  const hasReported = timeline.some((moment) => !isAction(moment) && moment.form === "reply");
  const step = own.at(-1);
  if (!step) return [AT_WORK.silent];
  return [
    isCounted
      ? `${AT_WORK.counted}${plural(own.length, "tool call")} since that message, and ${hasReported ? "was still at work" : "has not yet reported back"}.`
      : AT_WORK.uncounted,
    ...(page.ledger.checks[0]?.action === step ? [] : [" Last step: ", ...actionPieces(page, step)]),
  ];
}

/** A remark on the way is dated, since later calls may have dealt with it, and older remarks stand further down. */
function addLastWords(page: Page, heading: Block, { actions, reply }: Turn, said: Utterance): void {
  const since = actions.filter(({ call }) => call.origin.sequence > said.origin.sequence).length;
  const isDated = said !== reply && since > 0 && !said.carried;
  const parent = isDated
    ? page.add(heading, { head: [`Said before the last ${since === 1 ? "call" : `${since} calls`}:`] })
    : heading;
  addQuote(page, parent, said, page.ledger.turns.length - 1);
}

function addVerified(page: Page, heading: Block, check: Check): void {
  const { action } = check;
  const subject = page.computed("check", action, "");
  const head = [VERIFIED, ...checkPieces(page, check)];
  addTotals(
    page,
    page.add(heading, { head, layout: "indented", reports: [action.call], subject, tier: "status" }),
    check,
  );
}

function addFailure(page: Page, heading: Block, action: Action, head: readonly Piece[]): void {
  const subject = page.computed("check", action, "", { unresolved: true });
  const block = page.add(heading, { head, layout: "indented", reports: [action.call], subject, tier: "status" });
  const { failures, summary } = page.ledger.outputs.findings(action);
  const [first = summary, ...others] = failures;
  for (const line of first) line.mustPreserve = true;
  page.addOutput(block, first, "check", { unresolved: true }, "status");
  page.told.add(first.map(textOf).join("\n"));
  addFailures(page, block, others);
}

/** Quotes carry on. The rest is worked out afresh, but a verdict stands nowhere else, and goes on as a check. */
export function readBackStatus(entries: readonly CarriedEntry[], text: string): CarriedEntry[] {
  const kept: CarriedEntry[] = [];
  for (const entry of entries) {
    const label = [VERIFIED, OPEN, INHERITED].find((opening) => text.startsWith(opening, entry.start));
    const continues = text.startsWith(label + SAME_FAILURE, entry.start) && kept.at(-1)?.section === checks.name;
    if (entry.form !== "record") kept.push(entry);
    else if (continues) kept.push({ ...(kept.pop() as CarriedEntry), end: entry.end });
    else if (label) kept.push({ ...entry, section: checks.name, start: entry.start + label.length });
  }
  return kept;
}

/** The agent's words in the newest turn, which are no reply if the packet says that it was at work. */
export const asProgressTells: ReadBack = (entries, text, sections) => {
  const wasAtWork = sections.get(status.name)?.some((entry) => opensWith(entry, text, ...Object.values(AT_WORK)));
  return wasAtWork ? relabel(entries, "reply", "narration") : entries;
};

/** How far the agent has got, its last words, the last verified fact and the one open question. */
export const status: Section = {
  name: "status",
  heading: "## Where it stands",
  era: Era.now,
  draft(page, heading): void {
    const { turns, checks: all } = page.ledger;
    const turn = turns.at(-1) as Turn;
    const { open, verified } = statusOf(turn, all);
    // Beside newer messages, the progress and the last words would be out of date as they are read.
    if (!page.setting.later) {
      if (open?.type === "asked") open.question.mustPreserve = true;
      // An earlier packet has only some of its turn, so nothing follows from that alone.
      const isNews = (moment: Turn["timeline"][number]): boolean =>
        isAction(moment) || (!moment.carried && moment.form !== "notice");
      if (turn.request.length > 0 && turn.timeline.some(isNews)) {
        page.add(heading, { head: progressOf(page, turn, open?.type === "asked"), tier: "status" });
      }
      const lastWords = lastWordsOf(turn);
      if (lastWords) addLastWords(page, heading, turn, lastWords);
      page.told.add(lastWords);
    }

    if (verified) addVerified(page, heading, verified);
    const failing = open?.type === "failing" ? open.check : verified?.verdict === "failed" ? verified : undefined;
    page.told.add(verified?.action).add(failing?.action);
    if (failing) {
      const told = failing === verified ? [SAME_FAILURE] : checkPieces(page, failing);
      addFailure(page, heading, failing.action, [failing.baseline ? INHERITED : OPEN, ...told]);
    } else if (open?.type === "failed")
      addFailure(page, heading, open.action, [OPEN, ...actionPieces(page, open.action)]);
  },
  readBack: (entries, text, sections) => asProgressTells(readBackStatus(entries, text), text, sections),
};
