import { relabel } from "../../ledger/carried/entries.ts";
import type { LedgerEvent } from "../../ledger/event.ts";
import type { Origin } from "../../ledger/origin.ts";
import { baseName } from "../../ledger/shell/paths.ts";
import { stillFails } from "../../ledger/state/checks.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { type Action, isUsers, madeBy, tookEffect } from "../../ledger/tools/action.ts";
import { holds, isAction, type Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { isRequired } from "../../rank/tiers.ts";
import type { Block, Piece } from "../block.ts";
import { joined, type Page } from "../page.ts";
import { addQuote } from "../quote.ts";
import { Era, type ReadBack, type Section } from "../section.ts";
import { commandPieces, pathList } from "./describe.ts";
import { goal as goalSection, newestMessage, saysReplied } from "./goal.ts";
import { commitPieces } from "./state.ts";
import { asProgressTells } from "./status.ts";
import { addStep, continuesEdit, isWorthTelling } from "./steps.ts";

/** Opens a line that says what came of a request. */
const OUTCOME = "→ ";
const UNTOLD: readonly Utterance["form"][] = ["notice", "interruption", "note"];
/** In characters. */
const CURT_REQUEST = 60;
const TIMELINES = ["earlier", "since-goal", "since-newest"];

/** The calls and output lines that statements depend on, by where they come from. */
function neededFromTools(turns: readonly Turn[]): Map<Origin, Set<LedgerEvent>> {
  const needed = new Map<Origin, Set<LedgerEvent>>();
  function note(event: LedgerEvent): void {
    if (event.line < 0) needed.set(event.origin, (needed.get(event.origin) ?? new Set<LedgerEvent>()).add(event));
  }
  const noteNeeds = ({ dependsOn }: LedgerEvent): void => dependsOn.forEach(note);
  for (const { utterances } of turns) for (const { statements } of utterances) statements.forEach(noteNeeds);
  return needed;
}

/** Carries on a step or an outcome from an earlier packet's story. */
function addCarried(page: Page, heading: Block, { carried, statements: [line] }: Utterance): Block | undefined {
  if (!line || !TIMELINES.includes(carried?.section ?? "") || line.end - line.start <= 1) return undefined;
  const isOutcome = line.origin.text.startsWith(OUTCOME, line.start);
  const block = page.addCarried(heading, line, isOutcome ? "outcome" : "step", { minor: !isOutcome });
  return isOutcome ? block : undefined;
}

/** What came of an earlier request, and what it left open. */
function addOutcome(page: Page, heading: Block, at: number): Block | undefined {
  const { turns, checks } = page.ledger;
  const turn = turns[at] as Turn;
  if (turn.actions.every((action) => action.outcome === "refused" || isUsers(action))) return undefined;
  const edits = turn.actions.filter((action) => action.writes.length > 0 && tookEffect(action));
  const paths = edits.flatMap(madeBy).flatMap(({ path }) => (isScratch(path) ? [] : baseName(path)));
  const failing = checks.find((check) => stillFails(check) && holds(turn, check.action));
  const isStopped = turns[at + 1]?.request[0]?.form === "correction";
  const isCutShort = !turn.reply && !isStopped;
  const clauses: Piece[][] = [
    paths.length > 0 ? ["changed ", ...pathList(page, paths, 2)] : ["acted on"],
    ...(failing ? [["left ", ...commandPieces(failing.action, failing.command), " failing"]] : []),
    ...(isCutShort ? [["no reply before the next message"]] : []),
  ];
  const marks = { unresolved: !!failing, turnsAgo: turns.length - 1 - at };
  const subject = page.computed("outcome", turn.actions.at(-1), paths.slice(0, 3).join(" "), marks);
  return page.add(heading, {
    head: [OUTCOME, ...joined(clauses, "; ")],
    reports: edits.map(({ call }) => call),
    subject: paths.length > 0 || failing ? subject : undefined,
  });
}

/** Some turns in order: the user's words, what the agent found and decided, and what it did. */
function draftTurns(page: Page, heading: Block, from: number, to: number): void {
  const { turns, repository } = page.ledger;
  const needed = neededFromTools(turns.slice(from));
  const commits = new Map(repository.commits.map((commit) => [commit.origin, commit]));

  for (let at = from; at < to; at++) {
    const turn = turns[at] as Turn;
    const isNewest = at === turns.length - 1;
    const requests: Block[] = [];
    let outcome: Block | undefined;
    let run: Action[] = [];
    turn.timeline.forEach((moment, position) => {
      if (!isAction(moment)) {
        if (moment.form === "record") outcome = addCarried(page, heading, moment) ?? outcome;
        else if (!page.told.has(moment) && !UNTOLD.includes(moment.form)) {
          const blocks = addQuote(page, heading, moment, at);
          if (moment.form === "typed") for (const block of blocks) requests.push(block);
        }
        return;
      }
      run.push(moment);
      const next = turn.timeline[position + 1];
      if (next && isAction(next) && continuesEdit(moment, next)) return;
      const commit = commits.get(moment);
      if ((!commit && isWorthTelling(page, moment, isNewest)) || needed.has(moment.call.origin)) {
        const evidence = moment.outputs.flatMap(({ origin }) => [...(needed.get(origin) ?? [])]);
        addStep(page, heading, run, evidence, isNewest);
      }
      run = [];
      if (!commit) return;
      outcome = page.add(heading, {
        head: [
          `${OUTCOME}committed`,
          ...commitPieces(commit),
          commit.branch === "" ? ", before a reset or rewrite" : commit.pushed ? ", since pushed" : "",
        ],
        reports: [moment.call],
        subject: page.computed("outcome", moment, commit.subject ?? "", { times: 2, turnsAgo: turns.length - 1 - at }),
      });
      // Or else the commit would seem to be one that nobody asked for.
      if (requests.length === 1 && turn.request.every(({ start, end }) => end - start <= CURT_REQUEST))
        outcome.needs.push(...requests);
    });
    if (!isNewest) outcome ??= addOutcome(page, heading, at);
    // Without its outcome, a request that was dealt with would read as still open.
    const isAnswered = requests.some(({ quotes }) =>
      quotes[0]?.dependsOn.some(({ origin }) => origin === turn.reply?.origin),
    );
    for (const block of requests) if (outcome && !isAnswered && !isRequired(block.tier)) block.needs.push(outcome);
  }
}

/** After the newest message, the user can only have answered a question tool. */
const readNewestTurn: ReadBack = (entries, text, sections) =>
  asProgressTells(relabel(entries, "typed", "answer"), text, sections);

export const earlierTurns: Section = {
  name: "earlier",
  heading: "## Earlier turns, oldest first",
  formerHeadings: ["## For look-up: other commands that worked"],
  draft: (page, heading) => draftTurns(page, heading, 0, page.ledger.goal),
};

export const sinceGoal: Section = {
  name: "since-goal",
  heading: "## Since the goal was set",
  era: Era.sinceGoal,
  draft(page, heading): void {
    const { goal, turns } = page.ledger;
    draftTurns(page, heading, goal, Math.max(goal + 1, turns.length - 1));
  },
  readBack(entries, text, sections) {
    if (!sections.has(newestMessage.name)) return readNewestTurn(entries, text, sections);
    return saysReplied(sections.get(goalSection.name) ?? [], text) ? entries : relabel(entries, "reply", "narration");
  },
};

export const sinceNewest: Section = {
  name: "since-newest",
  heading: "## Since the newest message",
  era: Era.sinceNewest,
  draft(page, heading): void {
    const { goal, turns } = page.ledger;
    draftTurns(page, heading, Math.max(goal + 1, turns.length - 1), turns.length);
  },
  readBack: readNewestTurn,
};
