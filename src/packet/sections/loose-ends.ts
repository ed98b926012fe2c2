import type { CheckCategory } from "../../ledger/shell/effect.ts";
import { baseName } from "../../ledger/shell/paths.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import { declarationsOf } from "../../ledger/state/declarations.ts";
import { holdsProse, holdsTests, isScratch } from "../../ledger/state/file-kinds.ts";
import { findStopped } from "../../ledger/state/stopped.ts";
import { tookEffect } from "../../ledger/tools/action.ts";
import { holds } from "../../ledger/turns.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { joined, type Page, plural } from "../page.ts";
import type { Section } from "../section.ts";
import { commandPieces } from "./describe.ts";

const MOST_FAILING = 2;
const MOST_OUTDATED = 3;
const MOST_REMOVED = 5;
const EDITS_CONSIDERED = 40;
/** It looks at what was pushed, so running it again says nothing of a local edit. */
const REMOTE_CHECK = "gh ";

function failingChecks({ ledger: { checks, turns } }: Page): Check[] {
  return checks.filter((check) => stillFails(check) && turns.slice(-2).some((turn) => holds(turn, check.action)));
}

/** Of each kind of check, the one that is run most, where uncommitted edits have outdated it. */
function outdatedHabits({ ledger: { checks, repository } }: Page): Check[] {
  if (repository.changedSince.every((path) => isScratch(path) || holdsProse(path))) return [];
  const covered = new Set<CheckCategory>(["format"]);
  return checks
    .filter(({ overtaken, action, command }) => !overtaken && !action.target.startsWith(REMOTE_CHECK, command.start))
    .sort((a, b) => b.runs - a.runs)
    .filter(({ categories, editsSince, onlyDocsSince }) => {
      const isFirstOfKind = categories.some((category) => !covered.has(category));
      for (const category of categories) covered.add(category);
      return isFirstOfKind && editsSince > 0 && !onlyDocsSince;
    });
}

function unchecked(page: Page): Piece[][] {
  const { checks, turns } = page.ledger;
  if (checks.length === 0)
    return turns.at(-1)?.changedFiles ? [["No test, lint or build has been run on the changes"]] : [];
  const failing = failingChecks(page).slice(0, MOST_FAILING);
  const outdated = outdatedHabits(page)
    .filter((check) => !failing.includes(check))
    .slice(0, MOST_OUTDATED)
    .map(({ action, command }) => commandPieces(action, command));
  return [
    ...failing.map(({ action, command, editsSince }) => [
      ...commandPieces(action, command),
      editsSince === 0
        ? " still fails"
        : ` failed, and has not been run since the ${editsSince === 1 ? "edit" : "edits"} that followed`,
    ]),
    outdated.length > 0 ? ["Not run since the last edit: ", ...joined(outdated, ", ")] : [],
  ];
}

/** Until a check has run, nothing shows that their users were updated. */
function removedUnchecked(page: Page): Piece[][] {
  const { actions, checks, files } = page.ledger;
  const since = checks[0]?.action.call.origin.sequence ?? -1;
  const removing = actions.all
    .filter((action) => action.call.origin.sequence > since && tookEffect(action))
    .slice(-EDITS_CONSIDERED)
    .flatMap(({ writes }) => writes.filter(({ removed }) => removed !== ""));
  return [...new Set(removing.map(({ path }) => files.find(path)))].flatMap((file) => {
    const gone = file
      ? declarationsOf(file).filter(({ change, write }) => change === "removed" && removing.includes(write))
      : [];
    if (!file || gone.length === 0 || holdsTests(baseName(file.path))) return [];
    const names = joined(
      gone.slice(0, MOST_REMOVED).map(({ name }) => [excerpt(name)]),
      ", ",
    );
    return [
      ["Removed from ", page.path(file.path), ", with no check since that their callers were updated: ", ...names],
    ];
  });
}

function unshipped({ ledger: { repository, actions } }: Page): Piece[][] {
  const changed = repository.changedSince.filter((path) => !isScratch(path)).length;
  const unpushed = repository.commits.filter(
    ({ pushed, branch }) => pushed === false && branch === repository.branch,
  ).length;
  const stopped = findStopped(actions.all);
  return [
    stopped
      ? ["The user interrupted ", ...commandPieces(stopped), " to say something, and it has not been run since"]
      : [],
    changed > 0 ? [`No commit seen of ${plural(changed, "changed file")}`] : [],
    unpushed > 0 ? [`No push seen of ${plural(unpushed, "commit")}`] : [],
  ];
}

/** What is unfinished, gathered in one list. These are facts, not orders: the user may not want a commit. */
function draftLooseEnds(page: Page, section: Block): void {
  // Beside newer messages, the list would be out of date as it is read.
  if (page.setting.later) return;
  const { tasks } = page.ledger;
  const open = tasks?.filter(({ status }) => status !== "completed").length ?? 0;
  const ends = [
    ...unchecked(page),
    ...removedUnchecked(page).slice(-MOST_FAILING),
    open > 0 ? [`${plural(open, "task")} not marked completed (see Tasks)`] : [],
    ...unshipped(page),
  ];
  for (const end of ends) {
    if (end.length > 0)
      page.add(section, {
        head: ["- ", ...end],
        subject: page.computed("state", undefined, "", { unresolved: true }),
        tier: "status",
      });
  }
}

export const looseEnds: Section = {
  name: "loose-ends",
  heading: "## Loose ends",
  readBack: () => [],
  draft: draftLooseEnds,
};
