import { type Plot, plotOf } from "../../ledger/plot.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Turn } from "../../ledger/turns.ts";
import { type Block, Rank } from "../block.ts";
import { actionPieces, checkPieces, commandPieces } from "./describe.ts";
import { type Page, plural } from "./page.ts";

function progressOf({ reply, actions, timeline, request }: Turn): string {
  const last = timeline.at(-1);
  if (last && "form" in last && last.form === "interruption") return "The user interrupted the agent's work on this.";
  if (reply)
    return "The agent has replied to this (its last words end the packet), and the user has not written since.";
  if (actions.length === 0 && timeline.length === request.length) return "The agent has not started on this.";
  return `The agent is in the middle of this, ${plural(actions.length, "tool call")} in, and has not reported back.`;
}

/** What the newest request answers comes first, so that "do B" has its B. */
function addAnswered(page: Page, section: Block, { goal }: Plot): void {
  const needed = new Set(goal.flatMap(({ statements }) => statements.flatMap(({ dependsOn }) => dependsOn)));
  for (const event of needed) for (const parent of event.dependsOn) needed.add(parent);
  const asking = page.ledger.turns.at(-2)?.reply;
  const statements = asking?.statements.filter((event) => needed.has(event)) ?? [];
  if (asking && statements.length > 0) page.addQuote(section, asking, 1, statements);
}

function addVerified(page: Page, section: Block, verified: Action): void {
  const check = page.ledger.checks.find(({ action }) => action === verified);
  const head = ["Last verified: ", ...(check ? checkPieces(page, check) : actionPieces(page, verified))];
  const fact = page.computed("state", verified, "");
  const block = page.draft.add(section, { head, layout: "indented", reports: [verified.call], fact, rank: Rank.plot });
  if (check) page.addOutput(block, check.findings.summary.slice(-1), "state", 0.5);
}

function addOpen(page: Page, section: Block, turn: Turn, { open }: Plot): void {
  if (open?.type === "asked" && turn.reply) {
    open.question.mustPreserve = true;
    const label = page.draft.add(section, { head: ["Open, awaiting the user's answer:"], layout: "indented" });
    page.addQuote(label, turn.reply, 0, [open.question]);
  } else if (open && open.type !== "asked") {
    const action = open.type === "failing" ? open.check.action : open.action;
    const head =
      open.type === "failing"
        ? ["Open: ", ...commandPieces(action, open.check.command), " failed, and has not passed since"]
        : ["Open: ", ...actionPieces(page, action)];
    const fact = page.computed("state", action, "");
    const block = page.draft.add(section, { head, layout: "indented", reports: [action.call], fact, rank: Rank.plot });
    const [failure = []] = page.ledger.outputs.findings(action).failures;
    for (const line of failure) line.mustPreserve = true;
    page.addOutput(block, failure, "state", 1, Rank.plot);
  }
}

/**
 * The newest request, the last verified fact and the one open question.
 * @param continues Whether steps follow the packet word for word, which may have moved all three on.
 */
export function draftGoal(page: Page, continues: boolean): void {
  const { turns, checks, outputs } = page.ledger;
  const turn = turns.at(-1) as Turn;
  const plot = plotOf(turn, checks, outputs);
  const section = page.section("goal");

  addAnswered(page, section, plot);
  for (const utterance of plot.goal) page.addQuote(section, utterance, 0);
  if (plot.restatement && !turn.reply) page.addQuote(section, plot.restatement, 0);
  if (plot.goal.some(({ carried }) => !carried) && !continues) {
    page.draft.add(section, { head: [progressOf(turn)], fact: page.computed("state", undefined, "") });
  }
  const verified =
    plot.verified ??
    turns
      .slice(-4)
      .map((earlier) => plotOf(earlier, checks, outputs).verified)
      .findLast(Boolean);
  if (verified) addVerified(page, section, verified);
  if (!continues || plot.open?.type !== "asked") addOpen(page, section, turn, plot);
}
