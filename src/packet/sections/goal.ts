import { OBJECTS } from "../../cues.ts";
import { type CarriedEntry, opensWith } from "../../ledger/carried/entries.ts";
import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import { isTakenUp, objectiveOf, wasGoal } from "../../ledger/goal.ts";
import { titleOf } from "../../ledger/prose/outline.ts";
import { contains } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { type Action, runsGit, type Write } from "../../ledger/tools/action.ts";
import { holds, type Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { type Block, excerpt, excerptOf } from "../block.ts";
import { attribution } from "../labels.ts";
import type { Page } from "../page.ts";
import { addQuote } from "../quote.ts";
import { rebased } from "../rebase.ts";
import { Era, type Section } from "../section.ts";
import { readBackStatus } from "./status.ts";

const LONGEST_TITLE = 240;
const REPLIED = "The agent has replied to this";
const COMMITTED = " and made a commit";
const MAY_BE_DONE = ", and the user has written since, so it may be done.";
const STOPPED = ", but the user refused its last edit, so it may be unfinished or dropped.";
const LATEST_PLAN = "The latest ";
const EARLIER_PLAN = "From an earlier request, the ";

export function saysReplied(entries: readonly CarriedEntry[], text: string): boolean {
  return entries.some((entry) => opensWith(entry, text, REPLIED));
}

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
    head: [`${isEarlier ? EARLIER_PLAN : LATEST_PLAN}${attribution(plan)}: "`, words, '"'],
    reports: [title],
    tier: "status",
  });
}

/** An earlier packet gives a plan's title apart from its quotes. */
function addCarriedTitle(page: Page, heading: Block, line: LedgerEvent, opening: string): void {
  const title = textOf(line).slice((textOf(line).startsWith(LATEST_PLAN) ? LATEST_PLAN : EARLIER_PLAN).length);
  page.add(heading, { head: [opening, excerpt(rebased(page.ledger, title, line))], reports: [line], tier: "status" });
}

function goesAhead({ request: [said] }: Turn): boolean {
  const [answer] = said?.statements ?? [];
  return answer?.kind === "answer" && !OBJECTS.test(textOf(answer));
}

/** Whether the user refused the last edit to the project, with no commit or go-ahead since. */
function wasStopped({ ledger: { turns, goal: at, directory } }: Page, told: LedgerEvent | undefined): boolean {
  const isOwn = ({ path }: Write): boolean => !isScratch(path) && (!directory || contains(directory, path));
  const settles = (action: Action): boolean =>
    action.role === "run" ? runsGit(action, "commit") : action.writes.some(isOwn);
  const since = turns.slice(at);
  const last = since.findLastIndex(({ actions }) => actions.some(settles));
  const action = since[last]?.actions.findLast(settles);
  if (!action) return told !== undefined && textOf(told).includes(STOPPED);
  return action.role !== "run" && action.outcome === "refused" && !since.slice(last + 1).some(goesAhead);
}

/** Whether the goal was dealt with. An earlier packet may have had no room for the reply that it told of. */
function addProgress(page: Page, heading: Block, isSameTask: boolean): void {
  const { turns, goal: at, repository } = page.ledger;
  const told = isSameTask ? page.carriedOpening(goal.name, REPLIED).at(-1) : undefined;
  const wasClosed = (turn: Turn, index: number): boolean => !!turn.reply && !isTakenUp(turn, turns[at + index + 1]);
  if (!told && !turns.slice(at, -1).some(wasClosed)) return;
  const hasCommitted =
    (told && textOf(told).includes(COMMITTED)) ||
    repository.commits.some(({ origin }) => origin && holds(turns[at] as Turn, origin));
  page.add(heading, {
    head: [`${REPLIED}${hasCommitted ? COMMITTED : ""}${wasStopped(page, told) ? STOPPED : MAY_BE_DONE}`],
    reports: told && [told],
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

/** The request that set the task, or else what a summary says of it. */
export const goal: Section = {
  name: "goal",
  heading: "## Goal",
  era: Era.goal,
  draft(page, heading): void {
    const { turns, goal: at } = page.ledger;
    // A plan that was approved after the request says better what the work is.
    const plan = [...page.ledger.briefs].find(({ form }) => form === "plan");
    const isNewer = plan !== undefined && plan.origin.sequence > (turns[at]?.request.at(-1)?.origin.sequence ?? 0);
    const isSameTask = wasGoal(turns[at] as Turn);
    const title =
      plan?.carried || (isSameTask && !plan)
        ? page.carriedOpening(goal.name, LATEST_PLAN, EARLIER_PLAN).at(-1)
        : undefined;
    const titleLeads = title !== undefined && isSameTask && textOf(title).startsWith(LATEST_PLAN);
    if (titleLeads) addCarriedTitle(page, heading, title, LATEST_PLAN);
    else if (plan && isNewer) addPlanTitle(page, heading, plan);
    addRequest(page, heading, at);
    const objective = objectiveOf(turns[at] as Turn);
    if (objective) addQuote(page, heading, objective.summary, at, new Set(objective.statements));
    if (at > 0 || objective || turns.length === 1) addProgress(page, heading, isSameTask);
    if (title && !titleLeads) addCarriedTitle(page, heading, title, EARLIER_PLAN);
    else if (plan && !isNewer) addPlanTitle(page, heading, plan);
  },
  readBack(entries, text) {
    const own = entries.filter((entry) => opensWith(entry, text, REPLIED, LATEST_PLAN, EARLIER_PLAN));
    const rest = entries.filter((entry) => entry.form === "record" || entry.form === "reply");
    if (rest.length === own.length) return entries;
    // Released packets gave the newest message under this heading, whatever the task was, and the status after it.
    return readBackStatus(entries, text).map((entry) =>
      entry.form === "typed" || entry.form === "correction" ? { ...entry, section: newestMessage.name } : entry,
    );
  },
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
