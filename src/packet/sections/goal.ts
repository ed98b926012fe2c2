import { backgroundOf, type Reminder } from "../../ledger/background.ts";
import type { LedgerEvent } from "../../ledger/event.ts";
import { type Plot, plotOf } from "../../ledger/plot.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { type Block, excerptOf, type Piece, Rank } from "../block.ts";
import { addFailures } from "./checks.ts";
import { actionPieces, checkPieces } from "./describe.ts";
import { attribution, type Page, plural } from "./page.ts";

const LONGEST_AIM = 240;

function progressOf(page: Page, { reply, actions, timeline, request }: Turn): Piece[] {
  const last = timeline.at(-1);
  if (last && "form" in last && last.form === "interruption") return ["The user interrupted the agent's work on this."];
  if (reply) return ["The agent has replied to this (see below), and the user has not written since."];
  if (actions.length === 0 && timeline.length === request.length) return ["The agent has not started on this."];
  const step = actions.at(-1);
  return [
    `The agent has made ${plural(actions.length, "tool call")} on this (see below) and has not yet reported back.`,
    ...(step ? [" Last step: ", ...actionPieces(page, step)] : []),
  ];
}

function addReminder(page: Page, section: Block, lead: string, { said, words }: Reminder): void {
  const label = `${lead} ${attribution(said)}: "`;
  const quote = excerptOf(words, LONGEST_AIM);
  const head = [label, said.form === "plan" ? { ...quote, start: quote.start + "# ".length } : quote, '"'];
  page.draft.add(section, { head, reports: [words], fact: page.computed("state", undefined, "", 0.4) });
}

/** What the newest request answers comes first, so that "do B" has its B. */
function addAnswered(page: Page, section: Block, { goal }: Plot): void {
  const needed = new Set(goal.flatMap(({ statements }) => statements.flatMap(({ dependsOn }) => dependsOn)));
  for (const event of needed) for (const parent of event.dependsOn) needed.add(parent);
  for (const { reply } of page.ledger.turns.slice(-3, -1)) {
    const statements = reply?.statements.filter((event) => needed.has(event)) ?? [];
    if (reply && statements.length > 0) page.addQuote(section, reply, 1, statements);
  }
}

function addVerified(page: Page, section: Block, verified: Action): void {
  const check = page.ledger.checks.find(({ action }) => action === verified);
  const told = check ? checkPieces(page, check) : actionPieces(page, verified);
  const fact = page.computed("state", verified, "");
  const head = ["Last verified: ", ...told];
  const block = page.draft.add(section, { head, layout: "indented", reports: [verified.call], fact, rank: Rank.plot });
  if (check) page.addOutput(block, check.findings.summary, "state", 0.5);
}

function addQuestion(page: Page, section: Block, reply: Utterance, question: LedgerEvent): void {
  question.mustPreserve = true;
  const label = page.draft.add(section, { head: ["Open, awaiting the user's answer:"], layout: "indented" });
  page.addQuote(label, reply, 0, [question]);
}

function addFailure(page: Page, section: Block, action: Action, head: readonly Piece[]): void {
  const fact = page.computed("state", action, "");
  const block = page.draft.add(section, { head, layout: "indented", reports: [action.call], fact, rank: Rank.plot });
  const [first = [], ...others] = page.ledger.outputs.findings(action).failures;
  for (const line of first) line.mustPreserve = true;
  page.addOutput(block, first, "state", 1, Rank.plot);
  addFailures(page, block, others);
}

/**
 * The newest request, the last verified fact and the one open question.
 * @param continues Whether steps follow the packet word for word, which may have moved all three on.
 * @returns The actions that it tells of.
 */
export function draftGoal(page: Page, continues: boolean): Set<Action | undefined> {
  const { turns, checks, outputs } = page.ledger;
  const turn = turns.at(-1) as Turn;
  const plot = plotOf(turn, checks, outputs);
  const { goal, restatement, open } = plot;
  const section = page.section("goal");

  const { opening, aim, interrupted, plan } = backgroundOf(turns);
  if (interrupted) addReminder(page, section, "Just before,", interrupted);
  addAnswered(page, section, plot);
  for (const utterance of goal) page.addQuote(section, utterance, 0);
  if (plan) addReminder(page, section, "The latest", plan);
  if (restatement && !turn.reply) {
    const [gist] = restatement.statements;
    if (gist) gist.mustPreserve = true;
    page.addQuote(section, restatement, 0);
  }
  if (goal.some(({ carried }) => !carried) && !continues) {
    page.draft.add(section, {
      head: progressOf(page, turn),
      fact: page.computed("state", undefined, ""),
      rank: Rank.plot,
    });
  }

  if (aim) addReminder(page, section, "The recent edits go back to", aim);
  if (opening) addReminder(page, section, "The conversation began with", opening);

  const verified = plot.verified ?? checks.find(({ verdict }) => verdict !== undefined)?.action;
  if (verified) addVerified(page, section, verified);

  const failing =
    open?.type === "failing"
      ? open.check
      : checks.find(({ action, verdict }) => action === verified && verdict === "failed");
  if (open?.type === "asked" && turn.reply && !continues) addQuestion(page, section, turn.reply, open.question);
  else if (open?.type === "failed")
    addFailure(page, section, open.action, ["Open: ", ...actionPieces(page, open.action)]);
  else if (failing) {
    const told = failing.action === verified ? ["that failure"] : checkPieces(page, failing);
    addFailure(page, section, failing.action, ["Open: ", ...told]);
    return new Set([verified, failing.action]);
  }
  return new Set(failing ? [] : [verified]);
}
