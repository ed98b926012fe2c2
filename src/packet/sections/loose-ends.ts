import { textOf } from "../../ledger/event.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import type { Job } from "../../ledger/state/jobs.ts";
import { findStopped } from "../../ledger/state/stopped.ts";
import { isCheck, tookEffect } from "../../ledger/tools/action.ts";
import { firstString } from "../../ledger/tools/table.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { commandPieces, pathList } from "./describe.ts";

/** Opens the line of work in flight, for the writer and the reader alike. */
const IN_FLIGHT = "- Started, and no end seen: ";
const HANDLE = ", handle ";
const MOST_JOBS = 8;
const LONGEST_BRIEF = 120;

function jobPieces({ handle, action }: Job): Piece[] {
  const description = firstString(action.input, ["description"]);
  const brief = ['"', excerpt((description ?? action.target).split("\n", 1)[0] ?? "", LONGEST_BRIEF), '"'];
  const isScript = description !== undefined && action.target.includes("\n");
  const what =
    action.role !== "run" ? ["a helper, ", ...brief] : isScript ? ["a command, ", ...brief] : commandPieces(action);
  return [
    IN_FLIGHT,
    ...what,
    ` [${action.call.origin.pointer}]`,
    ...(handle === undefined ? [] : [HANDLE, excerpt(handle, LONGEST_BRIEF)]),
  ];
}

/** The changes to code that came after the last check of any kind. */
function unchecked(page: Page): Piece[] {
  const { all } = page.ledger.actions;
  const since = all.slice(all.findLastIndex((action) => isCheck(action) && action.outcome !== "refused") + 1);
  const paths = since.flatMap((action) => (tookEffect(action) ? action.writes : [])).map(({ path }) => path);
  const code = paths.filter(
    (path) => !isScratch(path) && !holdsProse(path) && page.ledger.files.find(path)?.status !== "deleted",
  );
  return code.length > 0
    ? ["- No test, lint or build was seen after the changes to ", ...pathList(page, code.reverse())]
    : [];
}

/** What is unfinished and no other section tells. These are facts, not orders. */
function draft(page: Page, section: Block): void {
  const { jobs, actions } = page.ledger;
  const add = (head: Piece[]): void => {
    const subject = page.computed("state", undefined, "", { unresolved: true });
    if (head.length > 0) page.add(section, { head, subject, tier: "status" });
  };
  const running = jobs.running.slice(-MOST_JOBS);
  const carried = page
    .carried(looseEnds.name)
    .filter((line) => !jobs.isSettled(textOf(line).split(HANDLE).at(-1) ?? ""));
  for (const line of carried.slice(Math.max(0, carried.length + running.length - MOST_JOBS))) {
    page.addCarried(section, line, "state", { unresolved: true }, "status");
  }
  for (const job of running) add(jobPieces(job));
  // Beside newer messages, the rest would be out of date as it is read.
  if (page.setting.later) return;
  const stopped = findStopped(actions.all);
  add(unchecked(page));
  add(stopped ? ["- The user interrupted ", ...commandPieces(stopped), ", and it has not been run since"] : []);
}

export const looseEnds: Section = {
  name: "loose-ends",
  heading: "## Loose ends",
  draft,
  // Without a handle, nothing could ever show that it has ended.
  readBack: (entries, text) =>
    entries.filter(({ start, end }) => text.startsWith(IN_FLIGHT, start) && text.slice(start, end).includes(HANDLE)),
};
