import type { LedgerEvent } from "../../ledger/event.ts";
import type { Origin } from "../../ledger/origin.ts";
import { baseName } from "../../ledger/shell/paths.ts";
import { stillFails } from "../../ledger/state/checks.ts";
import { type Action, tookEffect } from "../../ledger/tools/action.ts";
import { holds, isAction, type Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import type { Block, Piece } from "../block.ts";
import { commandPieces, pathList } from "./describe.ts";
import type { Page } from "./page.ts";
import { commitPieces } from "./state.ts";
import { addStep, continuesEdit } from "./steps.ts";

/** Steps of earlier turns are told one by one only while they are this fresh, or where a fact needs them. */
const FRESH_AGE = 12;
/** Within one endless turn, older steps than this could never win a place. */
const OLDEST_STEP_AGE = 300;

/** The calls and output lines that statements depend on, by where they come from. */
function neededFromTools({ ledger }: Page): Map<Origin, Set<LedgerEvent>> {
  const needed = new Map<Origin, Set<LedgerEvent>>();
  for (const { statements } of ledger.utterances) {
    for (const { dependsOn } of statements) {
      for (const event of dependsOn) {
        if (event.line < 0) needed.set(event.origin, (needed.get(event.origin) ?? new Set<LedgerEvent>()).add(event));
      }
    }
  }
  return needed;
}

function addUtterance(page: Page, section: Block, utterance: Utterance, turnsAgo: number): void {
  const [first] = utterance.statements;
  if (!first || utterance.form === "notice" || utterance.form === "interruption") return;
  if (utterance.form !== "note") page.addQuote(section, utterance, turnsAgo);
  else if (utterance.carried?.section === "earlier") page.addNote(section, first, "outcome");
  else if (utterance.carried?.section === "latest" && first.end - first.start > 1)
    page.addNote(section, first, "tool-call", 0.6);
}

/** What came of an earlier request, and what it left open. */
function addOutcome(page: Page, section: Block, turn: Turn, turnsAgo: number, committed: boolean): void {
  const { draft, ledger } = page;
  const edits = turn.actions.filter((action) => action.writes.length > 0 && tookEffect(action));
  const paths = edits.flatMap(({ writes }) => writes.map(({ path }) => baseName(path)));
  const failing = ledger.checks.find((check) => stillFails(check) && holds(turn, check.action));
  const stopped = ledger.turns.at(-turnsAgo)?.request[0]?.form === "correction";
  const unanswered = !turn.reply && !stopped && !committed && turn.request.some(({ carried }) => !carried);
  const clauses: Piece[] = [
    ...(paths.length > 0 && !committed ? [" this turn changed ", ...pathList(page, paths, 3), ";"] : []),
    ...(failing ? [" left ", ...commandPieces(failing.action, failing.command), " failing;"] : []),
    ...(unanswered ? [" cut short by the next message;"] : []),
  ];
  const last = clauses.pop();
  if (typeof last !== "string") return;
  const fact = { ...page.computed("outcome", turn.actions.at(-1), paths.slice(0, 3).join(" "), 0.7), turnsAgo };
  const head = ["→", ...clauses, last.slice(0, -1)];
  const block = draft.add(section, {
    head,
    reports: edits.map(({ call }) => call),
    fact: turn.actions.length > 0 ? fact : undefined,
  });
  const opening = turn.request[0]?.statements[0];
  if (unanswered && opening?.kind === "request") draft.showing(opening)?.parent?.needs.push(block);
}

/** The conversation in order: the user's words, what the agent found and decided, and what it did. */
export function draftTimeline(page: Page): void {
  const { turns, repository, lastStep } = page.ledger;
  const needed = neededFromTools(page);
  const commits = new Map(repository.commits.map((commit) => [commit.origin, commit]));
  const earlier = page.section("earlier");
  const latest = page.section("latest");

  function addActions(section: Block, run: readonly Action[], turnsAgo: number): void {
    const action = run.at(-1) as Action;
    const age = lastStep - action.call.origin.step;
    const commit = commits.get(action);
    const isFresh = age <= (turnsAgo === 0 ? OLDEST_STEP_AGE : FRESH_AGE);
    if ((isFresh && !commit) || needed.has(action.call.origin)) {
      addStep(
        page,
        section,
        run,
        action.outputs.flatMap(({ origin }) => [...(needed.get(origin) ?? [])]),
        turnsAgo === 0,
      );
    }
    if (commit) {
      const fact = { ...page.computed("outcome", action, commit.subject ?? "", isFresh ? 3 : 1.3), turnsAgo };
      page.draft.add(section, {
        head: ["→ committed", ...commitPieces(commit), commit.pushed ? ", since pushed" : ""],
        reports: [action.call],
        fact,
      });
    }
  }

  turns.forEach((turn, at) => {
    const turnsAgo = turns.length - 1 - at;
    const section = turnsAgo === 0 ? latest : earlier;
    const inGoal = new Set(turnsAgo === 0 ? [...turn.request, turn.reply ? undefined : turn.restatement] : []);
    let run: Action[] = [];
    turn.timeline.forEach((moment, position) => {
      if (!isAction(moment)) {
        if (!inGoal.has(moment)) addUtterance(page, section, moment, turnsAgo);
        return;
      }
      run.push(moment);
      const next = turn.timeline[position + 1];
      if (next && isAction(next) && continuesEdit(moment, next)) return;
      addActions(section, run, turnsAgo);
      run = [];
    });
    if (turnsAgo > 0)
      addOutcome(
        page,
        section,
        turn,
        turnsAgo,
        turn.actions.some((action) => commits.has(action)),
      );
  });
}
