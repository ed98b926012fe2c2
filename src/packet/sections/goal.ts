import type { LedgerEvent } from "../../ledger/event.ts";
import { titleOf } from "../../ledger/prose/outline.ts";
import { holds, type Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { type Block, excerptOf } from "../block.ts";
import { attribution } from "../labels.ts";
import type { Page } from "../page.ts";
import { addQuote } from "../quote.ts";
import { Era, type Section } from "../section.ts";
import { readBackStatus } from "./status.ts";

const LONGEST_TITLE = 240;

function addRequest(page: Page, heading: Block, turn: number): void {
  for (const utterance of (page.ledger.turns[turn] as Turn).request) {
    addQuote(page, heading, utterance, turn);
    page.told.add(utterance);
  }
}

function addPlanTitle(page: Page, heading: Block, plan: Utterance): void {
  const title = page.told.has(plan) ? undefined : titleOf(plan);
  if (!title) return;
  const { turns, goal: at } = page.ledger;
  const isEarlier = plan.origin.sequence < (turns[at]?.request[0]?.origin.sequence ?? 0);
  const words = { ...excerptOf(title, LONGEST_TITLE), start: title.start + "# ".length };
  page.add(heading, {
    head: [`${isEarlier ? "From an earlier request, the" : "The latest"} ${attribution(plan)}: "`, words, '"'],
    reports: [title],
    tier: "status",
  });
}

/** What the newest message answers comes before it, so that "do B" has its B. */
function addAnswered(page: Page, heading: Block): void {
  const { turns } = page.ledger;
  const asked = (turns.at(-1) as Turn).request.flatMap(({ statements }) => statements);
  const needed = new Set<LedgerEvent>(asked.flatMap(({ dependsOn }) => dependsOn));
  for (const event of needed) for (const parent of event.dependsOn) needed.add(parent);
  for (const turn of [turns.length - 3, turns.length - 2]) {
    const reply = turns[turn]?.reply;
    if (reply?.statements.some((event) => needed.has(event))) addQuote(page, heading, reply, turn, needed);
  }
}

/** The request that set the task. */
export const goal: Section = {
  name: "goal",
  heading: "## Goal",
  era: Era.goal,
  draft(page, heading): void {
    const { turns, goal: at, repository } = page.ledger;
    // A plan that was approved after the request says better what the work is.
    const plan = [...page.ledger.briefs].find(({ form }) => form === "plan");
    const isNewer = plan !== undefined && plan.origin.sequence > (turns[at]?.request.at(-1)?.origin.sequence ?? 0);
    if (plan && isNewer) addPlanTitle(page, heading, plan);
    addRequest(page, heading, at);
    if (turns.slice(at, -1).some(({ reply }) => reply)) {
      const hasCommitted = repository.commits.some(({ origin }) => holds(turns[at] as Turn, origin));
      const committed = hasCommitted ? " and made a commit" : "";
      page.add(heading, {
        head: [`The agent has replied to this${committed}, and the user has written since, so it may be done.`],
        tier: "status",
      });
    }
    if (plan && !isNewer) addPlanTitle(page, heading, plan);
  },
  // Released packets gave the status under this heading.
  readBack: readBackStatus,
};

/** The user's newest message, where that only follows up on the task. */
export const newestMessage: Section = {
  name: "newest",
  heading: "## The user's newest message",
  era: Era.newest,
  draft(page, heading): void {
    const newest = page.ledger.turns.length - 1;
    if (newest === page.ledger.goal) return;
    addAnswered(page, heading);
    addRequest(page, heading, newest);
  },
};
