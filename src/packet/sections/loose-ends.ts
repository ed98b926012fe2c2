import { isScratch } from "../../ledger/state/checks.ts";
import { findStopped } from "../../ledger/state/stopped.ts";
import type { Piece } from "../block.ts";
import { commandPieces } from "./describe.ts";
import { type Page, plural } from "./page.ts";

const MOST_FAILING = 2;

function unchecked({ ledger: { checks, turns } }: Page): Piece[][] {
  const failing = checks.filter(
    ({ verdict, overtaken, action }) =>
      verdict === "failed" && !overtaken && turns.slice(-2).some(({ actions }) => actions.includes(action)),
  );
  const ends = failing
    .slice(0, MOST_FAILING)
    .map(({ action, command, editsSince }) => [
      ...commandPieces(action, command),
      editsSince === 0
        ? " still fails"
        : ` failed, and has not been run since the ${editsSince === 1 ? "edit" : "edits"} that followed`,
    ]);
  const [latest] = checks;
  const habit = checks.filter(({ overtaken }) => !overtaken).toSorted((a, b) => b.runs - a.runs)[0];
  if (!latest) return turns.at(-1)?.changedFiles ? [["No test, lint or build has been run on the changes"]] : [];
  if (habit && !failing.includes(habit) && habit.editsSince > 0 && !habit.onlyDocsSince) {
    ends.push([
      ...commandPieces(habit.action, habit.command),
      ` has not been run since the last ${habit.editsSince === 1 ? "edit" : plural(habit.editsSince, "edit")}`,
    ]);
  }
  return ends;
}

function unshipped({ ledger: { repository, actions } }: Page): Piece[][] {
  const changed = repository.changedSince.filter((path) => !isScratch(path)).length;
  const unpushed = repository.commits.filter(
    ({ pushed, branch }) => pushed === false && branch === repository.branch,
  ).length;
  const stopped = findStopped(actions.all);
  return [
    stopped ? ["The user stopped ", ...commandPieces(stopped), ", and it has not been run since"] : [],
    changed > 0 ? [`No commit seen of ${plural(changed, "changed file")}`] : [],
    unpushed > 0 ? [`No push seen of ${plural(unpushed, "commit")}`] : [],
  ];
}

/** What is unfinished, gathered in one list. These are facts, not orders: the user may not want a commit. */
export function draftLooseEnds(page: Page): void {
  const { tasks, turns } = page.ledger;
  const open = tasks?.filter(({ status }) => status !== "completed").length ?? 0;
  const turn = turns.at(-1);
  const ends = [
    ...unchecked(page),
    open > 0 ? [`${plural(open, "task")} not marked completed (see Tasks)`] : [],
    ...unshipped(page),
    turn && turn.actions.length > 0 && !turn.reply && turn.request.length > 0
      ? ["The user has had no report on the goal"]
      : [],
  ];
  const section = page.section("looseEnds");
  for (const end of ends) {
    if (end.length > 0)
      page.draft.add(section, { head: ["- ", ...end], fact: page.computed("state", undefined, "", 0.6) });
  }
}
